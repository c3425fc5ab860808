"""A sweep, as its figures and its part of the page need it. The database does the counting."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import NamedTuple, TypeVar

from olsim.log.connection import Connection, records
from olsim.report.contents import Row
from olsim.sim.run.outcome import Outcome
from olsim.study.summary import Summary, summarise

K = TypeVar("K", bound=Hashable)

OVERGENERATES = "converged, overgenerating"
RESULTS = ("converged", OVERGENERATES, *(outcome.name for outcome in Outcome if outcome))
"""The outcomes, with convergence on too large a language set apart."""

PLACES = 4
"""The commonest endings that are counted one by one."""


def result_of(run: Row) -> str:
    lax = run["outcome"] == "converged" and run["overgenerated"]
    return OVERGENERATES if lax else str(run["outcome"])


class Cell(NamedTuple):
    """Runs of one condition that had one result."""

    learner: str
    language: str | None
    varied: str | None
    result: str
    runs: int
    first_run: int


class Sweep:
    def __init__(self, log: Connection, experiment: Row) -> None:
        self.log, self.experiment, self.id = log, experiment, experiment["experiment_id"]

    @cached_property
    def summaries(self) -> list[Summary]:
        return summarise(self.log, self.id)

    @cached_property
    def learners(self) -> list[str]:
        return list(dict.fromkeys(cell.learner for cell in self.cells))

    @cached_property
    def cells(self) -> list[Cell]:
        rows = records(
            self.log,
            """SELECT learner, language, varied, outcome, overgenerated > 0 AS overgenerated,
                count(*) AS runs, min(run_id) AS first_run
            FROM runs WHERE experiment_id = ? GROUP BY ALL ORDER BY first_run""",
            self.id,
        )
        return [
            Cell(r["learner"], r["language"], r["varied"], result_of(r), r["runs"], r["first_run"])
            for r in rows
        ]

    def results(self, by: Callable[[Cell], K]) -> dict[K, Counter[str]]:
        counts: dict[K, Counter[str]] = defaultdict(Counter)
        for cell in self.cells:
            counts[by(cell)][cell.result] += cell.runs
        return dict(counts)

    @cached_property
    def languages(self) -> dict[str, float]:
        """Each language, with the share of its runs that did not simply converge."""
        found = self.results(lambda cell: cell.language).items()
        return {name: 1 - runs["converged"] / runs.total() for name, runs in found if name}

    def hardest(self, most: int) -> list[str]:
        return sorted(self.languages, key=lambda name: -self.languages[name])[:most]

    @cached_property
    def exhaustive(self) -> bool:
        """Whether it ran every order, and so has no sampling error."""
        sql = "FROM log_conditions WHERE experiment_id = ? AND data_order <> 'permuted' LIMIT 1"
        return bool(self.experiment["complete"]) and not records(self.log, sql, self.id)

    @property
    def has_orders(self) -> bool:
        """Whether some condition was run more than once."""
        conditions = self.results(lambda cell: (cell.learner, cell.language, cell.varied))
        return any(runs.total() > 1 for runs in conditions.values())

    @cached_property
    def endings(self) -> dict[str, Counter[int]]:
        """Each learner's runs by how common their ending is in their own condition, from 1."""
        rows = self.log.execute(
            """SELECT learner, least(place, ?), sum(runs) FROM (
                SELECT learner, count(*) AS runs,
                    row_number() OVER (PARTITION BY condition_id ORDER BY count(*) DESC) AS place
                FROM runs WHERE experiment_id = ?
                GROUP BY learner, condition_id, outcome, hierarchy, lexicon
            ) GROUP BY 1, 2""",
            [PLACES + 1, self.id],
        ).fetchall()
        found = {learner: Counter[int]() for learner in self.learners}
        for learner, place, runs in rows:
            found[learner][place] = runs
        return found

    def examples(self) -> dict[tuple[str, str], list[int]]:
        """For each learner and result, the first such run, among those that heard its order.

        Rare results come first. A result that an earlier group happens to show gets no other.
        """
        totals = self.results(lambda cell: cell.learner)
        firsts = {(c.learner, c.result): c.first_run for c in reversed(self.cells)}
        found, shown = {}, set[tuple[str, str]]()
        for key in sorted(firsts, key=lambda k: (k[1] == "converged", totals[k[0]][k[1]])):
            if key not in shown:
                paired = self._paired(firsts[key])
                found[key] = [row["run_id"] for row in paired]
                shown |= {(row["learner"], result_of(row)) for row in paired}
        return found

    def _paired(self, run_id: int) -> list[Row]:
        return records(
            self.log,
            """SELECT run_id, learner, outcome, overgenerated
            FROM (SELECT experiment_id, run_index, language AS tongue, varied AS keys
                  FROM runs WHERE run_id = ?) AS a
            JOIN runs AS b USING (experiment_id, run_index)
            WHERE (tongue, keys) IS NOT DISTINCT FROM (language, varied) ORDER BY b.run_id""",
            run_id,
        )

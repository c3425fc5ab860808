"""What the runs of a condition came to, as counts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from olsim.log.connection import Connection
from olsim.sim.run.outcome import Outcome
from olsim.study.estimate import ConditionKey, Estimate, Status
from olsim.study.predictors import Predictor

OVERGENERATES = "converged, overgenerating"
RESULTS = ("converged", OVERGENERATES, *(outcome.name for outcome in Outcome if outcome))
"""The outcomes, with convergence on too large a language set apart."""

DISTRIBUTIONS = (
    "errors",
    "errors_to_convergence",
    "revisions_to_convergence",
    "forms_to_convergence",
)
_COMMONEST = 10

Distributions = dict[str, Counter[int]]


@dataclass(frozen=True)
class Counts:
    """Numbers of runs. A distribution maps each value to its runs, and None is not measured."""

    learner: str
    runs: int
    forms: int
    outcomes: dict[str, int]
    reproduces_data: int
    same_inventory: int | None
    same_mapping: int | None
    overgenerating: int | None
    """Runs that converged on a grammar that admits a form that the language, or the data, lack."""
    overgenerated: dict[int, int]
    """How many such forms the last grammar admits, whatever the outcome."""
    r_measure: dict[int, int]
    """Empty for weights."""
    distinct_grammars: int
    grammars: dict[str, int]
    """The commonest final hierarchies."""
    distinct_lexica: int
    lexica: dict[str, int]
    examples: dict[str, int]
    """The id of the first run with each outcome."""
    errors: dict[int, int]
    errors_to_convergence: dict[int, int]
    revisions_to_convergence: dict[int, int]
    forms_to_convergence: dict[int, int]


@dataclass(frozen=True)
class Summary(Counts):
    """One condition: a learner with one set of varied values. Its languages are pooled."""

    varied: dict[str, Any]
    label: str
    languages: int
    status: Status
    exact: bool
    intervals: dict[str, tuple[float, float]]
    """The 95% interval for the share of each outcome that the sweep met. Empty if unfinished."""
    estimates: dict[str, Estimate]
    """Each measure that was taken."""
    predictors: list[Predictor]


@dataclass(frozen=True)
class Totals(Counts):
    """One learner's counts, added up over its conditions. Shares belong to a `Summary`."""

    by_parameters: dict[str, dict[str, int]]
    """The outcomes under each combination of varied values."""
    intervals: dict[str, tuple[float, float]]
    """Empty unless the learner has one condition. An exact share has that of as large a sample."""
    predictors: list[Predictor]


class Ending(NamedTuple):
    """Runs of one language and condition that ended alike."""

    condition_id: int
    learner: str
    varied: str | None
    language: str | None
    outcome: str
    result: str
    hierarchy: str
    lexicon: str | None
    r_measure: int | None
    overgenerated: int | None
    overgenerates: bool | None
    reproduces_data: bool
    same_inventory: bool | None
    same_mapping: bool | None
    runs: int
    forms: int
    first_run: int

    @property
    def key(self) -> ConditionKey:
        return ConditionKey(self.learner, self.varied)


def read_endings(log: Connection, experiment_id: int) -> list[Ending]:
    """In the order of the plan."""
    sql = """SELECT condition_id, learner, varied, language, outcome, result, hierarchy, lexicon,
            r_measure, overgenerated, overgenerates, reproduces_data, same_inventory,
            same_mapping, count(*), sum(forms), min(run_id) AS first_run
        FROM measurements WHERE experiment_id = ? GROUP BY ALL ORDER BY first_run"""
    return [Ending(*row) for row in log.execute(sql, [experiment_id]).fetchall()]


def read_distributions(log: Connection, experiment_id: int) -> dict[ConditionKey, Distributions]:
    measures = ", ".join(DISTRIBUTIONS)
    sql = f"""WITH alike AS (
            SELECT learner, varied, {measures}, count(*) AS runs
            FROM measurements WHERE experiment_id = ? GROUP BY ALL
        )
        SELECT learner, varied, measure, observed, sum(runs)
        FROM alike UNPIVOT (observed FOR measure IN ({measures})) GROUP BY ALL"""
    found: dict[ConditionKey, Distributions] = defaultdict(lambda: defaultdict(Counter))
    for learner, varied, measure, observed, runs in log.execute(sql, [experiment_id]).fetchall():
        found[ConditionKey(learner, varied)][measure][observed] = runs
    return found


def count(endings: Sequence[Ending], distributions: Sequence[Distributions]) -> Counts:
    """Add up the endings and distributions of one learner."""

    def tally(field: str) -> Counter[Any]:
        runs: Counter[Any] = Counter()
        for ending in endings:
            runs[getattr(ending, field)] += ending.runs
        del runs[None]
        return runs

    def true(field: str) -> int | None:
        runs = tally(field)
        return runs[True] if runs else None

    def distribution(measure: str) -> dict[int, int]:
        runs: Counter[int] = Counter()
        for some in distributions:
            runs.update(some[measure])
        return dict(sorted(runs.items()))

    outcomes = tally("outcome")
    grammars = tally("hierarchy")
    lexica = tally("lexicon")
    return Counts(
        endings[0].learner,
        runs=outcomes.total(),
        forms=sum(ending.forms for ending in endings),
        outcomes={name: outcomes[name] for name in Outcome.__members__ if name in outcomes},
        reproduces_data=tally("reproduces_data")[True],
        same_inventory=true("same_inventory"),
        same_mapping=true("same_mapping"),
        overgenerating=true("overgenerates"),
        overgenerated=dict(sorted(tally("overgenerated").items())),
        r_measure=dict(sorted(tally("r_measure").items())),
        distinct_grammars=len(grammars),
        grammars=dict(grammars.most_common(_COMMONEST)),
        distinct_lexica=len(lexica),
        lexica=dict(lexica.most_common(_COMMONEST)),
        examples={ending.outcome: ending.first_run for ending in reversed(endings)},
        **{measure: distribution(measure) for measure in DISTRIBUTIONS},
    )

"""What a sweep found, worked out from its log."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

from olsim.log.connection import Connection
from olsim.sim.run.outcome import Outcome
from olsim.study.predictors import Predictor, predictors

_Z = NormalDist().inv_cdf(0.975)
_COMMONEST = 10


class _Group(NamedTuple):
    """Runs that ended alike."""

    condition_id: int
    learner: str
    varied: str | None
    outcome: str
    hierarchy: str
    lexicon: str | None
    r_measure: int
    overgenerated: int | None
    reproduces_data: bool
    same_inventory: bool | None
    same_mapping: bool | None
    runs: int
    forms: int
    first_run: int


@dataclass(frozen=True)
class Summary:
    """The runs of one learner. Distributions map a value to its number of runs."""

    learner: str
    runs: int
    forms: int
    outcomes: dict[str, int]
    intervals: dict[str, tuple[float, float]]
    """Wilson's 95% interval for the share of each outcome."""
    reproduces_data: int
    same_inventory: int
    same_mapping: int
    overgenerating: int
    """Runs whose grammar admits a form that the language does not have."""
    overgenerated: dict[int, int]
    r_measure: dict[int, int]
    distinct_grammars: int
    grammars: dict[str, int]
    """The commonest final hierarchies."""
    distinct_lexica: int
    lexica: dict[str, int]
    examples: dict[str, int]
    """The id of the first run with each outcome."""
    by_parameters: dict[str, dict[str, int]]
    """The outcomes under each combination of varied keys, languages aside."""
    revisions_to_convergence: dict[int, int] = field(default_factory=dict)
    forms_to_convergence: dict[int, int] = field(default_factory=dict)
    predictors: list[Predictor] = field(default_factory=list)


def summarise(connection: Connection, experiment_id: int) -> list[Summary]:
    """One summary for each learner, in the order of the plan."""
    alike = ", ".join(_Group._fields[:-3])
    rows = connection.execute(
        f"""SELECT {alike}, count(*), sum(forms), min(run_id) AS first_run
        FROM runs WHERE experiment_id = ? GROUP BY ALL ORDER BY first_run""",
        [experiment_id],
    )
    by_learner = defaultdict(list)
    for group in map(_Group._make, rows.fetchall()):
        by_learner[group.learner].append(group)
    summaries = {learner: _summary(learner, groups) for learner, groups in by_learner.items()}
    efforts = connection.execute(
        """SELECT learner, revisions, forms, count(*) FROM runs
        WHERE experiment_id = ? AND outcome = 'converged'
        GROUP BY GROUPING SETS ((learner, revisions), (learner, forms)) ORDER BY ALL""",
        [experiment_id],
    )
    for learner, revisions, forms, runs in efforts.fetchall():
        if forms is None:
            summaries[learner].revisions_to_convergence[revisions] = runs
        else:
            summaries[learner].forms_to_convergence[forms] = runs
    for learner, groups in by_learner.items():
        summaries[learner].predictors.extend(_predictors(connection, groups))
    return list(summaries.values())


def wilson(hits: int, runs: int) -> tuple[float, float]:
    centre, scale = hits + _Z**2 / 2, runs + _Z**2
    margin = _Z * sqrt(hits * (runs - hits) / runs + _Z**2 / 4)
    return max((centre - margin) / scale, 0.0), min((centre + margin) / scale, 1.0)


def _tally(groups: Iterable[_Group], key: Callable[[_Group], Any]) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    for group in groups:
        counts[key(group)] += group.runs
    del counts[None]
    return counts


def _outcomes(groups: list[_Group]) -> dict[str, int]:
    counts = _tally(groups, lambda group: group.outcome)
    return {outcome.name: counts[outcome.name] for outcome in Outcome if outcome.name in counts}


def _summary(learner: str, groups: list[_Group]) -> Summary:
    def tally(name: str) -> Counter[Any]:
        return _tally(groups, lambda group: getattr(group, name))

    runs, outcomes = sum(group.runs for group in groups), _outcomes(groups)
    grammars, lexica, overgenerated = tally("hierarchy"), tally("lexicon"), tally("overgenerated")
    by_parameters = defaultdict(list)
    for group in groups:
        if group.varied:
            by_parameters[group.varied].append(group)
    return Summary(
        learner,
        runs,
        forms=sum(group.forms for group in groups),
        outcomes=outcomes,
        intervals={outcome: wilson(hits, runs) for outcome, hits in outcomes.items()},
        reproduces_data=tally("reproduces_data")[True],
        same_inventory=tally("same_inventory")[True],
        same_mapping=tally("same_mapping")[True],
        overgenerating=overgenerated.total() - overgenerated[0],
        overgenerated=dict(sorted(overgenerated.items())),
        r_measure=dict(sorted(tally("r_measure").items())),
        distinct_grammars=len(grammars),
        grammars=dict(grammars.most_common(_COMMONEST)),
        distinct_lexica=len(lexica),
        lexica=dict(lexica.most_common(_COMMONEST)),
        examples={group.outcome: group.first_run for group in reversed(groups)},
        by_parameters={varied: _outcomes(some) for varied, some in by_parameters.items()},
    )


def _predictors(connection: Connection, groups: list[_Group]) -> list[Predictor]:
    """Of failing to converge or, if that never varies, of overgenerating."""
    runs = _tally(groups, lambda group: group.condition_id)
    unconverged = _tally(groups, lambda g: g.condition_id if g.outcome != "converged" else None)
    lax = _tally(groups, lambda group: group.condition_id if group.overgenerated else None)
    for failure, failed in (("not converging", unconverged), ("overgenerating", lax)):
        balance = {c: min(failed[c], runs[c] - failed[c]) for c in failed}
        if mixed := sorted((c for c in balance if balance[c]), key=lambda c: -balance[c]):
            return predictors(connection, mixed, failure)
    return []

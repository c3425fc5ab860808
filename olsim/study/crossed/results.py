"""What the crossed study found on one system."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from olsim.log.sql import Connection, records
from olsim.study.crossed.design import Arm, Design
from olsim.study.crossed.exact import exact_measures
from olsim.study.estimate import ConditionKey, Estimate, estimates

MEASURES = {
    "converges": "converged",
    "cycles": "exhausted",
    "overgenerates": "overgenerates",
    "extra forms": "overgenerated_at_convergence",
    "errors": "errors_to_convergence",
    "r": "r_at_convergence",
}
"""The study's headings for columns of the view `measurements`."""
SHARES = ("converges", "cycles", "overgenerates")

_BASELINE = "bcd"
_WITHOUT_MEMORY = {"conservative-store": "conservative"}

Measures = dict[str, Estimate]


@dataclass(frozen=True)
class Row:
    """One condition. A measure that it lacks was not taken."""

    learner: str
    ties: str
    nearness: str | None
    name: str
    measures: Measures


@dataclass(frozen=True)
class Contrast:
    """One condition less another under the same ties, on the same samples of the data."""

    ties: str
    name: str
    less: str
    measures: Measures


@dataclass(frozen=True)
class SystemResults:
    scenario: str
    experiment_id: int
    languages: int
    runs: int
    """Of each condition."""
    budget: int
    rows: list[Row]
    contrasts: list[Contrast]
    notes: list[str]


@dataclass(frozen=True)
class Sampled:
    """What the log says of a system's runs."""

    experiment_id: int
    arms: dict[Arm, Measures]
    differences: dict[tuple[Arm, Arm], Measures]


def read_sampled(log: Connection, experiment_id: int) -> Sampled:
    sql = "FROM conditions WHERE experiment_id = ? ORDER BY first_condition_id"
    arms = {
        ConditionKey.of(row): Arm.of(row["learner"], json.loads(row["varied_values"]))
        for row in records(log, sql, experiment_id)
    }
    measured = estimates(log, experiment_id)
    differences: dict[tuple[Arm, Arm], Measures] = {pair: {} for pair in _pairs([*arms.values()])}
    seconds = sorted({second.learner for _, second in differences}) or [_BASELINE]
    # DuckDB spares itself the other pairs only if it is given these values one by one.
    sql = f"""FROM differences WHERE experiment_id = ?
        AND b IN ({_slots(seconds)}) AND measure IN ({_slots(MEASURES)})"""
    for row in records(log, sql, experiment_id, *seconds, *MEASURES.values()):
        first = arms[ConditionKey(row["a"], row["a_varied"])]
        second = arms[ConditionKey(row["b"], row["b_varied"])]
        if (first, second) in differences:
            differences[first, second][row["measure"]] = Estimate.of(row)
    return Sampled(experiment_id, {arm: measured[key] for key, arm in arms.items()}, differences)


def conclude(design: Design, sampled: Sampled, most_states: int) -> SystemResults:
    """The sampled figures, with exact ones in their place wherever exploration gives them."""
    plan = design.plan
    languages = defaultdict(list)
    for planned, condition in zip(plan.planned, plan.conditions, strict=True):
        languages[Arm.of(planned.learner, planned.parameters)].append(condition)
    exact = {arm: exact_measures(theirs, most_states) for arm, theirs in languages.items()}
    return SystemResults(
        plan.scenario.name,
        sampled.experiment_id,
        design.languages,
        plan.runs // len(languages),
        plan.conditions[0].budget,
        rows=[
            Row(arm.learner, arm.ties, arm.nearness, arm.name, _headed(measures | exact[arm]))
            for arm, measures in sampled.arms.items()
        ],
        contrasts=[
            Contrast(a.ties, a.name, b.name, _headed(measures | _less(exact[a], exact[b])))
            for (a, b), measures in sampled.differences.items()
        ],
        notes=design.notes,
    )


def _pairs(arms: list[Arm]) -> Iterator[tuple[Arm, Arm]]:
    """Each arm against the baseline, which isolates its bias, and against itself with no store."""
    learners = [arm.learner for arm in arms]
    baseline = _BASELINE if _BASELINE in learners else learners[0]
    for arm in arms:
        peers = [peer for peer in arms if peer.ties == arm.ties]
        first = next((peer for peer in peers if peer.learner == baseline), arm)
        forgetful = arm._replace(learner=_WITHOUT_MEMORY.get(arm.learner, arm.learner))
        for other in dict.fromkeys([first, forgetful]):
            if other != arm and other in peers:
                yield arm, other


def _slots(values: Collection[str]) -> str:
    return ", ".join("?" for _ in values)


def _less(first: Measures, second: Measures) -> Measures:
    """The differences that follow from exact means."""
    shared = first.keys() & second.keys()
    if shared and not first["converged"].mean == second["converged"].mean == 1:
        # A paired mean is over the runs in which both converge, which the chains do not tell.
        shared &= {MEASURES[heading] for heading in SHARES}
    return {m: Estimate.known(first[m].mean - second[m].mean) for m in shared}


def _headed(measures: Mapping[str, Estimate]) -> Measures:
    return {heading: measures[name] for heading, name in MEASURES.items() if name in measures}

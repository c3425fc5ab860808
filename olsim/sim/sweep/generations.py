"""The plan of an evolve experiment: a condition for each generation of each lineage."""

from collections.abc import Mapping, Sequence
from typing import Any

from olsim.ot.errors import OlsimError
from olsim.scenario import Scenario
from olsim.scenario.society import GENERATION, Society
from olsim.sim.sweep.plan import (
    LearnerSpec,
    Plan,
    PlannedCondition,
    checked,
    classes_of,
    combinations,
)

_FIXED = {"order": "sampled", "stop_early": False}
"""Each agent hears its whole budget, sampled by frequency."""


def plan_evolve(
    scenario: Scenario,
    learners: Sequence[LearnerSpec],
    vary: Mapping[str, Sequence[Any]],
    *,
    summary_only: bool,
) -> Plan:
    top = scenario.top
    society = Society.of(top)
    _refuse_idle(scenario, society, vary)
    table = top.section("evolve")
    own: dict[str, Sequence[Any]] = {}
    if "languages" in table and top.overridden.isdisjoint({"language", "target"}):
        named = table.get("languages", str | list[str | int])
        own["language"] = [named] if isinstance(named, str) else named
    classes = classes_of(scenario, learners)
    settings = combinations(scenario, own, vary, times=len(classes) * society.generations)
    runs = society.chains * society.population
    planned = tuple(
        PlannedCondition(name, parameters | _FIXED | {GENERATION: generation}, 0, runs)
        for name in classes
        for parameters in settings
        for generation in range(1, society.generations + 1)
    )
    return checked(Plan("evolve", scenario, classes, planned, summary_only))


def _refuse_idle(scenario: Scenario, society: Society, vary: Mapping[str, Sequence[Any]]) -> None:
    top = scenario.top
    table = top.section("evolve")
    if "stream" in top:
        raise top.error("each generation hears a sample, so evolve takes no stream", "stream")
    for key, value in _FIXED.items():
        if key in vary or (key in top.overridden and top.table[key] != value):
            raise OlsimError(f"{key}: each generation hears its whole budget, in sampled order")
    if "sweep" in top.overridden:
        raise OlsimError("the setting 'sweep' would have no effect here; use --vary")
    if "generation" in table:
        raise table.error("did you mean 'generations'?", "generation")
    if "teachers" in table and society.adults == 1 and table.table["teachers"] != 1:
        raise table.error(
            "there is one adult at a time; give a population or a lifespan", "teachers"
        )

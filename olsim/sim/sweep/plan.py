"""An experiment: which runs to do, as plain data that a log can hold and a worker can receive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import product
from math import prod
from typing import Any, Literal, NamedTuple

import msgspec

from olsim.learners.base import Learner
from olsim.learners.registry import find_learner
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.scenario import Scenario
from olsim.scenario.condition import Condition
from olsim.scenario.effects import NOT_VARIED, check_effects, check_keys
from olsim.scenario.society import Society

MAX_RUNS = 100_000_000
MAX_CONDITIONS = 100_000

LearnerSpec = str | type[Learner]


class PlannedCondition(NamedTuple):
    """A condition as plain data: its learner, the keys that it changes, and its runs' indices."""

    learner: str
    parameters: dict[str, Any]
    first: int
    size: int
    restated: frozenset[str] = frozenset()
    """The parameters that only keep an older format's defaults, and so were not varied."""


@dataclass(frozen=True)
class Plan:
    kind: Literal["run", "sweep", "evolve"]
    scenario: Scenario
    classes: Mapping[str, type[Learner]]
    planned: tuple[PlannedCondition, ...]
    summary_only: bool = False

    @cached_property
    def runs(self) -> int:
        return sum(each.size for each in self.planned)

    @cached_property
    def society(self) -> Society | None:
        """Under evolve, whose conditions are the generations of one lineage after another."""
        return Society.of(self.scenario.top) if self.kind == "evolve" else None

    @cached_property
    def runs_by_learner(self) -> dict[str, int]:
        runs = dict.fromkeys(self.classes, 0)
        for each in self.planned:
            runs[each.learner] += each.size
        return runs

    @cached_property
    def document(self) -> bytes:
        try:
            return msgspec.json.encode(self.scenario.document)
        except TypeError as error:
            raise OlsimError(f"a scenario may hold only plain data: {error}") from None

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two plans that ask for the same runs."""
        rest = msgspec.json.encode([self.kind, self.planned, self.summary_only], order="sorted")
        return sha256(self.document + rest).hexdigest()

    @cached_property
    def scenarios(self) -> list[Scenario]:
        """One for each planned condition."""
        return [self.scenario.vary(each.parameters) for each in self.planned]

    @cached_property
    def conditions(self) -> list[Condition]:
        """One for each planned condition."""
        return [
            scenario.condition(each.learner, self.classes[each.learner])
            for each, scenario in zip(self.planned, self.scenarios, strict=True)
        ]

    @cached_property
    def notes(self) -> list[str]:
        """On how the data were read, on rivals that cannot be beaten, and on idle keys."""
        learners = [each.learner for each in self.planned]
        idle = check_effects(list(zip(learners, self.scenarios, self.conditions, strict=True)))
        # Scenarios that share their languages also share all that they have to warn of.
        distinct = {scenario.languages: scenario for scenario in self.scenarios}
        warnings = [warning for scenario in distinct.values() for warning in scenario.warnings()]
        warnings += [
            f"In {condition.order} order {each.learner} hears each form once a pass, whatever its "
            "frequency."
            for each, condition in zip(self.planned, self.conditions, strict=True)
            if condition.learner.weighs_frequencies
            and condition.order != "sampled"
            and condition.community.skewed
        ]
        return list(dict.fromkeys([*self.scenario.notes, *warnings, *idle]))


def is_exhaustive(planned: PlannedCondition, condition: Condition) -> bool:
    """Whether the runs are all that there can be, as long as the learner makes no choice."""
    community = condition.community
    if community.noisy or condition.learner.blank().grammar.probabilistic:
        return False
    if condition.order == "permuted":
        return planned.size == community.permutations
    return condition.order == "listed"


def plan_run(scenario: Scenario, learners: Sequence[LearnerSpec], index: int = 0) -> Plan:
    """One run of each learner, all hearing the same data."""
    if not 0 <= index < 1 << 62:
        raise OlsimError("a run's index counts from 0")
    _refuse_tables(scenario, "sweep", "evolve")
    classes = classes_of(scenario, learners)
    order = {"order": scenario.order(classes.values())}
    planned = tuple(PlannedCondition(name, order, index, 1) for name in classes)
    return checked(Plan("run", scenario, classes, planned))


def plan_sweep(
    scenario: Scenario,
    learners: Sequence[LearnerSpec],
    orders: int | str | None,
    vary: Mapping[str, Sequence[Any]],
    *,
    summary_only: bool,
) -> Plan:
    """Every learner, with every combination of the varied keys, in the same orders."""
    classes = classes_of(scenario, learners)
    _refuse_tables(scenario, "evolve")
    section = scenario.top.section("sweep")
    own = {key: section.get(key, list[Any]) for key in section.table if key != "orders"}
    settings = combinations(scenario, own, vary, times=len(classes))
    if orders is None:
        orders = section.get("orders", int | str, 1 if "language" in settings[0] else 1000)
    if orders != "all" and not (str(orders).isdecimal() and int(orders) > 0):
        raise OlsimError(f"orders must be a number above 0, or 'all', not '{orders}'")

    planned = []
    for (name, learner), parameters in product(classes.items(), settings):
        varied = scenario.vary(parameters)
        if orders == "all":
            order = "permuted"
            count = _all_orders(varied, learner)
        else:
            order = varied.order(classes.values())
            count = int(orders)
            if order == "permuted":
                raise OlsimError("the first permutations are no fair sample; use --orders all")
            if order == "listed" and "order" not in varied.top.overridden:
                order = "shuffled"
        planned.append(PlannedCondition(name, parameters | {"order": order}, 0, count))
    return checked(Plan("sweep", scenario, classes, tuple(planned), summary_only))


def axes_of(
    vary: Mapping[str, Sequence[Any]] | None, languages: str | Sequence[str | int] | None
) -> dict[str, Sequence[Any]]:
    """The keys to vary, from the two arguments that give them."""
    axes = dict(vary or {})
    if languages is not None:
        axes["language"] = [languages] if isinstance(languages, str) else languages
    return axes


def combinations(
    scenario: Scenario,
    own: Mapping[str, Sequence[Any]],
    vary: Mapping[str, Sequence[Any]],
    *,
    times: int,
) -> list[dict[str, Any]]:
    """Of the values that the scenario or the user varies. Each makes `times` conditions."""
    overridden = scenario.top.overridden
    axes = {key: list(values) for key, values in own.items() if key not in overridden}
    axes |= {key: list(values) for key, values in vary.items()}
    if axes.get("language") == ["all"]:
        axes["language"] = scenario.languages.names()
    if both := sorted(vary.keys() & overridden):
        raise OlsimError(f"'{both[0]}' is both set and varied; give one or the other")
    for key, values in axes.items():
        if reason := NOT_VARIED.get(key.split(".")[0]):
            raise OlsimError(f"'{key}' cannot be varied: {reason}")
        if not values:
            raise OlsimError(f"give one or more values of '{key}' to vary")
    if times * prod(map(len, axes.values())) > MAX_CONDITIONS:
        raise TooLargeError(f"an experiment may have at most {MAX_CONDITIONS:,} conditions")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _refuse_tables(scenario: Scenario, *commands: str) -> None:
    """Each of these commands has a table of the scenario to itself."""
    for command in scenario.top.overridden.intersection(commands):
        raise OlsimError(f"the setting '{command}' would have no effect here; use olsim {command}")


def _all_orders(scenario: Scenario, learner: type[Learner]) -> int:
    """How many there are. Refused where they would drop what the scenario says of its data."""
    community = scenario.community(lexical=learner.lexical)
    if community.stream:
        raise OlsimError("a stream's orders can only be sampled; give --orders N")
    order = scenario.top.table.get("order")
    if "order" in scenario.top.overridden and order in ("reshuffled", "sampled"):
        raise OlsimError(f"--orders all repeats each fixed order, so it cannot also be {order}")
    if community.skewed and scenario.order([learner]) == "sampled":
        raise OlsimError(
            "--orders all says each form once a pass, which would drop the data's frequencies; "
            "give --orders N, or --order listed to do without them"
        )
    return community.permutations


def checked(plan: Plan) -> Plan:
    """Raise every complaint now, before a log is touched."""
    if plan.runs > MAX_RUNS and plan.society:
        raise TooLargeError(f"that is over {MAX_RUNS:,} agents, the limit; ask for fewer chains")
    if plan.runs > MAX_RUNS:
        raise TooLargeError(
            f"that is over {MAX_RUNS:,} runs, the limit of a sweep; sample the orders with "
            "--orders N, or get exact answers from olsim explore"
        )
    check_keys(plan.scenarios[0], plan.classes.values())
    if any(s.universe.con.names != plan.scenario.universe.con.names for s in plan.scenarios):
        raise OlsimError("the conditions of a sweep must have the same constraints, in one order")
    plan = _with_enough_candidates(plan)
    _ = plan.notes, plan.document
    return plan


def _with_enough_candidates(plan: Plan) -> Plan:
    """All the learners meet the same candidates, so the most demanding of them decides which."""
    if plan.scenario.universe.gen.candidates == "all":
        return plan
    scenarios = zip(plan.planned, plan.scenarios, strict=True)
    strategies = [s.strategy_of(each.learner, plan.classes[each.learner]) for each, s in scenarios]
    scenario = plan.scenario.evaluated_by(strategies)
    return plan if scenario is plan.scenario else replace(plan, scenario=scenario)


def named_learner(spec: LearnerSpec) -> tuple[str, type[Learner]]:
    if isinstance(spec, str):
        return spec, find_learner(spec)
    return f"{spec.__module__}:{spec.__qualname__}", spec


def classes_of(scenario: Scenario, learners: Sequence[LearnerSpec]) -> dict[str, type[Learner]]:
    given = [learners] if isinstance(learners, str | type) else learners
    if given and "learners" in scenario.top.overridden:
        raise OlsimError("the learners are named twice; leave out the setting 'learners'")
    return dict(map(named_learner, given or scenario.learners))

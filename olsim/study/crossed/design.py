"""Which learners meet which settings and languages."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple, get_args

from olsim.learners.base import Learner
from olsim.learners.error_driven import ErrorDriven
from olsim.learners.mrcd import Mrcd
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.ranking.nearness import Nearness
from olsim.scenario import Scenario
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.plan import LearnerSpec, Plan, PlannedCondition, checked, classes_of

SYSTEMS = (
    *("stress-length", "stress-length-aspiration"),
    *("pbs-voicing", "cv-strings", "dutch-phonotactics"),
)
LEARNERS = (
    *("cd", "broihier", "conservative"),
    *("conservative-store", "mrcd", "bcd", "lfcd", "restrictive"),
)
TIE_POLICIES = ("conflict", "pool", "consistency")
RUNS = 480
"""For each condition, shared among a system's languages."""

_LEAST_BUDGET = 500
_BUDGET_PER_FORM = 20
"""A given form then goes unheard in about one run of five hundred million."""
_CROSSED_KEYS = ("ties", "nearness", "order", "learners")


class Arm(NamedTuple):
    """A learner with its settings: one condition of the study."""

    learner: str
    ties: str
    nearness: str | None

    @classmethod
    def of(cls, learner: str, keys: Mapping[str, Any]) -> "Arm":
        return cls(learner, keys["ties"], keys.get("nearness"))

    @property
    def keys(self) -> dict[str, str]:
        keys = {"ties": self.ties, "nearness": self.nearness}
        return {key: value for key, value in keys.items() if value}

    @property
    def name(self) -> str:
        """What tells it from the other arms that have its tie policy."""
        return f"{self.learner} ({self.nearness})" if self.nearness else self.learner


class Design(NamedTuple):
    plan: Plan
    languages: int
    notes: list[str]


def design(scenario: Scenario, learners: Sequence[LearnerSpec], runs: int) -> Design:
    """Every arm hears the same samples of a language, and no two languages share any."""
    if runs < 1:
        raise OlsimError("runs must be 1 or more")
    for key in scenario.top.overridden.intersection(_CROSSED_KEYS):
        raise OlsimError(f"the comparison sets '{key}' itself; to choose it, use olsim sweep")
    if not scenario.universe.con.faithfulness:
        raise OlsimError(
            f"{scenario.name} has no faithfulness constraints, so there is no bias to compare; "
            "name them with --faithfulness"
        )
    classes = classes_of(scenario, learners or LEARNERS)
    scenario = scenario.vary(_defaults(scenario, classes))
    languages, notes = _languages(scenario, runs)
    if not learners and not scenario.universe.tableaux:
        notes.append("restrictive is left out: there is no rich base on which to count forms.")
        del classes["restrictive"]
    if "budget" not in scenario.top:
        forms = max(len(scenario.vary(keys).community().meant) for keys in languages)
        scenario = scenario.vary({"budget": max(_LEAST_BUDGET, _BUDGET_PER_FORM * forms)})

    arms = []
    for name, learner in list(classes.items()):
        own = list(_arms(name, learner))
        try:
            _try_out(scenario.vary(languages[0] | own[0].keys), name, learner)
        except TooLargeError as error:
            if len(classes) == 1:
                raise
            notes.append(f"{name} is left out: {error}.")
            del classes[name]
        else:
            arms += own
    arms.sort(key=lambda arm: TIE_POLICIES.index(arm.ties))
    each = ceil(runs / len(languages))
    planned = tuple(
        PlannedCondition(arm.learner, language | arm.keys | {"order": "sampled"}, i * each, each)
        for arm in arms
        for i, language in enumerate(languages)
    )
    plan = checked(Plan("sweep", scenario, classes, planned, summary_only=True))
    return Design(plan, len(languages), [*plan.notes, *notes])


def _arms(name: str, learner: type[Learner]) -> Iterator[Arm]:
    if not issubclass(learner, ErrorDriven) or learner.continuous:
        raise OlsimError(
            f"{name} does not rank by its errors under a tie policy; compare it with olsim sweep"
        )
    measures = get_args(Nearness) if "nearness" in learner.option_types() else [None]
    for ties in TIE_POLICIES:
        if learner.stores or ties != "consistency":
            yield from (Arm(name, ties, nearness) for nearness in measures)


def _defaults(scenario: Scenario, classes: Mapping[str, type[Learner]]) -> dict[str, Any]:
    """Start from M >> F and, where a grammar gives the data, hear only its outputs."""
    keys = {}
    starts = any(not issubclass(learner, Mrcd) for learner in classes.values())
    if starts and not scenario.top.overridden & {"initial", "values"}:
        keys["initial"] = "M >> F"
    if "says" not in scenario.top and not scenario.languages.listed:
        keys["says"] = "phonotactics"
    return keys


def _languages(scenario: Scenario, runs: int) -> tuple[list[dict[str, Any]], list[str]]:
    """The keys that pick each language, and a note if some are left out."""
    top = scenario.top
    chosen = top.overridden & {"target", "language"} or top.table.keys() & {"speakers", "stream"}
    if chosen or scenario.languages.listed:
        return [{}], []
    names = scenario.languages.names()
    kept = names[:: ceil(len(names) / runs)]
    notes = []
    if len(kept) < len(names):
        notes.append(f"Only {len(kept):,} of {len(names):,} languages, evenly spaced, are run.")
    return [{"language": name} for name in kept], notes


def _try_out(scenario: Scenario, name: str, learner: type[Learner]) -> None:
    """A search that is past its limit would otherwise stop the whole comparison half way."""
    Simulator(scenario.condition(name, learner)).run(range(1), steps=False)

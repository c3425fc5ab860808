"""The keys that say how a learner learns: its options, its budget, and how it is judged."""

from typing import Annotated, Literal

import msgspec

from olsim.learners.base import Learner
from olsim.learners.options import DEFAULT_BUDGET, OptionError
from olsim.ot.errors import OlsimError
from olsim.ot.universe import Universe
from olsim.scenario.condition import Community
from olsim.scenario.section import Positive, Probability, Section

MAX_BUDGET = 10_000_000
_FORMS_PER_DATUM = 100
DEFAULT_TOLERANCE = 0.1


def read_tolerance(top: Section, learner: Learner) -> float | None:
    # A grammar's distribution knows nothing of rankings that are fixed under noise.
    enforced = getattr(learner.options, "fixed_rankings", None) == "evaluations"
    default = "optima" if enforced and learner.con.fixed else "distribution"
    judge = top.get("judge", Literal["distribution", "optima"], default)
    tolerance: float = top.get("tolerance", Probability, DEFAULT_TOLERANCE)
    if judge == "distribution" and learner.blank().grammar.probabilistic:
        return tolerance
    return None


def read_budget(top: Section, community: Community) -> int:
    default = min(max(DEFAULT_BUDGET, _FORMS_PER_DATUM * len(community.meant)), MAX_BUDGET)
    kind = Annotated[int, msgspec.Meta(ge=1, le=MAX_BUDGET)]
    if community.stream:
        return int(min(top.get("budget", kind, MAX_BUDGET), len(community.stream.data)))
    return int(top.get("budget", kind, default))


def read_probe_every(top: Section, community: Community) -> float | None:
    every: float | None = top.get("probe_every", Positive, None)
    times = community.stream.times if community.stream else None
    if every and times is not None and (times[1:] < times[:-1]).any():
        raise top.error("the stream's times must then never go back", "probe_every")
    return every


def read_learner(
    top: Section,
    universe: Universe,
    name: str,
    learner: type[Learner],
    budget: int,
    *,
    varies: bool = False,
) -> Learner:
    types = learner.option_types()
    settings = {key: top.get(key, kind) for key, kind in types.items() if key in top}
    if varies and top.table.get("judge") != "optima":
        settings = learner.defaults_under_variation() | settings
    if "budget" in types:
        settings["budget"] = budget
    try:
        return learner(universe, learner.configure(**settings))
    except OptionError as error:
        raise top.error(str(error), error.key) from error
    except OlsimError as error:
        raise top.error(f"learner {name}: {error}") from error

"""A learner's settings. Each is a scenario key, which can be set and varied like any other."""

import re
from dataclasses import dataclass
from typing import Annotated, dataclass_transform

from msgspec import Meta

from olsim.ot.con import Con
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.hierarchy import Hierarchy, stratify

DEFAULT_BUDGET = 10_000
EVALUATION_NOISE = 2.0
TOP_VALUE = 100.0
"""Where ranking values start, as in Praat."""
OWN_START = dict.fromkeys(("initial", "values"), "the first hierarchy is its ranking of no ERCs")
"""The options that a learner ignores if it ranks a store, and why."""

Amount = Annotated[float, Meta(ge=0, le=1e15)]
Value = Annotated[float, Meta(ge=-1e300, le=1e300)]


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class Options:
    """Subclass this inside a learner, as `Options`, with a typed field for each setting.

    The learner also has the settings of the learners that it extends, and reads them all from
    `self.options`. A scenario's values are checked against the types by msgspec.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class OptionError(OlsimError):
    """A setting that a learner cannot use. The scenario adds where it was given."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def for_each_constraint(
    key: str, given: float | dict[str, float], default: float, con: Con
) -> tuple[float, ...]:
    """A setting that is one number for all constraints, or a table of some by name."""
    if not isinstance(given, dict):
        return (given,) * len(con)
    for name in given:
        if name not in con.names:
            raise OptionError(key, unknown("constraint", name, con.names))
    return tuple(given.get(name, default) for name in con.names)


def initial_hierarchy(text: str, con: Con) -> Hierarchy:
    """From "unranked", "M >> F", or a ranking of the constraints."""
    if text.casefold() == "unranked":
        return (con.all,)
    if re.fullmatch(r"\s*M\s*(>>|≫|»|>)\s*F\s*", text) and not {"M", "F"} <= set(con.names):
        return stratify([con.markedness, con.faithfulness])
    try:
        hierarchy = con.parse_hierarchy(text)
    except OlsimError as error:
        raise OptionError("initial", str(error)) from None
    for erc in con.fixed:
        if not erc.holds(hierarchy):
            raise OptionError("initial", f"it must respect the fixed ranking {con.show_erc(erc)}")
    return hierarchy

"""The interface of every learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cache
from typing import Any, ClassVar, get_type_hints

from olsim.learners import options
from olsim.learners.chance import Chance
from olsim.learners.events import EVENTS, Event
from olsim.learners.events.ranking import Erred, Revised, Started
from olsim.learners.events.shapes import shape_of
from olsim.learners.options import TOP_VALUE, Value, for_each_constraint, initial_hierarchy
from olsim.learners.screen import Screen
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import Hierarchy, by_value, enforce
from olsim.ot.universe import Universe

Events = Iterator[Event]


class Learner(ABC):
    """Turns a state and a datum into events. The next state is the fold of those events.

    The methods must be pure, for their results are cached and explored: whatever a learner
    remembers is in the state, and whatever it draws comes from `chance`.
    """

    lexical: ClassVar[bool] = False
    """Whether it learns underlying forms, and so hears words."""
    continuous: ClassVar[bool] = False
    """Whether its states have real numbers in them, and so are neither cached nor explored."""
    hears_whole_budget: ClassVar[bool] = False
    """Whether it goes on learning after it is first right on all the data."""
    weighs_frequencies: ClassVar[bool] = False
    """Whether it matters how often it hears each form, so that by default they are sampled."""
    events: ClassVar[tuple[type[Event], ...]] = ()
    """Its own events, beyond the built-in ones and those of the learners that it extends."""

    class Options(options.Options):
        initial: str | None = None
        """The first hierarchy: "unranked", "M >> F", or a ranking."""
        values: Value | dict[str, Value] | None = None
        """The first ranking values or weights: one for all constraints, or a table of some."""

    options: Options

    def __init__(self, universe: Universe, options: Any = None) -> None:
        """`options` come from `configure`."""
        self.universe = universe
        self.con = universe.con
        self.options = options or self.configure()
        self.initial = enforce(self._given_hierarchy(), self.con.fixed)
        self._declared = _declared_events(type(self))

    @classmethod
    def configure(cls, **settings: object) -> Any:
        """Its options, with the defaults for those not given."""
        return _merged_options(cls)(**settings)

    @classmethod
    def defaults_under_variation(cls) -> dict[str, Any]:
        """The options whose defaults differ where it is to match the shares of variable data."""
        return {}

    @classmethod
    def option_types(cls) -> dict[str, Any]:
        return _option_types(cls)

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        """Each of its options that can have no effect on these data, and why."""
        return {"values": "'initial' is given too"} if self.options.initial else {}

    def admit(self, data: Sequence[Datum]) -> None:  # noqa: B027
        """Raise `OlsimError`, before any run, if these are data that it cannot work on."""

    def blank(self) -> State:
        """The state before any event. Its grammar says how outputs will be chosen."""
        return State()

    def start(self, chance: Chance) -> Events:
        """The events that give the initial state."""
        yield Started(self.initial)

    @abstractmethod
    def step(self, state: State, datum: Datum, chance: Chance) -> Events:
        """The response to one presentation."""

    def conclude(self, state: State, chance: Chance) -> Events:
        """The work done once the data have ended, which for a batch learner is all of it."""
        yield from ()

    def at_rest(self, state: State, datum: Datum) -> bool:
        """Whether the datum would cause no error and no change."""
        for event in self.step(state, datum, Chance()):
            if isinstance(event, Erred) or event.apply(state) != state:
                return False
        return True

    def screen(self, data: Sequence[Datum]) -> Screen | None:
        """What tells in advance the data to which `step` would give no event, if anything can."""
        return None

    def require_declared(self, kinds: Iterable[type]) -> None:
        """The log has a place for the declared kinds of event, and would lose any other."""
        for kind in kinds:
            if kind not in self._declared:
                raise OlsimError(
                    f"{type(self).__name__} yields {kind.__name__}, which it does not declare; "
                    f"subclass olsim.Event, and give the learner: events = ({kind.__name__},)"
                )

    def given_values(self, default: float = TOP_VALUE) -> tuple[float, ...] | None:
        """The option `values` in the order of Con, with `default` for those that it leaves out."""
        if self.options.values is None or self.options.initial:
            return None
        return for_each_constraint("values", self.options.values, default, self.con)

    def _given_hierarchy(self) -> Hierarchy:
        if values := self.given_values():
            return by_value(values)
        return initial_hierarchy(self.options.initial or "unranked", self.con)


@cache
def _declared_events(learner: type[Learner]) -> frozenset[type[Event]]:
    declared = set(EVENTS)
    for base in learner.__mro__:
        own = vars(base).get("events", ())
        if not isinstance(own, tuple | list) or not all(map(_is_event, own)):
            raise OlsimError(f"{base.__name__}.events must be a tuple of subclasses of olsim.Event")
        for kind in set(own) - declared:
            shape_of(kind)  # refuses, before any run, an event that the log cannot hold
        declared.update(own)
    return frozenset(declared)


def _is_event(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Event)


@cache
def _merged_options(learner: type[Learner]) -> type:
    """One class with the options of a learner and of all those that it extends."""
    declared = [vars(base)["Options"] for base in learner.__mro__ if "Options" in vars(base)]
    for kind in declared:
        if not issubclass(kind, options.Options):
            raise OlsimError(f"{kind.__qualname__} must be a subclass of olsim.Options")
    return type("Options", tuple(dict.fromkeys(declared)), {})


@cache
def _option_types(learner: type[Learner]) -> dict[str, Any]:
    kind = _merged_options(learner)
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in fields(kind)}


def revision(before: Hierarchy, after: Hierarchy, cause: str) -> Events:
    """The event for a change of hierarchy, if it is one."""
    if after != before:
        yield Revised(before, after, cause)

"""The interface of every learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from olsim.learners.chance import Chance
from olsim.learners.events import Event
from olsim.learners.events.ranking import Erred, Revised, Started
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.ot.hierarchy import Hierarchy, enforce
from olsim.ot.universe import Universe

Events = Iterator[Event]
Ties = Literal["conflict", "pool", "consistency"]
Parsing = Literal["rip", "readings"]


@dataclass(frozen=True)
class Options:
    """The settings of a scenario that reach a learner."""

    ties: Ties = "conflict"
    parsing: Parsing = "rip"
    initial: Hierarchy | None = None
    values: tuple[float, ...] | None = None
    """A gradual learner's first ranking values, if they are not to come from `initial`."""
    evaluation_noise: float = 2.0
    plasticity: tuple[float, ...] = (0.1,)
    """A stage for each value, which share the budget equally."""
    budget: int = 10_000


class Learner(ABC):
    """Turns a state and a datum into events. The next state is the fold of those events.

    The methods must be pure, for their results are cached and explored: whatever a learner
    remembers is in the state, and whatever it draws comes from `chance`.
    """

    lexical: ClassVar[bool] = False
    """Whether it learns underlying forms, and so hears words."""
    gradual: ClassVar[bool] = False
    """Whether it evaluates with noise. It then hears the whole budget, and is never cached."""

    def __init__(self, universe: Universe, options: Options) -> None:
        self.universe, self.con, self.options = universe, universe.con, options

    def start(self, chance: Chance) -> Events:
        """The events that give the initial state."""
        yield Started(enforce(self.options.initial or (self.con.all,), self.con.fixed))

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


def revision(before: Hierarchy, after: Hierarchy, cause: str) -> Events:
    """The event for a change of hierarchy, if it is one."""
    if after != before:
        yield Revised(before, after, cause)

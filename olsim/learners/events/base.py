"""The base of all events, and the fold that turns them into a state."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec import Struct

from olsim.learners.state import State
from olsim.ot.con import Con


class Event(Struct, frozen=True, gc=False):
    """Something that a learner did. Each subclass is a table of the log, a column for a field."""

    table: ClassVar[str]
    opens_step: ClassVar[bool] = False
    """Whether, once the data have ended, this event begins a new step of the learner's work."""

    def apply(self, state: State) -> State:
        return state

    def describe(self, con: Con) -> str:
        """The event in a few plain words."""
        raise NotImplementedError


def fold(state: State, events: Iterable[Event]) -> State:
    for event in events:
        state = event.apply(state)
    return state

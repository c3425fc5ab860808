"""The base of all events, and the fold that turns them into a state."""

import re
from collections.abc import Iterable
from typing import ClassVar, dataclass_transform

from msgspec import Struct
from msgspec.structs import asdict

from olsim.learners.state import State
from olsim.ot.con import Con

_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


@dataclass_transform(frozen_default=True)
class Event(Struct, frozen=True, gc=False):
    """Something that a learner did. Each subclass is a table of the log, a column for a field."""

    table: ClassVar[str]
    """The name of the class in lower case, with _ between its words."""
    opens_step: ClassVar[bool] = False
    """Whether, once the data have ended, this event begins a new step of the learner's work."""

    def __init_subclass__(cls) -> None:
        cls.table = _WORD_BREAK.sub("_", cls.__name__).lower()

    def apply(self, state: State) -> State:
        return state

    def describe(self, con: Con) -> str:
        """The event in a few plain words."""
        name = self.table.replace("_", " ")
        values = ", ".join(f"{field} = {value}" for field, value in asdict(self).items())
        return f"{name}: {values}" if values else name


def fold(state: State, events: Iterable[Event]) -> State:
    for event in events:
        state = event.apply(state)
    return state

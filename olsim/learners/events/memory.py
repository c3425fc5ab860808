"""The event by which any learner remembers something."""

from msgspec.structs import replace

from olsim.learners.events.base import Event
from olsim.learners.state import State
from olsim.ot.con import Con


class Remembered(Event, frozen=True):
    """A number is kept under a name, until the next under that name. `State.recall` reads it."""

    name: str
    value: float

    def apply(self, state: State) -> State:
        memory = dict(state.memory) | {self.name: self.value}
        return replace(state, memory=frozenset(item for item in memory.items() if item[1]))

    def describe(self, con: Con) -> str:
        return f"remembers that {self.name} is {self.value:g}"

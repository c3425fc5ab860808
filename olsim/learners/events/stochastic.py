"""The events of gradual learning."""

from msgspec.structs import replace

from olsim.learners.events.base import Event
from olsim.learners.state import State
from olsim.ot.con import Con
from olsim.ot.grammars.strategies import revalued


class Adjusted(Event, frozen=True):
    """The ranking values, one for each constraint, became these."""

    values: tuple[float, ...]

    def apply(self, state: State) -> State:
        return replace(state, grammar=revalued(state.grammar, self.values))

    def describe(self, con: Con) -> str:
        ranked = sorted(zip(self.values, con.names, strict=True), key=lambda pair: -pair[0])
        return "values " + ", ".join(f"{name} {value:.2f}" for value, name in ranked)

"""One run, step by step. Its state at any step is a fold of its events."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from olsim.learners.events import Event, fold
from olsim.learners.state import State
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.strategies import with_values
from olsim.sim.run.chunk import NOTHING, Steps, Turns


class Step(NamedTuple):
    """Step 0 starts the learner. It has no speaker or form, nor do steps after the last form."""

    number: int
    time: float
    speaker: str | None
    form: str | None
    events: tuple[Event, ...]


@dataclass(frozen=True)
class Trajectory:
    run: dict[str, Any]
    """Its row of the `runs` view."""
    con: Con
    speakers: Sequence[str]
    forms: Sequence[str]
    turns: Turns
    steps: Steps
    reactions: Mapping[int, tuple[Event, ...]]
    features: Sequence[str] = ()
    """The names of a lexicon's features."""

    @property
    def last(self) -> int:
        return len(self.steps.step) - 1

    @property
    def blank(self) -> State:
        """The state before any event, as its learner had it."""
        run = self.run
        pooled = run["ties"] == "pool"
        if run["strategy"] is None:
            return State(Stratified(pooled=pooled))
        return State(with_values(run["strategy"], (), run["evaluation_noise"], pooled=pooled))

    def step(self, number: int) -> Step:
        datum = self.steps.datum.item(number)
        reaction = self.steps.reaction.item(number)
        events = self.reactions.get(reaction, ())
        _, times, speakers = self.turns
        turn = min(number, len(times)) - 1
        time = times.item(turn) if turn >= 0 else 0.0
        if datum == NOTHING:
            return Step(number, time, None, None, events)
        return Step(number, time, self.speakers[speakers.item(turn)], self.forms[datum], events)

    def having(self, *kinds: type[Event]) -> list[int]:
        """The numbers of the steps with an event of one of these kinds."""
        found = [
            n for n, events in self.reactions.items() if any(isinstance(e, kinds) for e in events)
        ]
        numbers: list[int] = np.flatnonzero(np.isin(self.steps.reaction, found)).tolist()
        return numbers

    def events(self, at: int | None = None) -> Iterator[Event]:
        """Every event up to the end of a step, by default the last."""
        if at is not None and not 0 <= at <= self.last:
            raise OlsimError(f"run {self.run['run_id']} has steps 0 to {self.last}, and no {at}")
        return self._events(0, self.last if at is None else at)

    def state(self, at: int | None = None) -> State:
        return fold(self.blank, self.events(at))

    def states(self, numbers: Sequence[int]) -> Iterator[State]:
        """The state after each of some steps, given in order, from one pass over the events."""
        state = self.blank
        done = 0
        for number in numbers:
            state = fold(state, self._events(done, number))
            done = number + 1
            yield state

    def _events(self, first: int, last: int) -> Iterator[Event]:
        reactions = self.steps.reaction[first : last + 1].tolist()
        return chain.from_iterable(filter(None, map(self.reactions.get, reactions)))

"""A learner at one step: what it heard, what it did, and its state before and after."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from olsim.learners.events import Event, fold
from olsim.learners.events.lexical import Assigned
from olsim.learners.events.ranking import Stored
from olsim.learners.lexicon import Slot
from olsim.learners.state import State
from olsim.log.trajectory import Step, Trajectory
from olsim.ot.erc import Erc

E = TypeVar("E", bound=Event)

Sources = dict[Erc, str | None]
"""Stored ERCs in the order in which they came, each with its source."""


class Moment(NamedTuple):
    step: Step
    before: State
    after: State
    store: Sources
    earlier: dict[Slot, Assigned]
    """For each feature that the step sets, its latest setting before the step, if any."""

    def events(self, kind: type[E]) -> list[E]:
        return [event for event in self.step.events if isinstance(event, kind)]


def store_of(state: State, history: Iterable[Event]) -> Sources:
    """A state's ERCs, given the events that led to it."""
    sources = {event.erc: event.source for event in history if isinstance(event, Stored)}
    ercs = [erc for erc in sources if erc in state.ercs] + sorted(state.ercs - sources.keys())
    return {erc: sources.get(erc) for erc in ercs}


def moments(trajectory: Trajectory, numbers: Sequence[int]) -> Iterator[Moment]:
    """Some steps, given in order, from one pass over the events."""
    unread = trajectory.having(Stored, Assigned)[::-1]
    stored: list[Event] = []
    settings: dict[Slot, Assigned] = {}
    states = trajectory.states([number - 1 for number in numbers])
    for number, before in zip(numbers, states, strict=True):
        while unread and unread[-1] < number:
            events = trajectory.step(unread.pop()).events
            stored += (event for event in events if isinstance(event, Stored))
            settings |= {event.slot: event for event in events if isinstance(event, Assigned)}
        step = trajectory.step(number)
        after = fold(before, step.events)
        store = store_of(after, [*stored, *step.events])
        slots = {event.slot for event in step.events if isinstance(event, Assigned)}
        earlier = {slot: settings[slot] for slot in slots if slot in settings}
        yield Moment(step, before if number else after, after, store, earlier)

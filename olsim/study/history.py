"""A run's events, indexed by what they concluded, each with what gave occasion for it."""

from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from olsim.learners.events import Event
from olsim.learners.events.lexical import (
    Aligned,
    Assigned,
    Began,
    Joined,
    Mapped,
    Retracted,
    Tested,
)
from olsim.learners.events.ranking import Erred, Revised, Stored
from olsim.learners.lexicon import Slot
from olsim.learners.state import State
from olsim.log.trajectory import Trajectory
from olsim.ot.erc import Erc

OCCASIONS = (Tested, Joined, Mapped, Erred, Began)
"""What follows one of these in a step is concluded from it."""

Subject = Slot | Erc | str
"""A feature, an ERC, or the name of a morpheme whose allomorphs were aligned."""


class Record(NamedTuple):
    """An event, the state before it, and the record of the same step that gave occasion for it."""

    number: int
    step: int
    event: Event
    before: State
    occasion: "Record | None"


class Conclusions:
    """Up to the end of a step, by default the last."""

    def __init__(self, trajectory: Trajectory, at: int | None) -> None:
        self.revisions: list[tuple[Revised, Record]] = []
        self._records: dict[Subject, list[Record]] = defaultdict(list)
        state = trajectory.blank
        number = 0
        for step in trajectory.having(Event):
            if at is not None and step > at:
                break
            occasion = None
            for event in trajectory.step(step).events:
                record = Record(number, step, event, state, occasion)
                state = event.apply(state)
                number += 1
                match event:
                    case Assigned() | Retracted():
                        self._records[event.slot].append(record)
                    case Stored():
                        self._records[event.erc].append(record)
                    case Aligned():
                        self._records[event.morpheme].append(record)
                    case Revised():
                        self.revisions.append((event, record))
                    case _ if isinstance(event, OCCASIONS):
                        occasion = record._replace(occasion=None)

    def latest(self, subject: Subject, before: Record | None = None) -> Record | None:
        records = self._records.get(subject, [])
        if before is not None:
            records = records[: bisect_left(records, before.number, key=lambda r: r.number)]
        return records[-1] if records else None

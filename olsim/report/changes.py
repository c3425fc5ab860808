"""What a step changed, told before all else that the learner did in it."""

from collections.abc import Iterator
from typing import NamedTuple

from olsim.learners.events import Event
from olsim.learners.events.lexical import (
    Assigned,
    Joined,
    Mapped,
    Recorded,
    Relied,
    Retracted,
    Tested,
    Withdrew,
)
from olsim.learners.events.ranking import Dropped, Erred, Revised, Started, Stored
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.lexicon import Lexicon, Slot
from olsim.ot.con import Con
from olsim.report.moments import Moment
from olsim.study.explain import statement
from olsim.study.history import OCCASIONS

_WORKINGS = (Recorded, Mapped, Tested, Joined, Relied, Withdrew)
"""These change nothing that the page shows, but lead to what does."""


class Change(NamedTuple):
    event: Event
    occasion: Event | None
    """The test, join, derivation or error of the same step that led to it."""

    def told(self, con: Con) -> str:
        """A setting or an ERC is told with its reason, in the words of `olsim explain`."""
        match self.event:
            case Stored() if isinstance(self.occasion, Erred):
                return self.event.describe(con)  # the line above has the error
            case Stored():
                return f"stores {statement(self.event, self.occasion, con)}"
            case Assigned() | Retracted():
                return statement(self.event, self.occasion, con)
        return self.event.describe(con)

    @property
    def join(self) -> Joined | None:
        """That of the pair whose test it came from."""
        tested = isinstance(self.event, Assigned) and self.event.reason == "contrast"
        if isinstance(self.occasion, Joined) and (tested or isinstance(self.event, Stored)):
            return self.occasion
        return None


def events_told(moment: Moment) -> list[Event]:
    """All but those that the table of strata or values already shows."""
    shown = (Started, Adjusted, Revised) if moment.after.values else (Started,)
    return [event for event in moment.step.events if not isinstance(event, shown)]


def changes(moment: Moment) -> list[Change]:
    """A step's events, less its workings, and less what it undid and did again."""
    return [change for change in _occasioned(moment) if _lasts(change.event, moment)]


def _occasioned(moment: Moment) -> Iterator[Change]:
    occasion = None
    for event in events_told(moment):
        yield Change(event, occasion)
        if isinstance(event, OCCASIONS):
            occasion = event


def _lasts(event: Event, moment: Moment) -> bool:
    before = moment.before
    after = moment.after
    match event:
        case Assigned():
            return _sign(after.lexicon, event.slot) == event.value and _is_news(event, moment)
        case Retracted():
            return bool(_sign(before.lexicon, event.slot)) and not _sign(after.lexicon, event.slot)
        case Stored():
            return event.erc in after.ercs and event.erc not in before.ercs
        case Dropped():
            return event.erc in before.ercs and event.erc not in after.ercs
    return not isinstance(event, _WORKINGS)


def _is_news(event: Assigned, moment: Moment) -> bool:
    """A feature that gets its old value back has changed if it now has it for another reason."""
    if _sign(moment.before.lexicon, event.slot) != event.value:
        return True
    return event.slot not in moment.earlier or moment.earlier[event.slot].reason != event.reason


def _sign(lexicon: Lexicon, slot: Slot) -> str | None:
    entry = lexicon.entries.get(slot.morpheme)
    return dict(entry.settings).get(slot) if entry else None

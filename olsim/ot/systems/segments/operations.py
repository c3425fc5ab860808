"""What Gen may do to a string of segments, and the conditions that every candidate meets."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from olsim.ot.systems.segments.constraints import Match, Transducer
from olsim.ot.systems.segments.forms import (
    CODA,
    NUCLEUS,
    ONSET,
    SYLLABLE_START,
    Edit,
    SyllablePlace,
)
from olsim.ot.systems.segments.inventory import Segments


@dataclass(frozen=True)
class Syllables(Transducer):
    """Marks whatever is not a string of syllables, each with one nucleus.

    The state is 0 at the start, n in the nth place of an onset, -1 in a nucleus, and -1 - n in
    the nth place of a coda. Where a margin has no limit, places past the first are not counted.
    """

    nuclei: int
    """The segments that can be a nucleus. The others can be in a margin."""
    longest_onset: int | None = None
    longest_coda: int | None = None

    def slots(self, segment: int) -> Iterator[SyllablePlace]:
        yield from NUCLEUS if self.nuclei >> segment & 1 else ONSET | CODA

    def view(self, edit: Edit) -> SyllablePlace | None:
        return None if edit.output is None else edit.slot

    def step(self, state: int, view: SyllablePlace | None) -> tuple[int, int]:
        in_onset = state > 0
        match view:
            case SyllablePlace.FIRST_ONSET:
                return 1, in_onset or self.longest_onset == 0
            case SyllablePlace.LATER_ONSET if self.longest_onset is None:
                return state, not in_onset
            case SyllablePlace.LATER_ONSET:
                return state + 1, not in_onset or state == self.longest_onset
            case SyllablePlace.NUCLEUS_AFTER_ONSET:
                return -1, not in_onset
            case SyllablePlace.BARE_NUCLEUS:
                return -1, in_onset
            case SyllablePlace.FIRST_CODA:
                return -2, state != -1 or self.longest_coda == 0
            case SyllablePlace.LATER_CODA if self.longest_coda is None:
                return state, state >= -1
            case SyllablePlace.LATER_CODA:
                return state - 1, state >= -1 or -1 - state == self.longest_coda
        return state, 0

    def finish(self, state: int) -> int:
        return state > 0


@dataclass(frozen=True)
class ExactlyOne(Transducer):
    """Marks a word that has no such segment, or a second."""

    target: Match

    def view(self, edit: Edit) -> bool:
        return self.target.has(edit)

    def step(self, state: int, view: bool) -> tuple[int, int]:
        return state | view, state & view

    def finish(self, state: int) -> int:
        return not state


@dataclass(frozen=True)
class FewInsertions(Transducer):
    """Marks an insertion past the limit for a word."""

    limit: int

    def view(self, edit: Edit) -> bool:
        return edit.source is None

    def step(self, state: int, view: bool) -> tuple[int, int]:
        return state + view, state + view > self.limit


@dataclass(frozen=True)
class Spells(Transducer):
    """Marks any output but one. The state is how much of it has been spelled."""

    output: Segments
    syllable_starts: frozenset[int] | None = None
    """Their positions, if they were heard."""

    def view(self, edit: Edit) -> tuple[int | None, bool]:
        return edit.output, edit.slot in SYLLABLE_START

    def step(self, state: int, view: tuple[int | None, bool]) -> tuple[int, int]:
        segment, starts_syllable = view
        if segment is None:
            return state, 0
        if self.syllable_starts is not None and starts_syllable != (state in self.syllable_starts):
            return state, 1
        return state + 1, self.output[state : state + 1] != (segment,)

    def finish(self, state: int) -> int:
        return state != len(self.output)


class Operations(NamedTuple):
    change: tuple[str, ...] = ()
    """A segment may become any other that differs from it in these features only."""
    delete: bool = False
    insert: Segments = ()
    syllables: Syllables | None = None
    most_inserted: int | None = None
    conditions: tuple[Transducer, ...] = ()
    """No candidate has a mark from one of these."""

    @property
    def finite(self) -> bool:
        return not self.insert or self.most_inserted is not None

    @property
    def guards(self) -> tuple[Transducer, ...]:
        """Everything that rules a candidate out."""
        guards = list(self.conditions)
        if self.syllables:
            guards.append(self.syllables)
        if self.most_inserted is not None:
            guards.append(FewInsertions(self.most_inserted))
        return tuple(guards)

"""Constraints over segments. Each reads a candidate one edit at a time (Ellison 1994)."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from olsim.ot.bits import mask_of
from olsim.ot.systems.segments.forms import ANYWHERE, Edit, Source, SyllablePlace

EVERY_SEGMENT = -1


class Place(NamedTuple):
    """Where in the input a segment comes from. An inserted one is in no place in particular."""

    categories: frozenset[str] | None = None
    edge: Literal["initial", "final"] | None = None
    """Of the morpheme if there are categories, or else of the word."""

    def has(self, source: Source | None) -> bool:
        if source is None:
            return self.categories is None and self.edge is None
        if self.categories is None:
            edges = {"initial": source.starts_word, "final": source.ends_word, None: True}
            return edges[self.edge]
        edges = {"initial": source.starts_morpheme, "final": source.ends_morpheme, None: True}
        return source.category in self.categories and edges[self.edge]


WHOLE_WORD = Place()


class Match(NamedTuple):
    """A kind of output segment."""

    segments: int = EVERY_SEGMENT
    slots: SyllablePlace = ANYWHERE
    place: Place = WHOLE_WORD

    def has(self, edit: Edit) -> bool:
        if edit.output is None or not self.segments >> edit.output & 1:
            return False
        return edit.slot in self.slots and self.place.has(edit.source)

    def within(self, other: "Match") -> "Match":
        return Match(self.segments & other.segments, self.slots & other.slots, self.place)


ANY = Match()
EDGE = None
"""In a sequence, an edge of the word."""


@dataclass(frozen=True)
class Ident:
    """A mark for each surviving segment whose value differs from its input's."""

    values: tuple[str, ...]
    """Each segment's signs for the features that it watches."""
    where: Match = ANY

    def marks(self, edit: Edit) -> bool:
        if edit.source is None or edit.output is None:
            return False
        changed = self.values[edit.source.segment] != self.values[edit.output]
        return changed and self.where.has(edit)


@dataclass(frozen=True)
class Max:
    """A mark for each deleted segment."""

    segments: int = EVERY_SEGMENT
    place: Place = WHOLE_WORD

    def marks(self, edit: Edit) -> bool:
        if edit.source is None or edit.output is not None:
            return False
        return bool(self.segments >> edit.source.segment & 1) and self.place.has(edit.source)


@dataclass(frozen=True)
class Dep:
    """A mark for each inserted segment."""

    where: Match = ANY

    def marks(self, edit: Edit) -> bool:
        return edit.source is None and self.where.has(edit)


class Transducer(ABC):
    """A constraint with a memory. Edits that look alike to every automaton share their work."""

    @property
    def start(self) -> int:
        return 0

    @abstractmethod
    def view(self, edit: Edit) -> Hashable:
        """All that it needs to know of an edit."""

    @abstractmethod
    def step(self, state: int, view: Any) -> tuple[int, int]:
        """The next state, and the marks on the way there."""

    def finish(self, state: int) -> int:
        """The marks for ending the word here."""
        return 0


@dataclass(frozen=True)
class Ban(Transducer):
    """A mark for each match of each sequence, among the segments of the tier.

    The sequences lie end to end in one set of bits. A state has the bit of each element up to
    which one has just been matched (Baeza-Yates & Gonnet's shift-and).
    """

    sequences: tuple[tuple[Match | None, ...], ...]
    tier: Match = ANY
    within_morpheme: bool = False

    @property
    def start(self) -> int:
        return self._advance(0, self._edges)[0]

    def view(self, edit: Edit) -> tuple[bool, int | None]:
        source = edit.source
        crossed = source is not None and source.starts_morpheme and not source.starts_word
        afresh = self.within_morpheme and crossed
        if not self.tier.has(edit):
            return afresh, None
        return afresh, mask_of(i for i, m in enumerate(self._elements) if m and m.has(edit))

    def step(self, state: int, view: tuple[bool, int | None]) -> tuple[int, int]:
        afresh, matched = view
        if afresh:
            state = 0
        return (state, 0) if matched is None else self._advance(state, matched)

    def finish(self, state: int) -> int:
        return self._advance(state, self._edges)[1]

    def _advance(self, state: int, matched: int) -> tuple[int, int]:
        reached = (state << 1 | self._firsts) & matched
        return reached & ~self._lasts, (reached & self._lasts).bit_count()

    @cached_property
    def _elements(self) -> list[Match | None]:
        return [element for sequence in self.sequences for element in sequence]

    @cached_property
    def _edges(self) -> int:
        return mask_of(i for i, element in enumerate(self._elements) if element is EDGE)

    @cached_property
    def _lasts(self) -> int:
        return mask_of(end - 1 for end in accumulate(map(len, self.sequences)))

    @cached_property
    def _firsts(self) -> int:
        return self._lasts << 1 | 1


@dataclass(frozen=True)
class Align(Transducer):
    """For each segment that matches, a mark for each one between it and an edge.

    The state counts the segments so far or, for the right edge, the matches so far.
    """

    target: Match
    left: bool
    place: Place = WHOLE_WORD

    def view(self, edit: Edit) -> tuple[bool, bool, bool]:
        afresh = bool(self.place.categories and edit.source and edit.source.starts_morpheme)
        counted = edit.output is not None and self.place.has(edit.source)
        return afresh, counted, self.target.has(edit)

    def step(self, state: int, view: tuple[bool, bool, bool]) -> tuple[int, int]:
        afresh, counted, matches = view
        if afresh:
            state = 0
        if not counted:
            return state, 0
        if self.left:
            return state + 1, state if matches else 0
        return state + matches, state


Constraint = Ident | Max | Dep | Transducer

"""Gen and all the constraints as one automaton, built only as far as the inputs lead."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from olsim.ot.systems.segments.constraints import Constraint, Transducer
from olsim.ot.systems.segments.costs import FIELD
from olsim.ot.systems.segments.forms import SYLLABLE_START, Edit, Source, SyllablePlace
from olsim.ot.systems.segments.inventory import Segments
from olsim.ot.systems.segments.operations import Operations

START = 0
_EDGES = range(3)
"""A segment is at no edge, at its morpheme's, or also at its word's."""


class Alphabet(NamedTuple):
    pieces: Sequence[str]
    """How each segment is spelled."""
    variants: Callable[[int], Segments]
    """What a segment may become, itself included."""


class Option(NamedTuple):
    """All that evaluation can tell of an edit."""

    look: int
    """The number of its views, one for each automaton."""
    cost: int
    """Its marks from the constraints that need no memory."""


class Choices(NamedTuple):
    """What may become of one segment of an input."""

    options: tuple[Option, ...]
    """Segments that the constraints cannot tell apart have the same."""
    pieces: tuple[tuple[str, ...], ...]
    """For each option, the ways to spell it."""


class Machine:
    """States are numbered as they are met, so their order must never reach a result."""

    def __init__(
        self, alphabet: Alphabet, operations: Operations, constraints: Sequence[Constraint]
    ) -> None:
        self.alphabet = alphabet
        self.operations = operations
        fields = [(FIELD * c, constraint) for c, constraint in enumerate(constraints)]
        self._memoryless = [(shift, c) for shift, c in fields if not isinstance(c, Transducer)]
        self._automata: list[tuple[int | None, Transducer]] = [
            *((None, guard) for guard in operations.guards),
            *((shift, c) for shift, c in fields if isinstance(c, Transducer)),
        ]
        self._states = _Numbering()
        self._states.number(tuple(automaton.start for _, automaton in self._automata))
        self._looks = _Numbering()
        self._steps: dict[tuple[int, int], tuple[int, int] | None] = {}
        self.insertions = self._choices(self._edits(None, operations.insert))

    def choices(self, source: Source) -> Choices:
        return self._choices(self._fates(source))

    def single_edits(self, categories: Iterable[str]) -> set[int]:
        """What one edit can cost, anywhere in any input, by the constraints with no memory."""
        segments = range(len(self.alphabet.pieces))
        costs = {option.cost for option in self.insertions.options}
        for segment, category, start, end in product(segments, categories, _EDGES, _EDGES):
            source = Source(segment, category, start > 0, end > 0, start > 1, end > 1)
            costs.update(map(self._cost, self._fates(source)))
        return costs

    def step(self, state: int, look: int) -> tuple[int, int] | None:
        """The next state and the automata's marks, or None if Gen has no such candidate."""
        if (state, look) not in self._steps:
            self._steps[state, look] = self._step(state, look)
        return self._steps[state, look]

    def finish(self, state: int) -> int | None:
        """The marks for ending the word here, or None if it cannot end here."""
        cost = 0
        for (shift, automaton), own in zip(self._automata, self._states[state], strict=True):
            if marks := automaton.finish(own):
                if shift is None:
                    return None
                cost += marks << shift
        return cost

    def piece(self, edit: Edit) -> str:
        """What an edit adds to a candidate's spelling."""
        piece = "" if edit.output is None else self.alphabet.pieces[edit.output]
        return "." + piece if edit.slot in SYLLABLE_START else piece

    def _step(self, state: int, look: int) -> tuple[int, int] | None:
        after = []
        cost = 0
        parts = zip(self._automata, self._states[state], self._looks[look], strict=True)
        for (shift, automaton), own, view in parts:
            reached, marks = automaton.step(own, view)
            after.append(reached)
            if marks:
                if shift is None:
                    return None
                cost += marks << shift
        return self._states.number(tuple(after)), cost

    def _fates(self, source: Source) -> Iterator[Edit]:
        yield from self._edits(source, self.alphabet.variants(source.segment))
        if self.operations.delete:
            yield Edit(source, None)

    def _cost(self, edit: Edit) -> int:
        return sum([1 << shift for shift, c in self._memoryless if c.marks(edit)])

    def _edits(self, source: Source | None, outputs: Segments) -> Iterator[Edit]:
        syllables = self.operations.syllables
        for output in outputs:
            for slot in syllables.slots(output) if syllables else [SyllablePlace.UNSYLLABIFIED]:
                yield Edit(source, output, slot)

    def _choices(self, edits: Iterable[Edit]) -> Choices:
        pieces: dict[Option, list[str]] = {}
        for edit in edits:
            look = self._looks.number(tuple([a.view(edit) for _, a in self._automata]))
            pieces.setdefault(Option(look, self._cost(edit)), []).append(self.piece(edit))
        options = tuple(sorted(pieces))
        return Choices(options, tuple(tuple(pieces[option]) for option in options))


class _Numbering(list[tuple[Any, ...]]):
    """Tuples, each at its number."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Any, ...], int] = {}

    def number(self, item: tuple[Any, ...]) -> int:
        number = self._numbers.setdefault(item, len(self))
        if number == len(self):
            self.append(item)
        return number

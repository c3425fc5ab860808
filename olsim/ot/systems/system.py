"""Linguistic systems: morphemes made of feature bundles, and a Gen that changes feature values."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from olsim.ot.bits import lowest
from olsim.ot.data import Mapping, Morpheme, Word
from olsim.ot.errors import TooLargeError
from olsim.ot.systems.features import Bundle, Features, Units
from olsim.ot.systems.spelling import Spelling
from olsim.ot.systems.templates import Agree, Align, Ban, Outputs, Shape, Template
from olsim.ot.tableau import Tableau

MAX_FEATURES_IN_A_WORD = 16
MAX_CANDIDATES = 5_000_000


@dataclass(frozen=True)
class Gen:
    """Candidates differ from their input in feature values only, and meet these conditions."""

    one: tuple[Bundle, ...] = ()
    """Exactly one unit of every output matches each of these."""
    never: tuple[Ban, ...] = ()
    keep: int = 0
    """The features that no candidate changes."""


class Input(NamedTuple):
    shape: Shape
    units: Units

    def morphemes(self) -> list[tuple[str, Units]]:
        """The category and underlying form of each morpheme."""
        found, start = [], 0
        for category, length in self.shape:
            found.append((category, self.units[start : start + length]))
            start += length
        return found


class _Frame(NamedTuple):
    """What the inputs with one shape and the same unchangeable features share."""

    outputs: Outputs
    rows: dict[Units, int]


class System:
    """A rich base of inputs, with a tableau for each."""

    def __init__(
        self,
        spelling: Spelling,
        words: Iterable[Sequence[str]],
        gen: Gen,
        constraints: Sequence[Template],
    ) -> None:
        self.spelling, self.gen, self.constraints = spelling, gen, constraints
        self.features: Features = spelling.features
        self._frames: dict[tuple[Shape, Units], _Frame] = {}
        self._shared: dict[tuple[Shape, Units], tuple[tuple[str, ...], Outputs]] = {}
        self._tableaux: dict[tuple[Shape, Units], Tableau] = {}
        self.shapes: list[Shape] = []
        size = 0
        for categories in dict.fromkeys(map(tuple, words)):
            for lengths in product(*(spelling.categories[c].lengths for c in categories)):
                self.shapes.append(tuple(zip(categories, lengths, strict=True)))
                size += self._generate(self.shapes[-1])
                if size > MAX_CANDIDATES:
                    raise TooLargeError(
                        f"the system has over {MAX_CANDIDATES:,} candidates in all, which is the "
                        "limit; use fewer features or shorter words"
                    )

    @cached_property
    def inputs(self) -> list[Input]:
        """The rich base: every input that has a candidate."""
        return [
            Input(shape, units)
            for shape in self.shapes
            for units in product(range(1 << len(self.features)), repeat=_length(shape))
            if self._key(shape, units) in self._frames
        ]

    @cached_property
    def tableaux(self) -> tuple[Tableau, ...]:
        """One for each of `inputs`."""
        return tuple(self.tableau(*input) for input in self.inputs)

    def outputs(self, shape: Shape, units: Units) -> Outputs:
        """The candidates of an input, a row of units for each."""
        return self._frames[self._key(shape, units)].outputs

    def tableau(self, shape: Shape, units: Units) -> Tableau:
        if (tableau := self._tableaux.get((shape, units))) is None:
            key, outputs = self._key(shape, units), self.outputs(shape, units)
            if key not in self._shared:
                names = tuple(self.name(shape, output) for output in self._frames[key].rows)
                marks = np.zeros((len(outputs), len(self.constraints)), np.int64)
                self._score(marks, shape, units, outputs, markedness=True)
                self._shared[key] = names, marks
            names, marks = self._shared[key]
            marks = marks.copy()
            self._score(marks, shape, units, outputs, markedness=False)
            tableau = self._tableaux[shape, units] = Tableau(self.name(shape, units), names, marks)
        return tableau

    def mapping(self, shape: Shape, input: Units, output: Units) -> Mapping | None:
        """None if Gen does not offer this output for this input."""
        frame = self._frames.get(self._key(shape, input))
        if frame is None or output not in frame.rows:
            return None
        return Mapping(self.tableau(shape, input), frame.rows[output])

    def name(self, shape: Shape, units: Units) -> str:
        """A form's name, which no other form of the system has."""
        name = self.spelling.word(shape, units)
        if self._homographs:
            return f"{name} ({' '.join(f'{category}{length}' for category, length in shape)})"
        return name

    def paradigm(self, winners: Sequence[int]) -> list[Word]:
        """A language's words, with one morpheme for each distinct behaviour."""
        outputs = [
            tuple(self.outputs(*input)[lowest(best)].tolist())
            for input, best in zip(self.inputs, winners, strict=True)
        ]
        behaviours: dict[tuple[str, Units], list[Units]] = {}
        for input, output in zip(self.inputs, outputs, strict=True):
            for morpheme in input.morphemes():
                behaviours.setdefault(morpheme, []).append(output)
        distinct: dict[object, tuple[str, Units]] = {}
        for (category, form), behaviour in behaviours.items():
            distinct.setdefault((category, *behaviour), (category, form))
        names = {morpheme: self.spelling.morpheme(*morpheme) for morpheme in distinct.values()}
        uses = Counter(names.values())
        morphemes = {
            (category, form): Morpheme(
                name if uses[name] == 1 else f"{name}({category})", category, len(form)
            )
            for (category, form), name in names.items()
        }
        words = []
        for input, output in zip(self.inputs, outputs, strict=True):
            if all(part in morphemes for part in input.morphemes()):
                parts = tuple(morphemes[part] for part in input.morphemes())
                words.append(
                    word(parts, output, self.spelling.word(input.shape, output, input.units))
                )
        return words

    def _generate(self, shape: Shape) -> int:
        """Find the outputs of a shape, and return how many candidates its inputs have in all."""
        length, width = _length(shape), len(self.features)
        if length * width > MAX_FEATURES_IN_A_WORD:
            raise TooLargeError(
                f"a word of {length} units with {width} features each has {length * width} "
                f"feature values; the limit is {MAX_FEATURES_IN_A_WORD}"
            )
        outputs = np.indices((1 << width,) * length).reshape(length, -1).T
        for bundle in self.gen.one:
            outputs = outputs[bundle.matches(outputs).sum(axis=1) == 1]
        for ban in self.gen.never:
            outputs = outputs[np.equal(ban(shape, (), outputs), 0)]
        groups: dict[tuple[Shape, Units], list[Units]] = {}
        for output in map(tuple, outputs.tolist()):
            groups.setdefault(self._key(shape, output), []).append(output)
        for key, group in groups.items():
            self._frames[key] = _Frame(np.array(group), {o: i for i, o in enumerate(group)})
        return len(outputs) << length * (width - self.gen.keep.bit_count())

    def _key(self, shape: Shape, units: Units) -> tuple[Shape, Units]:
        keep = self.gen.keep
        return shape, tuple([unit & keep for unit in units]) if keep else ()

    def _score(
        self, marks: Outputs, shape: Shape, units: Units, outputs: Outputs, *, markedness: bool
    ) -> None:
        for c, constraint in enumerate(self.constraints):
            if isinstance(constraint, Ban | Agree | Align) == markedness:
                marks[:, c] = constraint(shape, units, outputs)

    @cached_property
    def _homographs(self) -> bool:
        """Whether words of different shapes can be spelled alike."""
        if len(self.shapes) == 1:
            return False
        names = [self.spelling.word(*input) for input in self.inputs]
        return len(set(names)) < len(names)


def word(morphemes: tuple[Morpheme, ...], output: Units, spelled: str) -> Word:
    return Word(f"{'-'.join(m.name for m in morphemes)} → {spelled}", morphemes, output)


def shape_of(morphemes: Iterable[Morpheme]) -> Shape:
    return tuple([(morpheme.category, morpheme.length) for morpheme in morphemes])


def _length(shape: Shape) -> int:
    return sum(length for _, length in shape)

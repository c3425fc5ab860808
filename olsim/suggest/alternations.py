"""Where a cut table's morphemes alternate, and which way each alternation might go.

Only the direction is proposed here. Underlying forms are the learner's to find, and it does.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import NamedTuple

from olsim.learners.lexical.alignment import Column, align
from olsim.morphology.cuts import Cuts
from olsim.ot.bits import mask_of
from olsim.ot.paradigm_table import STEM
from olsim.ot.systems.segments.forms import Edit, Input, sided, sources
from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.ot.systems.segments.paths import Path

Value = int | None
"""A segment, or its absence."""

Directions = tuple[Value, ...]
"""For each alternation, the value that is underlying."""

_ALIGNMENTS_KEPT = 1 << 14
_SPLICES = 40


class Alternation(NamedTuple):
    """One position of one affix, or every position of a stem that has the same values."""

    morpheme: str
    heard: tuple[tuple[int, Value], ...]
    """For stems, each column and its value there. For an affix, each word's column and value."""
    position: int = 0

    @property
    def values(self) -> list[Value]:
        """The commonest first."""
        counts = Counter(value for _, value in self.heard)
        return sorted(counts, key=lambda value: (-counts[value], value is None, value))


class Derivation(NamedTuple):
    column: int
    input: Input
    path: Path


class _Morpheme(NamedTuple):
    allomorphs: tuple[Segments, ...]
    positions: list[Column]
    alternations: list[int | None]
    """For each position, its number among the alternations, if it alternates."""

    def underlying(self, directions: Directions) -> list[Value]:
        pairs = zip(self.positions, self.alternations, strict=True)
        return [values[0] if number is None else directions[number] for values, number in pairs]

    def surface(self, allomorph: Segments) -> list[Value]:
        return [values[self.allomorphs.index(allomorph)] for values in self.positions]


class Alternations:
    def __init__(self, cuts: Cuts, inventory: Inventory) -> None:
        self.cuts = cuts
        self.rows = range(len(cuts.rows))
        self._inventory = inventory
        self._numbers: dict[Alternation, int] = {}
        affixes: dict[str, list[tuple[int, Segments]]] = defaultdict(list)
        stems: list[list[tuple[int, Segments]]] = [[] for _ in self.rows]
        for row in self.rows:
            for column, name, piece in self._pieces(row):
                (stems[row] if name == STEM else affixes[name]).append((column, piece))
        self._affixes = {name: self._morpheme(name, heard) for name, heard in affixes.items()}
        self._stems = [self._morpheme(STEM, heard) for heard in stems]
        self.listed = list(self._numbers)

    def starts(self) -> list[Directions]:
        """Each affix as it is most often heard, with each way of choosing a stem's basic form."""
        commonest = tuple(alternation.values[0] for alternation in self.listed)
        return list(dict.fromkeys(_with(commonest, basic) for basic in self._bases))

    def neighbours(self, directions: Directions) -> Iterator[Directions]:
        """With one kind of alternation reversed in the stems, in the affixes, or in one affix."""
        yield from self.reversals(directions)
        for numbers in self._kinds(in_stems=False):
            for value in dict.fromkeys(v for number in numbers for v in self.listed[number].values):
                having = [number for number in numbers if value in self.listed[number].values]
                yield _with(directions, dict.fromkeys(having, value))
                yield from (_with(directions, {number: value}) for number in having)

    def reversals(self, directions: Directions) -> Iterator[Directions]:
        for numbers in self._kinds(in_stems=True):
            for basic in self._bases:
                yield _with(directions, {number: basic[number] for number in numbers})

    def kinds(self) -> list[list[int]]:
        return [*self._kinds(in_stems=True), *self._kinds(in_stems=False)]

    def examples(self, number: int) -> list[tuple[int, int]]:
        """For each value of an alternation, the row and column of a word that has it."""
        found: dict[Value, tuple[int, int]] = {}
        for row in self.rows:
            for column, name, piece in self._pieces(row):
                morpheme = self._stems[row] if name == STEM else self._affixes[name]
                if number in morpheme.alternations:
                    value = morpheme.surface(piece)[morpheme.alternations.index(number)]
                    found.setdefault(value, (row, column))
        return list(found.values())

    def affix_forms(self, directions: Directions) -> dict[str, Segments]:
        return {name: _form(affix.underlying(directions)) for name, affix in self._affixes.items()}

    def stem_form(self, row: int, directions: Directions) -> Segments:
        return _form(self._stems[row].underlying(directions))

    def in_stem(self, row: int) -> list[int]:
        return [number for number in self._stems[row].alternations if number is not None]

    def spliced(self, row: int) -> Iterator[Segments]:
        """A row's words as they would sound with other allomorphs."""
        for column, pieces in enumerate(self.cuts.rows[row]):
            if pieces:
                names = self.cuts.templates[column]
                morphemes = [self._stems[row] if n == STEM else self._affixes[n] for n in names]
                splices = product(*(morpheme.allomorphs for morpheme in morphemes))
                yield from (sum(splice, ()) for splice in islice(splices, _SPLICES))

    def derivations(self, row: int, directions: Directions) -> list[Derivation]:
        """Each word of a row, as edits of its input."""
        steps: dict[int, list[tuple[Value, Value]]] = defaultdict(list)
        for column, name, piece in self._pieces(row):
            morpheme = self._stems[row] if name == STEM else self._affixes[name]
            steps[column] += zip(
                morpheme.underlying(directions), morpheme.surface(piece), strict=True
            )
        stem = self.stem_form(row, directions)
        affixes = self.affix_forms(directions)
        derivations = []
        for column, pairs in steps.items():
            input = self.cuts.input(column, stem, affixes)
            waiting = sources(sided(input))
            path = tuple(
                Edit(None if underlying is None else next(waiting), surface)
                for underlying, surface in pairs
                if (underlying, surface) != (None, None)
            )
            derivations.append(Derivation(column, input, path))
        return derivations

    def _pieces(self, row: int) -> Iterator[tuple[int, str, Segments]]:
        for column, pieces in enumerate(self.cuts.rows[row]):
            for name, piece in zip(self.cuts.templates[column], pieces or (), strict=False):
                yield column, name, piece

    def _morpheme(self, name: str, heard: list[tuple[int, Segments]]) -> _Morpheme:
        allomorphs = tuple(sorted({piece for _, piece in heard}))
        positions = _aligned(allomorphs, self._inventory)
        numbers: list[int | None] = []
        for position, values in enumerate(positions):
            if len(set(values)) == 1:
                numbers.append(None)
                continue
            sounds = tuple((column, values[allomorphs.index(piece)]) for column, piece in heard)
            alternation = Alternation(name, sounds, 0 if name == STEM else position)
            numbers.append(self._numbers.setdefault(alternation, len(self._numbers)))
        return _Morpheme(allomorphs, positions, numbers)

    @cached_property
    def _bases(self) -> list[dict[int, Value]]:
        """For the stems: the values that take part in the fewest alternations, and each column's.

        Where several segments are neutralised to one, the first choice keeps them apart.
        """
        stems = {i: dict(a.heard) for i, a in enumerate(self.listed) if a.morpheme == STEM}
        sets = {frozenset(heard.values()) for heard in stems.values()}
        uses = Counter(value for values in sets for value in values)
        bases = [{i: min(self.listed[i].values, key=uses.__getitem__) for i in stems}]
        columns = range(len(self.cuts.templates))
        for column in columns:
            # In a gap, go by the column that most often agrees with this one.
            known = [heard for heard in stems.values() if column in heard]
            disagreements = Counter(
                c for heard in known for c in heard if heard[c] != heard[column]
            )
            order = [column, *sorted(columns, key=disagreements.__getitem__)]
            bases.append({i: next(h[c] for c in order if c in h) for i, h in stems.items()})
        return bases

    def _kinds(self, *, in_stems: bool) -> Iterable[list[int]]:
        """The alternations, grouped by what differs, and by whether they are of vowels."""
        vowels = self._inventory.having("+", "syllabic")
        kinds: dict[object, list[int]] = defaultdict(list)
        for number, alternation in enumerate(self.listed):
            if (alternation.morpheme == STEM) == in_stems:
                first, *others = _form(alternation.values)
                features = {
                    f for other in others for f in self._inventory.differences(first, other)
                }
                kinds[vowels >> first & 1, None in alternation.values, *sorted(features)].append(
                    number
                )
        return kinds.values()


@lru_cache(_ALIGNMENTS_KEPT)
def _aligned(allomorphs: tuple[Segments, ...], inventory: Inventory) -> list[Column]:
    """A vowel may alternate with a glide, but with no other consonant."""
    positions = align(allomorphs, inventory, inventory.features)
    vowels = inventory.having("+", "syllabic")
    consonants = inventory.all & ~inventory.natural_class("+sonorant -consonantal") & ~vowels
    heard = [mask_of(_form(values)) for values in positions]
    if any(segments & vowels and segments & consonants for segments in heard):
        return align(allomorphs, inventory, [f for f in inventory.features if f != "syllabic"])
    return positions


def _form(values: Iterable[Value]) -> Segments:
    return tuple([value for value in values if value is not None])


def _with(directions: Directions, changes: dict[int, Value]) -> Directions:
    return tuple([changes.get(number, value) for number, value in enumerate(directions)])

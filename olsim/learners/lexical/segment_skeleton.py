"""The underlying forms that a morpheme of real segments may have, given its allomorphs."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from olsim.learners.lexical.alignment import Column, align
from olsim.learners.lexical.skeleton import Skeleton
from olsim.learners.lexicon import Entry, Slot
from olsim.ot.bits import mask_of
from olsim.ot.errors import TooLargeError
from olsim.ot.systems.segments.inventory import Segments
from olsim.ot.systems.segments.system import SegmentSystem

PRESENT = "present"
"""The feature that says whether a segment is there at all (Nyman & Tesar 2019)."""
MAX_FORMS = 4096


class _Feature(NamedTuple):
    name: str
    plus: frozenset[int]
    """The segments that count as plus."""


class _Position(NamedTuple):
    features: tuple[_Feature, ...]
    """Those that alternate here."""
    fillers: tuple[int | None, ...]
    """The segments that may be here, and None if there may be none."""
    viable: tuple[int | None, ...]
    """Those of them from which Gen can make all that is heard here."""

    def values(self, filler: int | None) -> int:
        """A missing segment is minus in all its features."""
        values = 0
        for feature in self.features:
            values = values << 1 | (filler in feature.plus)
        return values


class SegmentSkeleton(Skeleton):
    """The allomorphs, aligned. What never alternates is fixed, and has no slot.

    The slots are the features that alternate, and the presence of each segment that does. Values
    that give no segment of the inventory make no form.
    """

    def __init__(
        self, morpheme: str, category: str, allomorphs: Sequence[Segments], system: SegmentSystem
    ) -> None:
        self._symbols = system.inventory.symbols
        self._allomorphs = allomorphs
        gen = system.operations
        optional = -1 if gen.delete else mask_of(gen.insert)
        self._columns = align(allomorphs, system.inventory, gen.change, optional)
        self.positions = [_position(column, system) for column in self._columns]
        slots = [
            Slot(morpheme, feature.name, unit)
            for unit, position in enumerate(self.positions, 1)
            for feature in position.features
        ]
        super().__init__(morpheme, category, len(self.positions), slots)
        self.outline = tuple(self.positions)
        self.free = all(len(p.fillers) == 1 << len(p.features) for p in self.positions)
        gaps = {segment for column in self._columns if None in column for segment in column}
        self.reachable = gen.delete or gaps <= {None, *gen.insert}
        count = prod(len(position.fillers) for position in self.positions)
        if count > MAX_FORMS:
            heard = ", ".join(map(system.inventory.spell, allomorphs))
            raise TooLargeError(
                f"the allomorphs of {morpheme} ({heard}) allow {count:,} underlying forms; the "
                f"limit is {MAX_FORMS:,}, so list suppletive forms as morphemes of their own"
            )

    @cached_property
    def _viable(self) -> list[int]:
        return sorted(map(self._values, product(*(p.viable for p in self.positions))))

    @cached_property
    def _forms(self) -> dict[int, Segments]:
        return {
            self._values(filling): tuple([segment for segment in filling if segment is not None])
            for filling in product(*(position.fillers for position in self.positions))
        }

    @cached_property
    def _surfaces(self) -> dict[Segments, tuple[int, int]]:
        surfaces = {}
        for i, allomorph in enumerate(self._allomorphs):
            filling = tuple(column[i] for column in self._columns)
            plus = self._values(filling)
            surfaces[allomorph] = plus, self._audible(filling) & ~plus
        return surfaces

    def options(self, known: int, plus: int) -> list[int]:
        return [values for values in self._viable if values & known == plus]

    def count(self, known: int, plus: int) -> int:
        return len(self.options(known, plus))

    def form(self, values: int) -> Segments | None:
        return self._forms.get(values)

    def values(self, form: Segments) -> int:
        return next(values for values in self._viable if self._forms[values] == form)

    def surface(self, allomorph: Segments) -> tuple[int, int]:
        return self._surfaces[allomorph]

    def show(self, known: int, plus: int) -> str:
        """With {t,d} for a segment that is either, and (ə) for one that may be missing."""
        pieces = []
        rest = len(self.slots)
        for position in self.positions:
            rest -= len(position.features)
            mask = (1 << len(position.features)) - 1
            fillers = [
                filler
                for filler in position.fillers
                if position.values(filler) & known >> rest == plus >> rest & mask
            ]
            pieces.append(self._either(fillers))
        return f"/{''.join(pieces)}/"

    def default(self, entry: Entry, known: int, plus: int) -> int:
        """The form that is most like its allomorphs, so most often the commonest of them."""
        options = self.options(known, plus) or self.options(0, 0)
        return min(options, key=lambda values: self.disparities(entry, values))

    def _values(self, filling: Column) -> int:
        values = 0
        for position, filler in zip(self.positions, filling, strict=True):
            values = values << len(position.features) | position.values(filler)
        return values

    def _audible(self, filling: Column) -> int:
        """The features that have a surface value: of a missing segment, only its presence."""
        audible = 0
        for position, filler in zip(self.positions, filling, strict=True):
            for feature in position.features:
                audible = audible << 1 | (filler is not None or feature.name == PRESENT)
        return audible

    def _either(self, fillers: list[int | None]) -> str:
        symbols = sorted(self._symbols[filler] for filler in fillers if filler is not None)
        text = "{" + ",".join(symbols) + "}" if len(symbols) > 1 else "".join(symbols)
        return f"({text})" if symbols and None in fillers else text


def _position(column: Column, system: SegmentSystem) -> _Position:
    heard = sorted({segment for segment in column if segment is not None})
    if len(set(column)) == 1:
        return _Position((), tuple(heard), tuple(heard))
    inventory = system.inventory
    signs = [set(some) for some in zip(*(inventory.values[s] for s in heard), strict=True)]
    segments = tuple(
        segment
        for segment in sorted(system.variants(heard[0]))
        if all(sign in some for sign, some in zip(inventory.values[segment], signs, strict=True))
    )
    features = tuple(_alternating(segments, signs, system))
    if None not in column:
        return _Position(features, segments, segments)
    features = (_Feature(PRESENT, frozenset(segments)), *features)
    fillers = (None, *segments)
    insertable = set(heard) <= set(system.operations.insert)
    if insertable == system.operations.delete:
        return _Position(features, fillers, fillers)
    # Only one of the two operations can have made the difference.
    return _Position(features, fillers, (None,) if insertable else segments)


def _alternating(
    segments: Segments, signs: list[set[str]], system: SegmentSystem
) -> Iterator[_Feature]:
    """A feature that alternates between minus and 0 takes a second slot to tell those apart."""
    inventory = system.inventory
    for i, (name, some) in enumerate(zip(inventory.features, signs, strict=True)):
        if "+" in some and len(some) > 1:
            yield _Feature(name, frozenset(s for s in segments if inventory.values[s][i] == "+"))
        if {"-", "0"} <= some:
            specified = frozenset(s for s in segments if inventory.values[s][i] != "0")
            yield _Feature(f"{name} specified", specified)

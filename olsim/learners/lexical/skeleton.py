"""The underlying forms that a morpheme may have, as values of a row of binary features.

The values are the bits of an int, the first feature on top, with 1 for plus. What a learner knows
of them is two such ints: `known`, the features that are set, and `plus`, those set to plus.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence

from olsim.learners.lexicon import UNSET, Entry, Slot
from olsim.ot.systems.features import Features, Units


class Skeleton(ABC):
    """All that the learners need to know of how a kind of system builds its morphemes."""

    outline: Hashable = None
    """What may be at each position. Skeletons with the same outline have the same slots."""
    free = True
    """Whether every combination of values is a different form."""
    reachable = True
    """Whether Gen can make each allomorph from one of the forms."""

    def __init__(self, morpheme: str, category: str, length: int, slots: Iterable[Slot]) -> None:
        self.morpheme = morpheme
        self.category = category
        self.length = length
        self.slots = tuple(slots)
        self.all = (1 << len(self.slots)) - 1
        self.bits = {slot: 1 << i for i, slot in enumerate(reversed(self.slots))}

    @abstractmethod
    def options(self, known: int, plus: int) -> Iterable[int]:
        """The values that agree with what is known and make a form, in ascending order."""

    @abstractmethod
    def count(self, known: int, plus: int) -> int:
        """How many options there are, without listing them."""

    @abstractmethod
    def form(self, values: int) -> Units | None:
        """The underlying form with these values, if there is one."""

    @abstractmethod
    def values(self, form: Units) -> int:
        """The inverse of `form`."""

    @abstractmethod
    def surface(self, allomorph: Units) -> tuple[int, int]:
        """The features that surface as plus in an allomorph, and those that surface as minus."""

    @abstractmethod
    def show(self, known: int, plus: int) -> str:
        """As an entry is shown."""

    @abstractmethod
    def default(self, entry: Entry, known: int, plus: int) -> int:
        """The values that it has if nothing more is set."""

    def read(self, entry: Entry) -> tuple[int, int]:
        """The features that an entry has set, and those that it has set to plus."""
        known = plus = 0
        for slot, sign in entry.settings:
            known |= self.bits[slot]
            if sign == "+":
                plus |= self.bits[slot]
        return known, plus

    def steady(self, entry: Entry) -> tuple[int, int]:
        """The features that never alternate, and those of them that are plus."""
        plus = minus = 0
        for allomorph, _ in entry.allomorphs:
            its_plus, its_minus = self.surface(allomorph)
            plus |= its_plus
            minus |= its_minus
        return self.all & ~(plus & minus), plus & ~minus

    def disparities(self, entry: Entry, values: int) -> int:
        """How many times, over all its words, a feature would differ from its surface value."""
        total = 0
        for allomorph, count in entry.allomorphs:
            plus, minus = self.surface(allomorph)
            total += count * (values & minus | ~values & plus).bit_count()
        return total


class FeatureSkeleton(Skeleton):
    """A morpheme of a feature system: so many units, each with any values of all the features."""

    def __init__(self, morpheme: str, category: str, length: int, features: Features) -> None:
        units: Sequence[int | None] = range(1, length + 1) if length > 1 else [None]
        slots = [Slot(morpheme, feature, unit) for unit in units for feature in features.names]
        super().__init__(morpheme, category, length, slots)
        self._width = len(features)
        self._shifts = range(0, len(slots), self._width)[::-1]
        self._forms: dict[int, Units] = {}

    def options(self, known: int, plus: int) -> list[int]:
        return [plus | values for values in assignments(self.all & ~known)]

    def count(self, known: int, plus: int) -> int:
        return 1 << (self.all & ~known).bit_count()

    def form(self, values: int) -> Units:
        if values not in self._forms:
            unit = (1 << self._width) - 1
            self._forms[values] = tuple([values >> shift & unit for shift in self._shifts])
        return self._forms[values]

    def values(self, form: Units) -> int:
        return sum([unit << shift for unit, shift in zip(form, self._shifts, strict=True)])

    def surface(self, allomorph: Units) -> tuple[int, int]:
        plus = self.values(allomorph)
        return plus, self.all & ~plus

    def show(self, known: int, plus: int) -> str:
        bits = map(self.bits.__getitem__, self.slots)
        signs = "".join([("+" if plus & bit else "-") if known & bit else UNSET for bit in bits])
        return ".".join([signs[i : i + self._width] for i in range(0, len(signs), self._width)])

    def default(self, entry: Entry, known: int, plus: int) -> int:
        """Minus, as in Merchant (2008)."""
        return plus


def outline_of(morpheme: str) -> Slot:
    """Stands, among an inference's premises, for all that has not yet alternated in a morpheme."""
    return Slot(morpheme, "outline")


def assignments(features: int) -> Iterator[int]:
    """Every way to give these features values, from all minus to all plus."""
    values = 0
    yield values
    while values != features:
        values = values - features & features
        yield values

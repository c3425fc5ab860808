"""The words heard, laid out so that a set of features, or their values, is one int."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import comb

from olsim.learners.lexicon import Lexicon, Slot
from olsim.ot.bits import each
from olsim.ot.data import Mapping, Word
from olsim.ot.errors import TooLargeError
from olsim.ot.systems.system import System, shape_of

MAX_CONTRAST_PAIRS = 200_000

Group = tuple[int, ...]
"""A contrast pair or a single word, as positions in `Paradigm.forms`."""


@dataclass(eq=False)
class Form:
    """A word, and the features of its morphemes."""

    word: Word
    system: System
    shifts: list[int]
    """Where each unit's features are."""
    plus: int = 0
    """The features that surface as plus. A morpheme that occurs twice may also be in `minus`."""
    minus: int = 0
    features: int = 0
    _mappings: dict[int, Mapping | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._unit = (1 << len(self.system.features)) - 1
        self._shape = shape_of(self.word.morphemes)
        for shift, unit in zip(self.shifts, self.word.output, strict=True):
            self.plus |= unit << shift
            self.minus |= (unit ^ self._unit) << shift
        self.features = self.plus | self.minus

    def mapping(self, values: int) -> Mapping | None:
        """From the input that has these features as plus. None if Gen does not offer the word."""
        values &= self.features
        if values not in self._mappings:
            input = tuple([values >> shift & self._unit for shift in self.shifts])
            self._mappings[values] = self.system.mapping(self._shape, input, self.word.output)
        return self._mappings[values]

    @property
    def identity(self) -> Mapping:
        mapping = self.system.mapping(self._shape, self.word.output, self.word.output)
        assert mapping, "a word's output is one of Gen's"
        return mapping


class Paradigm:
    """Each feature of each morpheme is a bit. From the top bit down they read like the lexicon."""

    def __init__(self, lexicon: Lexicon, system: System) -> None:
        self.width = len(system.features)
        self.slots: list[Slot] = []
        """By bit."""
        self._units: dict[str, list[int]] = {}
        for name, entry in reversed(lexicon.entries):
            length = entry.count(".") + 1
            for unit in range(length, 0, -1):
                self._units.setdefault(name, []).insert(0, len(self.slots))
                for feature in reversed(system.features.names):
                    self.slots.append(Slot(name, feature, unit if length > 1 else None))
        self.all = (1 << len(self.slots)) - 1
        self.forms = [
            Form(word, system, [shift for m in word.morphemes for shift in self._units[m.name]])
            for word in sorted(lexicon.words)
        ]

    def read(self, lexicon: Lexicon) -> tuple[int, int]:
        """The features that are set, and those that are set to plus."""
        signs = "".join(entry for _, entry in lexicon.entries).replace(".", "")
        known, plus = (signs.translate(str.maketrans("+-?", bits)) for bits in ("110", "100"))
        return int(known or "0", 2), int(plus or "0", 2)

    def entry(self, morpheme: str, known: int, plus: int) -> str:
        spans = [range(shift, shift + self.width)[::-1] for shift in self._units[morpheme]]
        return ".".join(
            "".join(["-+"[plus >> b & 1] if known >> b & 1 else "?" for b in span])
            for span in spans
        )

    def named(self, features: int) -> tuple[Slot, ...]:
        return tuple([self.slots[bit] for bit in in_order(features)])

    def find(self, slots: Iterable[Slot]) -> int:
        """The inverse of `named`."""
        return sum({1 << self._bits[slot] for slot in slots})

    def labels(self, group: Group) -> tuple[str, ...]:
        return tuple([self.forms[i].word.label for i in group])

    def features(self, group: Group) -> int:
        return self.forms[group[0]].features | self.forms[group[-1]].features

    def surface(self, group: Iterable[int]) -> tuple[int, int]:
        """The features that surface as plus in some of these words, and those that alternate."""
        plus = minus = 0
        for i in group:
            plus |= self.forms[i].plus
            minus |= self.forms[i].minus
        return plus, plus & minus

    def containing(self, features: int) -> list[int]:
        return [i for i, form in enumerate(self.forms) if form.features & features]

    def contrast_pairs(self, words: Iterable[int]) -> set[Group]:
        """Each of these words with each that differs in one morpheme, and on the surface."""
        forms = self.forms
        return {
            (i, j) if i < j else (j, i)
            for i in words
            for frame in _frames(forms[i].word)
            for j in self._sharing[frame]
            if forms[i].word.output != forms[j].word.output
            and forms[i].word.morphemes != forms[j].word.morphemes
        }

    @cached_property
    def morphemes(self) -> list[tuple[int, list[int]]]:
        """Each morpheme's features, and the words that have it."""
        spans = [(1 << len(units) * self.width) - 1 << units[-1] for units in self._units.values()]
        return [(features, self.containing(features)) for features in spans]

    @cached_property
    def _sharing(self) -> dict[object, list[int]]:
        found: dict[object, list[int]] = defaultdict(list)
        for i, form in enumerate(self.forms):
            for frame in _frames(form.word):
                found[frame].append(i)
        if (pairs := sum(comb(len(words), 2) for words in found.values())) > MAX_CONTRAST_PAIRS:
            raise TooLargeError(
                f"{pairs:,} pairs of words differ in one morpheme; the limit is "
                f"{MAX_CONTRAST_PAIRS:,}, so leave out morphemes that behave like others"
            )
        return found

    @cached_property
    def _bits(self) -> dict[Slot, int]:
        return {slot: bit for bit, slot in enumerate(self.slots)}


def in_order(features: int) -> list[int]:
    """The bits of some features, in the lexicon's order."""
    return list(each(features))[::-1]


def assignments(features: int) -> Iterator[int]:
    """Every way to give these features values, from all minus to all plus."""
    values = 0
    yield values
    while values := values - features & features:
        yield values


def signs(lexica: Iterable[int], features: int) -> tuple[str, ...]:
    """Each local lexicon as a sign for each of the features."""
    bits = [1 << bit for bit in in_order(features)]
    return tuple(["".join(["+" if values & bit else "-" for bit in bits]) for values in lexica])


def _frames(word: Word) -> list[object]:
    """The word's morphemes with one left out, in every way."""
    return [(word.morphemes[:i], word.morphemes[i + 1 :]) for i in range(len(word.morphemes))]

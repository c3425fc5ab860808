"""The words heard, laid out so that a set of features, or their values, is one int."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from olsim.learners.lexical.skeleton import Skeleton
from olsim.learners.lexical.spaces import Derivation, Parts, Space
from olsim.learners.lexicon import Entry, Lexicon, Slot
from olsim.ot.data import Word
from olsim.ot.readings import Mapping
from olsim.ot.systems.features import Units

Group = tuple[int, ...]
"""A contrast pair or a single word, as positions in `Paradigm.forms`."""


class Span(NamedTuple):
    """A morpheme, and where its features are among those of the whole lexicon."""

    entry: Entry
    skeleton: Skeleton
    shift: int

    @property
    def features(self) -> int:
        return self.skeleton.all << self.shift

    def own(self, values: int) -> int:
        """Its part of the whole lexicon's values."""
        return values >> self.shift & self.skeleton.all

    def options(self, known: int, plus: int) -> list[int]:
        options = self.skeleton.options(self.own(known), self.own(plus))
        return [values << self.shift for values in options]

    def show(self, known: int, plus: int) -> str:
        return self.skeleton.show(self.own(known), self.own(plus))


class Form:
    """A word, and the features of its morphemes."""

    def __init__(self, word: Word, spans: list[Span], space: Space) -> None:
        self.word = word
        self.spans = spans
        self.features = 0
        self.plus = 0
        """The features that surface as plus. A morpheme that occurs twice may be in `minus` too."""
        self.minus = 0
        for span, allomorph in zip(spans, word.allomorphs, strict=True):
            plus, minus = span.skeleton.surface(allomorph)
            self.features |= span.features
            self.plus |= plus << span.shift
            self.minus |= minus << span.shift
        self.space = space
        self._derivations: dict[int, tuple[Derivation, ...]] = {}
        self._order = sorted(distinct([self]), key=lambda span: -span.shift)

    def parts(self, values: int) -> Parts | None:
        """The input that has these features as plus, if they make one."""
        parts = []
        for span in self.spans:
            form = span.skeleton.form(span.own(values))
            if form is None:
                return None
            parts.append((span.skeleton.category, form))
        return tuple(parts)

    def derivations(self, values: int) -> tuple[Derivation, ...]:
        values &= self.features
        if values not in self._derivations:
            parts = self.parts(values)
            found = self.space.derivations(parts, self.word.output) if parts else ()
            self._derivations[values] = found
        return self._derivations[values]

    def lexica(self, known: int, plus: int) -> Iterator[int]:
        """The values of its features that agree with what is known, in ascending order."""
        return map(sum, product(*[span.options(known, plus) for span in self._order]))

    def show(self, values: int) -> str:
        """Each morpheme's name, and its entry with these values."""
        return ", ".join(f"{span.skeleton.morpheme} {span.show(-1, values)}" for span in self.spans)

    @property
    def identity(self) -> Mapping:
        """From its output, taken as its own input."""
        categories = [morpheme.category for morpheme in self.word.morphemes]
        parts = tuple(zip(categories, self.word.allomorphs, strict=True))
        return self.space.readings(parts, self.word.output)[0]


class Paradigm:
    """Each feature of each morpheme is a bit. From the top bit down they read like the lexicon.

    It may be of some of the lexicon's words, and then has only their morphemes.
    """

    def __init__(self, lexicon: Lexicon, space: Space, words: Iterable[Word] | None = None) -> None:
        words = sorted(lexicon.words if words is None else words)
        self.spans: dict[str, Span] = {}
        self.slots: list[Slot] = []
        """By bit."""
        names = {morpheme.name for word in words for morpheme in word.morphemes}
        for name in sorted(names, reverse=True):
            entry = lexicon.entries[name]
            skeleton = space.skeleton(name, entry)
            self.spans[name] = Span(entry, skeleton, len(self.slots))
            self.slots += reversed(skeleton.slots)
        self.all = (1 << len(self.slots)) - 1
        self.forms = [
            Form(word, [self.spans[morpheme.name] for morpheme in word.morphemes], space)
            for word in words
        ]

    def read(self) -> tuple[int, int]:
        """The features that the lexicon has set, and those that it has set to plus."""
        known = plus = 0
        for span in self.spans.values():
            its_known, its_plus = span.skeleton.read(span.entry)
            known |= its_known << span.shift
            plus |= its_plus << span.shift
        return known, plus

    def defaults(self, known: int, plus: int) -> int:
        """The features that are plus when each unset one has its default."""
        return sum(
            span.skeleton.default(span.entry, span.own(known), span.own(plus)) << span.shift
            for span in self.spans.values()
        )

    def values(self, forms: dict[str, Units], plus: int = 0) -> int:
        """The features that are plus, once some morphemes are given these forms."""
        for name, form in forms.items():
            span = self.spans[name]
            plus = plus & ~span.features | span.skeleton.values(form) << span.shift
        return plus

    def forms_of(self, plus: int) -> dict[str, Units]:
        """The inverse of `values`."""
        spans = self.spans.items()
        return {name: span.skeleton.form(span.own(plus)) or () for name, span in spans}

    def named(self, features: int) -> tuple[Slot, ...]:
        return tuple([self.slots[bit] for bit in in_order(features)])

    def find(self, slots: Iterable[Slot]) -> int:
        """The inverse of `named`. Slots that it does not have are passed over."""
        return sum({1 << self._bits[slot] for slot in slots if slot in self._bits})

    def labels(self, group: Group) -> tuple[str, ...]:
        return tuple([self.forms[i].word.label for i in group])

    def spoken(self, group: Group) -> str:
        """Words by their outputs alone, such as "pa.sá ~ tá.sa"."""
        return " ~ ".join([self.forms[i].word.spelled for i in group])

    def features(self, group: Group) -> int:
        return self.forms[group[0]].features | self.forms[group[-1]].features

    def count(self, group: Group, known: int, plus: int) -> int:
        """How many local lexica make inputs for these words."""
        spans = distinct(self.forms[i] for i in group)
        return prod(span.skeleton.count(span.own(known), span.own(plus)) for span in spans)

    def surface(self, group: Iterable[int]) -> tuple[int, int]:
        """The features that surface as plus in some of these words, and those that alternate."""
        plus = minus = 0
        for i in group:
            plus |= self.forms[i].plus
            minus |= self.forms[i].minus
        return plus, plus & minus

    def containing(self, features: int) -> list[int]:
        """The words that have any of these features."""
        names = {self.slots[bit].morpheme for bit in in_order(features)}
        return sorted({i for name in names for i in self.having[name]})

    @cached_property
    def having(self) -> dict[str, list[int]]:
        """For each morpheme, the words that have it."""
        found: dict[str, list[int]] = defaultdict(list)
        for i, form in enumerate(self.forms):
            for name in dict.fromkeys(form.word.names):
                found[name].append(i)
        return found

    @cached_property
    def _bits(self) -> dict[Slot, int]:
        return {slot: bit for bit, slot in enumerate(self.slots)}


def distinct(forms: Iterable[Form]) -> list[Span]:
    """The morphemes of some words, each once."""
    return list({span.skeleton.morpheme: span for form in forms for span in form.spans}.values())


def in_order(features: int) -> list[int]:
    """The bits of some features, in the lexicon's order."""
    bits = []
    while features:
        bits.append(features.bit_length() - 1)
        features ^= 1 << bits[-1]
    return bits


def signs(lexica: Iterable[int], features: int) -> tuple[str, ...]:
    """Each local lexicon as a sign for each of the features."""
    bits = [1 << bit for bit in in_order(features)]
    return tuple(["".join(["+" if values & bit else "-" for bit in bits]) for values in lexica])

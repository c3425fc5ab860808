"""Contrast pairs, and the order in which CPR takes them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from heapq import heappop, heappush
from math import comb

from olsim.learners.lexical.paradigm import Form, Group, Paradigm, Span
from olsim.ot.data import Word
from olsim.ot.errors import TooLargeError
from olsim.ot.systems.segments.forms import ROOT

MAX_CONTRAST_PAIRS = 200_000
MAX_UNSET_IN_A_PAIR = 18


class ContrastPairs:
    """Merchant's pairs: two words that differ in one morpheme, and on the surface."""

    def __init__(self, paradigm: Paradigm) -> None:
        self.paradigm = paradigm
        self.forms = paradigm.forms
        self._pairs: dict[int, dict[Group, int]] = {}

    def of(self, words: Iterable[int]) -> dict[Group, int]:
        """The pairs that these words are in, and the features of each."""
        found: dict[Group, int] = {}
        for i in words:
            if i not in self._pairs:
                pairs = ((i, j) if i < j else (j, i) for j in self._partners(i))
                self._pairs[i] = {pair: self.paradigm.features(pair) for pair in pairs}
            found |= self._pairs[i]
        return found

    def _partners(self, i: int) -> Iterator[int]:
        word = self.forms[i].word
        for frame in _frames(word):
            for j in self._sharing[frame]:
                other = self.forms[j].word
                if word.output != other.output and word.morphemes != other.morphemes:
                    yield j

    @cached_property
    def _sharing(self) -> dict[Hashable, list[int]]:
        found: dict[Hashable, list[int]] = defaultdict(list)
        for i, form in enumerate(self.forms):
            for frame in _frames(form.word):
                found[frame].append(i)
        pairs = sum(comb(len(words), 2) for words in found.values())
        if pairs > MAX_CONTRAST_PAIRS:
            raise TooLargeError(
                f"{pairs:,} pairs of words differ in one morpheme; the limit is "
                f"{MAX_CONTRAST_PAIRS:,}, so leave out morphemes that behave like others"
            )
        return found


class AlternatingPairs(ContrastPairs):
    """For real words, nearly all of which differ: two in which a morpheme sounds different.

    An affix may be in thousands of words, but they treat it in only a few ways. So one of a pair
    is always the first word of its kind, and the pairs grow no faster than the words.
    """

    def __init__(self, paradigm: Paradigm) -> None:
        super().__init__(paradigm)
        self._kinds: dict[str, tuple[set[int], list[int]]] = {}

    def _partners(self, i: int) -> Iterator[int]:
        form = self.forms[i]
        for span in form.spans:
            if not span.features:
                continue
            firsts, others = self._sorted(span)
            if i in firsts:
                words = [*firsts, *others]
            else:
                words = [*firsts] if form.features & ~span.features else []
            for j in words:
                if (form.plus ^ self.forms[j].plus) & span.features:
                    yield j

    def _sorted(self, span: Span) -> tuple[set[int], list[int]]:
        """The first word of each kind, and those others that have more features to set."""
        name = span.skeleton.morpheme
        if name not in self._kinds:
            words = self.paradigm.having[name]
            firsts = set({_kind(self.forms[i], span): i for i in reversed(words)}.values())
            others = [i for i in words if self.forms[i].features & ~span.features]
            self._kinds[name] = firsts, [i for i in others if i not in firsts]
        return self._kinds[name]


class Agenda:
    """What is left to examine: fully specified words, then pairs with the fewest unset features."""

    def __init__(self, pairs: ContrastPairs) -> None:
        self._pairs = pairs
        self._paradigm = pairs.paradigm
        self._heap: list[tuple[int, Group]] = []
        self._due: dict[Group, int] = {}
        """Each group's count of unset features. An item of the heap with another is stale."""

    def add(self, words: Iterable[int], known: int, plus: int) -> None:
        """These words and their pairs. Any whose unset features have changed must be added."""
        words = list(words)
        unknown = self._paradigm.all & ~known
        groups = self._pairs.of(words) | {(i,): self._paradigm.forms[i].features for i in words}
        large = []
        for group, features in groups.items():
            unset = (features & unknown).bit_count()
            if bool(unset) != (len(group) > 1):
                self._due.pop(group, None)
            elif self._due.get(group) != unset:
                self._due[group] = unset
                heappush(self._heap, (unset, group))
                if unset > MAX_UNSET_IN_A_PAIR:
                    large.append((unset, group))
        for unset, group in sorted(large, reverse=True):
            if self._paradigm.count(group, known, plus) > 1 << MAX_UNSET_IN_A_PAIR:
                raise TooLargeError(
                    f"the contrast pair {' ~ '.join(self._paradigm.labels(group))} has {unset} "
                    f"unset features; the limit is {MAX_UNSET_IN_A_PAIR}, so use odl or shorter "
                    "morphemes"
                )

    def discard(self, group: Group) -> None:
        self._due.pop(group, None)

    def __iter__(self) -> Iterator[Group]:
        while self._heap:
            unset, group = heappop(self._heap)
            if self._due.get(group) == unset:
                del self._due[group]
                yield group


def _frames(word: Word) -> list[Hashable]:
    """The word's morphemes with one left out, in every way."""
    return [(word.morphemes[:i], word.morphemes[i + 1 :]) for i in range(len(word.morphemes))]


def _kind(form: Form, shared: Span) -> Hashable:
    """What a word can tell of a morpheme: what each of its inputs would need of the ranking."""
    skeletons = [span.skeleton for span in form.spans]
    key = (form.word, shared.skeleton, *skeletons)
    if key not in form.space.kinds:
        affixes = tuple(s.morpheme for s in skeletons if s.slots and s.category != ROOT)
        needs = tuple(
            (shared.own(values), *(derivation.rows for derivation in form.derivations(values)))
            for values in form.lexica(0, 0)
        )
        form.space.kinds[key] = shared.own(form.plus), affixes, needs
    return form.space.kinds[key]

"""The words that a learner has heard, and what it has settled of their underlying forms."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from rpds import HashTrieMap, HashTrieSet, List

from olsim.ot.data import Word
from olsim.ot.erc import Erc

if TYPE_CHECKING:
    from olsim.ot.systems.features import Units

UNSET = "?"


class Slot(NamedTuple):
    """One feature of one morpheme."""

    morpheme: str
    feature: str
    unit: int | None = None
    """Counted from 1. None if the morpheme is of a feature system, and has only one."""

    def __str__(self) -> str:
        if self.unit:
            return f"{self.morpheme} {self.feature} {self.unit}"
        return f"{self.morpheme} {self.feature}"


class Inference(NamedTuple):
    """Features set and ERCs stored, which stand only as long as the provisional `premises` do."""

    slots: tuple[Slot, ...]
    ercs: tuple[Erc, ...]
    premises: tuple[Slot, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    """What is known of one morpheme."""

    category: str
    shown: str
    """Signs such as "?-.++", with "." between units, or segments such as /hɑn{t,d}/."""
    settings: frozenset[tuple[Slot, str]] = frozenset()
    """Each feature that is set, with its sign."""
    allomorphs: tuple[tuple[Units, int], ...] = field(default=(), compare=False)
    """Each way that it sounds, in sorted order, and in how many words."""
    words: List[Word] = field(default_factory=List, compare=False)
    """The words that have it, the latest first."""

    def heard(self, allomorph: Units, word: Word) -> Entry:
        counts = dict(self.allomorphs)
        counts[allomorph] = counts.get(allomorph, 0) + 1
        allomorphs = tuple(sorted(counts.items()))
        words = self.words.push_front(word)
        return Entry(self.category, self.shown, self.settings, allomorphs, words)

    def showing(self, shown: str, settings: frozenset[tuple[Slot, str]]) -> Entry:
        return Entry(self.category, shown, settings, self.allomorphs, self.words)


@dataclass(frozen=True, slots=True)
class Lexicon:
    """A change shares all that it leaves alone, and updates the hash without computing it anew.

    So a step costs no more with thousands of words than with ten.
    """

    digest: int = 0
    """The XOR of the hashes of the words and entries. As the first field, it is compared first."""
    words: HashTrieSet[Word] = field(default_factory=HashTrieSet)
    entries: HashTrieMap[str, Entry] = field(default_factory=HashTrieMap)
    inferences: HashTrieSet[Inference] = field(default_factory=HashTrieSet)
    """Kept only by a learner that may have to take them back."""

    @classmethod
    def of(cls, words: Iterable[Word], features: int) -> Lexicon:
        """With these words heard, and nothing set."""
        lexicon = cls()
        for word in set(words):
            lexicon = lexicon.with_word(word, features)
        return lexicon

    def __hash__(self) -> int:
        return self.digest

    def __reduce__(self) -> tuple[Callable[..., Lexicon], tuple[Any, ...]]:
        """Hashes differ from one process to another, so the digest is not sent."""
        return _digested, (self.words, self.entries, self.inferences)

    def table(self) -> dict[str, str]:
        """Each morpheme's entry as it is shown, in alphabetical order."""
        return {name: self.entries[name].shown for name in sorted(self.entries)}

    def with_word(self, word: Word, features: int) -> Lexicon:
        """A morpheme that is new gets an entry with this many unset features in each unit."""
        words = self.words.insert(word)
        lexicon = Lexicon(self.digest ^ hash(word), words, self.entries, self.inferences)
        for morpheme, allomorph in zip(word.morphemes, word.allomorphs, strict=True):
            entry = lexicon.entries.get(morpheme.name)
            if entry is None:
                entry = Entry(morpheme.category, ".".join([UNSET * features] * morpheme.length))
            lexicon = lexicon._with_entry(morpheme.name, entry.heard(allomorph, word))
        return lexicon

    def with_setting(self, slot: Slot, sign: str, shown: str) -> Lexicon:
        """With a feature set to "+" or "-", or unset again."""
        entry = self.entries[slot.morpheme]
        settings = entry.settings - {(slot, "+"), (slot, "-")}
        if sign != UNSET:
            settings |= {(slot, sign)}
        return self._with_entry(slot.morpheme, entry.showing(shown, settings))

    def with_blank(self, morpheme: str, shown: str) -> Lexicon:
        """With a new entry for a morpheme, in which nothing is set."""
        return self._with_entry(morpheme, self.entries[morpheme].showing(shown, frozenset()))

    def with_inference(self, inference: Inference) -> Lexicon:
        return replace(self, inferences=self.inferences.insert(inference))

    def without_inference(self, inference: Inference) -> Lexicon:
        return replace(self, inferences=self.inferences.discard(inference))

    def _with_entry(self, morpheme: str, entry: Entry) -> Lexicon:
        digest = self.digest ^ hash((morpheme, entry))
        if old := self.entries.get(morpheme):
            digest ^= hash((morpheme, old))
        return Lexicon(digest, self.words, self.entries.insert(morpheme, entry), self.inferences)


def _digested(
    words: HashTrieSet[Word], entries: HashTrieMap[str, Entry], inferences: HashTrieSet[Inference]
) -> Lexicon:
    digest = 0
    for item in (*words, *entries.items()):
        digest ^= hash(item)
    return Lexicon(digest, words, entries, inferences)

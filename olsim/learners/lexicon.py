"""The words that a learner has heard, and the underlying feature values that it has set."""

from typing import NamedTuple

from olsim.ot.data import Word
from olsim.ot.erc import Erc
from olsim.ot.systems.features import Units

_BITS = str.maketrans("+-?", "100")


class Slot(NamedTuple):
    """One feature of one morpheme."""

    morpheme: str
    feature: str
    unit: int | None = None
    """Counted from 1, if the morpheme has several."""

    def __str__(self) -> str:
        return f"{self.morpheme} {self.feature}" + (f" {self.unit}" if self.unit else "")


class Inference(NamedTuple):
    """Features set and ERCs stored, which stand only as long as the provisional `premises` do."""

    slots: tuple[Slot, ...]
    ercs: tuple[Erc, ...]
    premises: tuple[Slot, ...]


class Lexicon(NamedTuple):
    words: frozenset[Word] = frozenset()
    entries: tuple[tuple[str, str], ...] = ()
    inferences: frozenset[Inference] = frozenset()
    """Kept only by a learner that may have to take them back."""

    def table(self) -> dict[str, str]:
        """Each morpheme's values, such as "?-+", with "." between units."""
        return dict(self.entries)

    def input(self, word: Word) -> Units | None:
        """A word's underlying form, unset features as minus. None if a morpheme is unknown."""
        table = self.table()
        if not all(morpheme.name in table for morpheme in word.morphemes):
            return None
        units = [unit for m in word.morphemes for unit in table[m.name].split(".")]
        return tuple(int(unit.translate(_BITS), 2) for unit in units)

    def with_word(self, word: Word, features: int) -> "Lexicon":
        """A morpheme that is new gets an entry with nothing set."""
        blank = {m.name: ".".join(["?" * features] * m.length) for m in word.morphemes}
        entries = tuple(sorted((blank | self.table()).items()))
        return Lexicon(self.words | {word}, entries, self.inferences)

    def with_entry(self, morpheme: str, entry: str) -> "Lexicon":
        entries = tuple((self.table() | {morpheme: entry}).items())
        return Lexicon(self.words, entries, self.inferences)

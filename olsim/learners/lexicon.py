"""The words that a learner has heard, and the underlying feature values that it has set."""

from typing import NamedTuple

from olsim.ot.data import Word
from olsim.ot.features import Units


class Lexicon(NamedTuple):
    words: frozenset[Word] = frozenset()
    entries: tuple[tuple[str, str], ...] = ()

    def table(self) -> dict[str, str]:
        """Each morpheme's values, such as "?-+", with "." between units."""
        return dict(self.entries)

    def input(self, word: Word) -> Units | None:
        """A word's underlying form, unset features as minus. None if a morpheme is unknown."""
        table = self.table()
        if not all(morpheme.name in table for morpheme in word.morphemes):
            return None
        units = [unit for m in word.morphemes for unit in table[m.name].split(".")]
        return tuple(int(unit.translate(str.maketrans("+-?", "100")), 2) for unit in units)

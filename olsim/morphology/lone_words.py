"""Cutting a stem's only word, which has no other to be compared with."""

from collections import Counter
from collections.abc import Mapping
from math import log

from olsim.morphology.cuts import CutRow, Cuts, Pieces
from olsim.ot.paradigm_table import STEM
from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.ot.systems.segments.paths import BestPaths

_UNSEEN = 0.5
"""The count that a trait is given before any stem has it."""


class LoneWords:
    """It goes by the stems that have several words: their affixes, and what they look like."""

    def __init__(self, cuts: Cuts, inventory: Inventory) -> None:
        self._cuts = cuts
        self._vowels = inventory.all
        if "syllabic" in inventory.features:
            self._vowels = inventory.having("+", "syllabic")
        self._frames = [Counter[tuple[Pieces, Pieces]]() for _ in cuts.templates]
        self._traits = [Counter[tuple[int, int]]() for _ in cuts.templates]
        for number, row in enumerate(cuts.rows):
            for column, pieces in enumerate(row):
                if pieces and not cuts.is_lone(number):
                    self._frames[column][cuts.frame(column, pieces)] += 1
                    self._traits[column].update(self._traits_of(pieces[cuts.stem_in(column)]))

    def options(self, number: int) -> list[CutRow]:
        """The cuts whose affixes are heard on other stems, the likeliest first."""
        row = self._cuts.rows[number]
        column, pieces = _only_word(row)
        word = sum(pieces, ())
        scored = []
        for (prefixes, suffixes), count in self._frames[column].items():
            stem = word[sum(map(len, prefixes)) : len(word) - sum(map(len, suffixes))]
            cut = (*prefixes, stem, *suffixes)
            if stem and sum(cut, ()) == word:
                scored.append((self._surprise(column, stem) - log(count), cut))
        return [(*row[:column], cut, *row[column + 1 :]) for _, cut in sorted(scored)] or [row]

    def derivable(
        self, number: int, affixes: Mapping[str, Segments], grammar: BestPaths
    ) -> CutRow | None:
        """The likeliest cut from which a grammar, with these underlying affixes, gives the word."""
        for option in self.options(number):
            column, pieces = _only_word(option)
            if not set(self._cuts.templates[column]) <= {STEM, *affixes}:
                return None
            input = self._cuts.input(column, pieces[self._cuts.stem_in(column)], affixes)
            if not grammar.beating(input, sum(pieces, ())):
                return option
        return None

    def _traits_of(self, stem: Segments) -> list[tuple[int, int]]:
        """How many vowels it has, its first segment and its last, each with its number."""
        vowels = sum(self._vowels >> segment & 1 for segment in stem)
        return list(enumerate((vowels, *stem[:1], *stem[-1:])))

    def _surprise(self, column: int, stem: Segments) -> float:
        return -sum(log(self._traits[column][trait] + _UNSEEN) for trait in self._traits_of(stem))


def _only_word(row: CutRow) -> tuple[int, Pieces]:
    return next((column, pieces) for column, pieces in enumerate(row) if pieces)

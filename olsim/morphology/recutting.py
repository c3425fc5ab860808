"""Cutting a row again: as the other rows suggest, or as a grammar derives its words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log

from olsim.morphology.cuts import CutRow, Cuts, Pieces
from olsim.ot.paradigm_table import STEM
from olsim.ot.systems.segments.forms import ROOT, Input
from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.ot.systems.segments.paths import BestPaths, Path, output_of

_UNSEEN = 0.5
"""The count that a trait is given before any stem has it."""
_EACH_SEGMENT = log(6)
"""The surprise of one more segment in a stem."""
_AFFIX_WEIGHT = 0.5
"""How often an allomorph is heard counts for little, as it follows from the stem's traits."""


class Precedents:
    """The affixes of the stems that have several words, and what those stems look like."""

    def __init__(self, cuts: Cuts, inventory: Inventory) -> None:
        self._cuts = cuts
        self._vowels = _having(inventory, "syllabic") or inventory.all
        self._long = self._vowels & _having(inventory, "long")
        self._frames = [Counter[tuple[Pieces, Pieces]]() for _ in cuts.templates]
        self._traits = [Counter[tuple[int, int]]() for _ in cuts.templates]
        for number, row in enumerate(cuts.rows):
            for column, pieces in enumerate(row):
                if pieces and not cuts.is_lone(number):
                    self._frames[column][cuts.frame(column, pieces)] += 1
                    self._traits[column].update(self._traits_of(pieces[cuts.stem_in(column)]))

    def options(self, column: int, pieces: Pieces) -> list[Pieces]:
        """The cuts of a word that leave affixes which are heard elsewhere, the likeliest first."""
        word = sum(pieces, ())
        scored = []
        for (prefixes, suffixes), count in self._frames[column].items():
            stem = word[sum(map(len, prefixes)) : len(word) - sum(map(len, suffixes))]
            cut = (*prefixes, stem, *suffixes)
            if stem and sum(cut, ()) == word:
                scored.append((self._surprise(column, stem) - _AFFIX_WEIGHT * log(count), cut))
        return [cut for _, cut in sorted(scored)] or [pieces]

    def likeliest(self, number: int) -> CutRow:
        words = enumerate(self._cuts.rows[number])
        return tuple(pieces and self.options(column, pieces)[0] for column, pieces in words)

    def stems(self, number: int) -> Iterable[Segments]:
        """What a row's stem may be, going by each of its words."""
        return dict.fromkeys(
            option[self._cuts.stem_in(column)]
            for column, pieces in enumerate(self._cuts.rows[number])
            if pieces
            for option in self.options(column, pieces)
        )

    def _traits_of(self, stem: Segments) -> list[tuple[int, int]]:
        """How many moras its vowels have, its first segment and its last, each with its number."""
        moras = sum((self._vowels >> s & 1) + (self._long >> s & 1) for s in stem)
        return list(enumerate((moras, *stem[:1], *stem[-1:])))

    def _surprise(self, column: int, stem: Segments) -> float:
        seen = [self._traits[column][trait] + _UNSEEN for trait in self._traits_of(stem)]
        return _EACH_SEGMENT * len(stem) - sum(map(log, seen))


def rederived(
    cuts: Cuts,
    stems: Sequence[Segments],
    affixes: Mapping[str, Segments],
    grammar: BestPaths,
    inventory: Inventory,
) -> dict[int, CutRow]:
    """The rows that a grammar derives, each cut as it derives them.

    A row's underlying stem is the one given if that will do, and it has several words to go by.
    """
    found = {}
    for number, stem in enumerate(stems):
        if not cuts.is_lone(number) and (row := derived(cuts, number, [stem], affixes, grammar)):
            found[number] = row
    precedents = Precedents(cuts.with_rows(found), inventory)
    for number in sorted(set(range(len(stems))) - found.keys() - cuts.fixed):
        if row := derived(cuts, number, precedents.stems(number), affixes, grammar):
            found[number] = row
    return found


def derived(
    cuts: Cuts,
    number: int,
    stems: Iterable[Segments],
    affixes: Mapping[str, Segments],
    grammar: BestPaths,
) -> CutRow | None:
    """A row as a grammar derives it, from the first of these stems that gives all its words."""
    words = {column: pieces for column, pieces in enumerate(cuts.rows[number]) if pieces}
    if not {name for column in words for name in cuts.templates[column]} <= {STEM, *affixes}:
        return None
    for stem in stems:
        row = {}
        for column, pieces in words.items():
            input = cuts.input(column, stem, affixes)
            paths = grammar.of(input)
            if set(map(output_of, paths)) != {sum(pieces, ())}:
                break
            row[column] = pieces if number in cuts.fixed else _pieces(input, paths[0])
        else:
            return tuple(map(row.get, range(len(cuts.templates))))
    return None


def _pieces(input: Input, path: Path) -> Pieces:
    """What each morpheme comes out as. What is inserted beside the root goes to the affix."""
    owners = [i for i, morph in enumerate(input) for _ in morph.segments]
    root = [morph.category for morph in input].index(ROOT)
    pieces: list[list[int]] = [[] for _ in input]
    done = 0
    for edit in path:
        before = owners[done - 1] if done else 0
        after = owners[done] if done < len(owners) else len(input) - 1
        owner = before if edit.source is None and after <= root else after
        if edit.output is not None:
            pieces[owner].append(edit.output)
        if edit.source is not None:
            done += 1
    return tuple(map(tuple, pieces))


def _having(inventory: Inventory, feature: str) -> int:
    return inventory.having("+", feature) if feature in inventory.features else 0

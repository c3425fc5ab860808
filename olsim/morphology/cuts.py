"""A table of paradigms as segments, with each word cut into its morphemes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from olsim.ot.paradigm_table import BOUNDARY, STEM, ParadigmTable
from olsim.ot.systems.segments.forms import AFFIX, ROOT, Input, Morph
from olsim.ot.systems.segments.inventory import Inventory, Segments

Pieces = tuple[Segments, ...]
"""A word's allomorphs, in order."""
CutRow = tuple[Pieces | None, ...]


@dataclass(frozen=True)
class Cuts:
    templates: tuple[tuple[str, ...], ...]
    rows: tuple[CutRow, ...]
    fixed: frozenset[int]
    """The rows that were typed with hyphens."""

    def stem_in(self, column: int) -> int:
        return self.templates[column].index(STEM)

    def frame(self, column: int, pieces: Pieces) -> tuple[Pieces, Pieces]:
        """A word's prefixes and its suffixes."""
        return pieces[: self.stem_in(column)], pieces[self.stem_in(column) + 1 :]

    def with_rows(self, changes: Mapping[int, CutRow]) -> "Cuts":
        rows = tuple(changes.get(number, row) for number, row in enumerate(self.rows))
        return replace(self, rows=rows)

    def is_lone(self, number: int) -> bool:
        """Whether a row has only one word, which shows neither its cut nor any alternation."""
        return number not in self.fixed and sum(map(bool, self.rows[number])) == 1

    def is_heard(self, column: int) -> bool:
        return any(row[column] for row in self.rows)

    def count_allomorphs(self) -> int:
        heard = {
            (number if name == STEM else name, piece)
            for number, row in enumerate(self.rows)
            for names, pieces in zip(self.templates, row, strict=True)
            for name, piece in zip(names, pieces or (), strict=False)
        }
        return len(heard)

    def input(self, column: int, stem: Segments, affixes: Mapping[str, Segments]) -> Input:
        return tuple(
            Morph(ROOT, stem) if name == STEM else Morph(AFFIX, affixes[name])
            for name in self.templates[column]
        )

    def table(self, uncut: ParadigmTable, inventory: Inventory) -> ParadigmTable:
        """The table that these are the cuts of, with its hyphens put in."""

        def spelled(pieces: Pieces | None) -> str:
            return BOUNDARY.join(inventory.spell(piece) if piece else "" for piece in pieces or ())

        stems = [
            stem._replace(words=tuple(map(spelled, row)))
            for stem, row in zip(uncut.stems, self.rows, strict=True)
        ]
        return ParadigmTable(tuple(map(BOUNDARY.join, self.templates)), tuple(stems), uncut.notes)


def shared_ends(one: Segments, other: Segments) -> tuple[int, int]:
    """How many segments two strings share at their start, and how many more at their end."""
    most = min(len(one), len(other))
    before = 0
    while before < most and one[before] == other[before]:
        before += 1
    after = 0
    while before + after < most and one[-1 - after] == other[-1 - after]:
        after += 1
    return before, after

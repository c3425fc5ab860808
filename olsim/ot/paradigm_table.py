"""Paradigms as people keep them: a row for each stem, and a column for each inflection."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

STEM = "_"
"""The stem's place in a template, as in 1SG-_-PL."""
BOUNDARY = "-"


class Stem(NamedTuple):
    name: str
    gloss: str
    words: tuple[str, ...]
    """One for each column, with any hyphens that mark its cuts. A gap is empty."""


class Cell(NamedTuple):
    """One stem in one inflection."""

    morphemes: tuple[str, ...]
    root: int
    """Which of the morphemes is the stem. The others are affixes."""
    allomorphs: tuple[str, ...] | None
    """How each morpheme sounds here, which may be as nothing. None in a gap."""

    @property
    def name(self) -> str:
        return BOUNDARY.join(self.morphemes)

    @property
    def word(self) -> str:
        return "".join(self.allomorphs or ())


def template(heading: str) -> tuple[str, ...] | None:
    """A heading's morphemes in order, or None if it is a plain name, which gives no order."""
    parts = tuple(heading.split(BOUNDARY))
    return parts if STEM in parts else None


def uncut(word: str) -> str:
    return word.replace(BOUNDARY, "")


def shown(word: str) -> str:
    """With ∅ for each morpheme that is not heard."""
    return word and BOUNDARY.join(piece or "∅" for piece in word.split(BOUNDARY))


@dataclass(frozen=True)
class ParadigmTable:
    headings: tuple[str, ...]
    stems: tuple[Stem, ...]
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What was assumed in reading it."""

    def words(self) -> list[str]:
        """With their hyphens, which keep a t and an ʃ of two morphemes from being read as one."""
        return [word for stem in self.stems for word in stem.words if word]

    @property
    def is_cut(self) -> bool:
        """Whether every heading is a template, and every word has a piece for each part of it."""
        return all(map(template, self.headings)) and all(
            word.count(BOUNDARY) == heading.count(BOUNDARY)
            for stem in self.stems
            for heading, word in zip(self.headings, stem.words, strict=True)
            if word
        )

    def cells(self) -> list[Cell]:
        """Row by row, gaps included. The table must be cut."""
        if not self.is_cut:
            raise ValueError("the words are not yet cut into morphemes")
        return [
            _cell(stem.name, heading, word)
            for stem in self.stems
            for heading, word in zip(self.headings, stem.words, strict=True)
        ]

    def affix_forms(self) -> dict[str, str]:
        """Each affix's allomorphs, the commonest first, as in "-z ~ -s". The table must be cut."""
        heard: dict[str, Counter[str]] = defaultdict(Counter)
        for cell in self.cells():
            for i, allomorph in enumerate(cell.allomorphs or ()):
                if i != cell.root:
                    form = f"{allomorph}-" if i < cell.root else f"-{allomorph}"
                    heard[cell.morphemes[i]][form if allomorph else "∅"] += 1
        return {name: " ~ ".join(dict(forms.most_common())) for name, forms in heard.items()}

    def as_rows(self) -> list[list[str]]:
        """Plain data, header first, that reads back as this table."""
        if any(stem.gloss for stem in self.stems):
            rows = [[stem.name, *stem.words, stem.gloss] for stem in self.stems]
            return [["stem", *self.headings, "gloss"], *rows]
        return [["stem", *self.headings], *([stem.name, *stem.words] for stem in self.stems)]


def _cell(stem: str, heading: str, word: str) -> Cell:
    parts = heading.split(BOUNDARY)
    morphemes = tuple(stem if part == STEM else part for part in parts)
    return Cell(morphemes, parts.index(STEM), tuple(word.split(BOUNDARY)) if word else None)

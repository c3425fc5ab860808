"""Tesar & Smolensky's (2000) metrical system: stress is heard, but feet are not."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from olsim.ot.con import Con
from olsim.ot.tableau import Tableau
from olsim.ot.universe import Universe

CONSTRAINTS = (
    *("WSP", "FootNonFin", "Iambic", "Parse", "FtBin", "WordFootLeft", "WordFootRight"),
    *("MainLeft", "MainRight", "AllFeetLeft", "AllFeetRight", "NonFinal"),
)


class Foot(NamedTuple):
    """The positions of its first syllable, its last, and its stressed one."""

    first: int
    last: int
    head: int


def metrical_universe() -> Universe:
    """Words of two to five light or heavy syllables, and of six or seven light ones."""
    words = ["".join(word) for size in range(2, 6) for word in product("LH", repeat=size)]
    words += ["L" * 6, "L" * 7]
    return Universe(Con.of(CONSTRAINTS, faithfulness=()), map(_tableau, words))


@cache  # so that what one sweep has worked out about a tableau serves the next
def _tableau(word: str) -> Tableau:
    parses = [(feet, main) for feet in _footings(0, len(word)) for main in feet]
    full = [_spell(word, *parse) for parse in parses]
    overt = [name.replace("(", "").replace(")", "") for name in full]
    return Tableau(f"[{' '.join(word)}]", full, [_marks(word, *parse) for parse in parses], overt)


def _footings(start: int, size: int) -> Iterator[tuple[Foot, ...]]:
    """Every way to put feet of one or two syllables on the rest of a word."""
    if start >= size:
        yield ()
        return
    feet = [Foot(start, start, start)]
    if start + 1 < size:
        feet += [Foot(start, start + 1, start), Foot(start, start + 1, start + 1)]
    for foot in feet:
        for rest in _footings(foot.last + 1, size):
            yield (foot, *rest)
    yield from _footings(start + 1, size)


def _spell(word: str, feet: tuple[Foot, ...], main: Foot) -> str:
    syllables = list(word)
    for foot in feet:
        syllables[foot.head] += "1" if foot == main else "2"
        syllables[foot.first] = "(" + syllables[foot.first]
        syllables[foot.last] += ")"
    return f"[{' '.join(syllables)}]"


def _marks(word: str, feet: tuple[Foot, ...], main: Foot) -> list[int]:
    """The violations of `CONSTRAINTS`, in order."""
    end = len(word) - 1
    return [
        word.count("H") - sum(word[foot.head] == "H" for foot in feet),
        sum(foot.head == foot.last for foot in feet),
        sum(foot.head != foot.last for foot in feet),
        len(word) - sum(foot.last - foot.first + 1 for foot in feet),
        sum(word[foot.first : foot.last + 1] == "L" for foot in feet),
        feet[0].first != 0,
        feet[-1].last != end,
        main.first,
        end - main.last,
        sum(foot.first for foot in feet),
        sum(end - foot.last for foot in feet),
        feet[-1].last == end,
    ]

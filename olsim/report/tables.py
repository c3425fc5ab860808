"""Hierarchies and lexica, laid out for the templates in `tables.html`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.weighted import EXPONENTIAL, Weighted
from olsim.ot.hierarchy import moved
from olsim.study.wording import counted

_DECIMALS = range(2, 7)
_UNSET_SEGMENT = re.compile(r"(\([^)]*\)|\{[^}]*\})")


class Rung(NamedTuple):
    """A constraint in its stratum."""

    name: str
    faithful: bool
    change: str
    value: str | None


class Glyph(NamedTuple):
    """One unit's sign, or a stretch of segments."""

    text: str
    unset: bool
    changed: bool


class LexiconGrid(NamedTuple):
    """For each morpheme, a cell for each feature, or one for its segments."""

    features: Sequence[str]
    rows: dict[str, list[list[Glyph]]]
    left_out: list[str]


def ladder(con: Con, grammar: Grammar, before: Grammar | None = None) -> list[list[Rung]]:
    """The strata, with what went down since `before` or, among values, what changed."""
    before = before or grammar
    if grammar.values:
        shifts = enumerate(np.subtract(grammar.values, before.values))
        changes = {c: "↑" if shift > 0 else "↓" for c, shift in shifts if shift}
    else:
        changes = dict.fromkeys(members(moved(before.hierarchy, grammar.hierarchy)), "↓")
    values = dict(enumerate(told_apart(grammar.values)))
    return [
        [
            Rung(con.names[c], is_faithful(con, c), changes.get(c, ""), values.get(c))
            for c in members(stratum)
        ]
        for stratum in grammar.hierarchy
    ]


def name_of_values(grammar: Grammar) -> str:
    if not isinstance(grammar, Weighted):
        return "ranking value"
    return "log weight" if grammar.strategy in EXPONENTIAL else "weight"


def told_apart(values: Sequence[float]) -> list[str]:
    """Rounded alike, but never so far that two which differ look equal."""
    distinct = set(values)
    for decimals in _DECIMALS:
        rounded = {value: f"{value:z.{decimals}f}" for value in distinct}
        if len(set(rounded.values())) == len(distinct):
            return [rounded[value] for value in values]
    rounded = {value: f"{value:z.{_DECIMALS[0]}f}" for value in distinct}
    alike = Counter(rounded.values())
    return [repr(value) if alike[rounded[value]] > 1 else rounded[value] for value in values]


def is_faithful(con: Con, c: int) -> bool:
    return bool(con.faithfulness >> c & 1)


def lexicon_grid(
    entries: Mapping[str, str], features: Sequence[str], before: Mapping[str, str], total: int
) -> LexiconGrid:
    """Some of a `total` number of entries, with what has changed since `before` marked."""
    cells = _signs_of if features else _segments_of
    rows = {name: cells(entry, before.get(name)) for name, entry in entries.items()}
    return LexiconGrid(features, rows, more(total - len(rows), "more morpheme"))


def _signs_of(entry: str, earlier: str | None) -> list[list[Glyph]]:
    was = earlier or entry.translate(str.maketrans("+-", "??"))
    units = [
        [Glyph(signs(new), new == "?", new != old) for new, old in zip(unit, old_unit, strict=True)]
        for unit, old_unit in zip(entry.split("."), was.split("."), strict=True)
    ]
    return list(map(list, zip(*units, strict=True)))


def _segments_of(entry: str, earlier: str | None) -> list[list[Glyph]]:
    stretches = filter(None, _UNSET_SEGMENT.split(entry))
    changed = entry != earlier
    return [[Glyph(text, bool(_UNSET_SEGMENT.match(text)), changed) for text in stretches]]


def signs(values: str) -> str:
    """Feature values, spaced and with a true minus sign."""
    return " ".join(values.replace("-", "−"))


def more(count: int, noun: str) -> list[str]:
    return [counted(count, noun)] if count > 0 else []

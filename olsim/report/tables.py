"""Hierarchies, tableaux, ERCs and lexica, laid out for the templates in `tables.html`."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from olsim.learners.events.lexical import Joined
from olsim.learners.state import State
from olsim.ot.bits import each, mask_of, members
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, levels, moved
from olsim.ot.tableau import Tableau
from olsim.report.moments import Store
from olsim.study.wording import counted

CANDIDATES, ERCS, MORPHEMES = 8, 24, 32
"""How many rows are shown, unless more are asked for."""

_ALL_COLUMNS, _MOST_COLUMNS, _JOINANDS, _STARS = 16, 80, 8, 3

_UNSET_SEGMENT = re.compile(r"(\([^)]*\)|\{[^}]*\})")


class Rung(NamedTuple):
    """A constraint in its stratum."""

    name: str
    faithful: bool
    change: str
    value: float | None


class Column(NamedTuple):
    name: str
    faithful: bool
    opens_stratum: bool


class Line(NamedTuple):
    """A row of a tableau. Each cell is some marks, and W, L or nothing."""

    label: str
    cells: list[tuple[str, str]]
    role: str = ""
    optimal: bool = False


class Grid(NamedTuple):
    corner: str
    columns: list[Column]
    groups: list[list[Line]]
    left_out: list[str]


class Piece(NamedTuple):
    """One unit's sign, or a stretch of segments."""

    text: str
    unset: bool
    changed: bool


class LexiconGrid(NamedTuple):
    """For each morpheme, a cell for each feature, or one for its segments."""

    features: Sequence[str]
    rows: dict[str, list[list[Piece]]]
    left_out: list[str]


def ladder(con: Con, state: State, before: State | None = None) -> list[list[Rung]]:
    """The strata, with what went down since `before` or, among ranking values, what changed."""
    before = before or state
    changes = dict.fromkeys(members(moved(before.hierarchy, state.hierarchy)), "↓")
    if state.values:
        shifts = enumerate(np.subtract(state.values, before.values))
        changes = {c: "↑" if shift > 0 else "↓" for c, shift in shifts if shift}
    values = dict(enumerate(state.values))
    return [
        [
            Rung(con.names[c], bool(con.faithfulness >> c & 1), changes.get(c, ""), values.get(c))
            for c in members(stratum)
        ]
        for stratum in state.hierarchy
    ]


def violation_tableau(
    con: Con,
    hierarchy: Hierarchy,
    tableau: Tableau,
    winner: int | None = None,
    losers: Sequence[int] = (),
    *,
    optima: int = 0,
    most: int = CANDIDATES,
) -> Grid:
    """Given a winner, each rival's row also has its Ws and Ls. Rivals come most harmonic first."""
    marks = tableau.violations
    pooled = [marks[:, members(stratum)].sum(axis=1) for stratum in reversed(hierarchy)]
    first = dict.fromkeys([*([] if winner is None else [winner]), *losers, *each(optima)])
    shown = list(first | dict.fromkeys(np.lexsort(pooled)[:most].tolist()))[:most]
    telling = mask_of(np.flatnonzero(np.ptp(marks[shown], axis=0)).tolist())
    order, columns, left_out = _columns(con, hierarchy, telling)
    lines = []
    for x in shown:
        comparison = con.cells(Erc(0, 0) if winner is None else tableau.erc(winner, x))
        cells = [(_stars(marks.item(x, c)), comparison[c].strip("e")) for c in order]
        role = "heard" if x == winner else "error" * (x in losers)
        lines.append(Line(tableau.candidates[x], cells, role, bool(optima >> x & 1)))
    left_out[:0] = more(len(tableau.candidates) - len(shown), "more candidate")
    return Grid(tableau.label, columns, [lines], left_out)


def comparative_tableau(
    con: Con,
    hierarchy: Hierarchy,
    groups: Sequence[Sequence[tuple[str, Erc, str]]],
    left_out: Sequence[str] = (),
) -> Grid:
    """Groups of ERCs, each with its label and role."""
    telling = mask_of(c for group in groups for _, erc, _ in group for c in members(erc.w | erc.l))
    order, columns, unshown = _columns(con, hierarchy, telling)

    def line(label: str, erc: Erc, role: str) -> Line:
        cells = con.cells(erc)
        return Line(label, [("", cells[c].strip("e")) for c in order], role)

    return Grid("", columns, [[line(*row) for row in g] for g in groups], [*left_out, *unshown])


def stored_ercs(
    con: Con, hierarchy: Hierarchy, store: Store, new: Collection[Erc] = (), most: int = ERCS
) -> Grid:
    """Of too many, the latest."""
    rows = [(source or "", erc, "new" * (erc in new)) for erc, source in store.items()]
    return comparative_tableau(con, hierarchy, [rows[-most:]], more(len(rows) - most, "older ERC"))


def join(con: Con, hierarchy: Hierarchy, joined: Joined) -> Grid:
    """What came out, then a group for each local lexicon that went in."""
    groups = [
        [
            (f"if {signs(lexicon)}" * (not i), erc, "")
            for i, erc in enumerate(ercs[:ERCS] or [Erc(0, 0)])
        ]
        for lexicon, ercs in joined.inputs[:_JOINANDS]
    ]
    result = sorted(joined.ercs, key=lambda erc: erc not in joined.added)[:ERCS] or [Erc(0, 0)]
    groups.insert(
        0, [("join" * (not i), e, "new" * (e in joined.added)) for i, e in enumerate(result)]
    )
    sizes = [len(joined.ercs), *(len(ercs) for _, ercs in joined.inputs[:_JOINANDS])]
    left_out = more(len(joined.inputs) - _JOINANDS, "more input")
    left_out += more(sum(max(size - ERCS, 0) for size in sizes), "more ERC")
    return comparative_tableau(con, hierarchy, groups, left_out)


def lexicon_grid(
    entries: Mapping[str, str],
    features: Sequence[str] = (),
    before: Mapping[str, str] | None = None,
    most: int = MORPHEMES,
) -> LexiconGrid:
    """Of too many morphemes, those that have changed since `before` are kept."""
    earlier = entries if before is None else before
    kept = set(sorted(entries, key=lambda name: entries[name] == earlier.get(name))[:most])
    cells = _signs_of if features else _segments_of
    rows = {name: cells(entries[name], earlier.get(name)) for name in entries if name in kept}
    return LexiconGrid(features, rows, more(len(entries) - most, "more morpheme"))


def _signs_of(entry: str, earlier: str | None) -> list[list[Piece]]:
    was = earlier or entry.translate(str.maketrans("+-", "??"))
    units = [
        [Piece(signs(new), new == "?", new != old) for new, old in zip(unit, old_unit, strict=True)]
        for unit, old_unit in zip(entry.split("."), was.split("."), strict=True)
    ]
    return list(map(list, zip(*units, strict=True)))


def _segments_of(entry: str, earlier: str | None) -> list[list[Piece]]:
    stretches = enumerate(_UNSET_SEGMENT.split(entry))
    return [[Piece(text, i % 2 == 1, entry != earlier) for i, text in stretches if text]]


def signs(values: str) -> str:
    """Feature values, spaced and with a true minus sign."""
    return " ".join(values.replace("-", "−"))


def _columns(
    con: Con, hierarchy: Hierarchy, telling: int
) -> tuple[list[int], list[Column], list[str]]:
    """In the hierarchy's order. Of many constraints, only those that are `telling`."""
    level = levels(hierarchy)
    useful = [c for c in level if len(con) <= _ALL_COLUMNS or telling >> c & 1]
    order = useful[:_MOST_COLUMNS]
    columns = [
        Column(con.names[c], bool(con.faithfulness >> c & 1), level[c] != above)
        for c, above in zip(order, [-1, *map(level.get, order)], strict=False)
    ]
    idle = more(len(con) - len(useful), "indifferent constraint")
    return order, columns, idle + more(len(useful) - len(order), "lower constraint")


def _stars(count: float) -> str:
    return "*" * int(count) if count in range(_STARS + 1) else f"{count:.7g}"


def more(count: int, noun: str) -> list[str]:
    return [counted(count, noun)] if count > 0 else []

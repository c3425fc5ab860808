"""Tableaux of violations and of ERCs, laid out for the template in `tables.html`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from olsim.learners.events.lexical import Joined
from olsim.ot.bits import each, mask_of, members
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.chosen import Chosen
from olsim.ot.grammars.stack import Stack
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.hierarchy import Hierarchy, levels
from olsim.ot.tableau import Tableau
from olsim.report.moments import Sources
from olsim.report.notation import spelled
from olsim.report.tables import is_faithful, more, name_of_values, signs, told_apart
from olsim.study.wording import percent

CANDIDATES = 8
ERCS = 24
"""How many rows are shown, unless more are asked for."""

_ALL_COLUMNS = 16
_MOST_COLUMNS = 80
_JOINANDS = 8
_MOST_STARS = 3
_NO_ERC = Erc(0, 0)

_LEVEL_HEADINGS = 26
"""Headings with more letters than this, in all, stand upright."""
_LONGEST_LABEL = 26
"""A longer one is wrapped."""
_LETTER = 0.7
_PADDING = 0.9
"""The room that a letter and a cell take at most, in ems."""


class Role(NamedTuple):
    """What a row is to the learner: a class for the stylesheet, and the words beside its label."""

    kind: Literal["", "heard", "parse", "speaker", "error", "new"]
    words: str


NO_ROLE = Role("", "")
HEARD = Role("heard", "heard")
ERROR = Role("error", "error")
NEW = Role("new", "new")


class Column(NamedTuple):
    name: str
    faithful: bool
    opens_stratum: bool
    value: str = ""


class Line(NamedTuple):
    """A row of a tableau. Each cell is some marks, and W, L or nothing."""

    label: str
    cells: list[tuple[str, str]]
    role: Role = NO_ROLE
    optimal: bool = False
    figures: Sequence[str] = ()


class Grid(NamedTuple):
    corner: str
    columns: list[Column]
    groups: list[list[Line]]
    left_out: list[str]
    figures: Sequence[str] = ()
    """The headings of any columns of numbers, to the right of the constraints."""
    name_of_values: str = ""

    @property
    def upright(self) -> bool:
        return len(" ".join(spelled(column.name) for column in self.columns)) > _LEVEL_HEADINGS

    @property
    def width(self) -> int:
        """In ems, and never too few, so that a printed tableau can be scaled to fit the paper."""
        lines = [line for group in self.groups for line in group]
        labels = [min(len(line.label), _LONGEST_LABEL) + len(line.role.words) + 2 for line in lines]
        letters = [max([len(self.corner), len(self.name_of_values), *labels])]
        for place, column in enumerate(self.columns):
            heading = 2 if self.upright else len(column.name)
            cells = [len("".join(line.cells[place])) for line in lines]
            letters.append(max([heading, len(column.value), *cells]))
        letters += map(len, self.figures)
        return round(_LETTER * sum(letters) + _PADDING * len(letters))


class Contest(NamedTuple):
    """A tableau, with what is known of its candidates apart from any grammar."""

    stack: Stack
    """Of that one tableau. It keeps what is costly to work out, so use it again where you can."""
    winner: int | None = None
    """The candidate that the Ws and Ls are about."""
    roles: Mapping[int, Role] = {}
    observed: Mapping[int, float] = {}
    """Empty unless the data tell which candidates were meant."""

    @property
    def tableau(self) -> Tableau:
        return self.stack.tableaux[0]


def violation_tableau(con: Con, grammar: Grammar, contest: Contest, most: int = CANDIDATES) -> Grid:
    """Given a winner, each rival's row also has its Ws and Ls. Rivals come most harmonic first."""
    tableau = contest.tableau
    marks = tableau.violations
    optima = grammar.optima(tableau)
    ranked = _by_harmony(grammar, tableau)[:most]
    shown = list(dict.fromkeys([*contest.roles, *contest.observed, *each(optima), *ranked]))[:most]
    telling = mask_of(np.flatnonzero(np.ptp(marks[shown], axis=0)).tolist())
    order, columns, left_out = _columns(con, grammar.hierarchy, telling)
    figures = _figures(grammar, contest, shown)
    lines = []
    for place, x in enumerate(shown):
        comparison = con.cells(
            _NO_ERC if contest.winner is None else tableau.erc(contest.winner, x)
        )
        cells = [(_stars(marks.item(x, c)), comparison[c].strip("e")) for c in order]
        role = contest.roles.get(x, NO_ROLE)
        own = [column[place] for column in figures.values()]
        lines.append(Line(tableau.candidates[x], cells, role, bool(optima >> x & 1), own))
    left_out[:0] = more(len(tableau.candidates) - len(shown), "more candidate")
    grid = Grid(tableau.label, columns, [lines], left_out, list(figures))
    return _with_values(grid, grammar, order) if grammar.values else grid


def comparative_tableau(
    con: Con,
    hierarchy: Hierarchy,
    groups: Sequence[Sequence[tuple[str, Erc, Role]]],
    left_out: Sequence[str] = (),
) -> Grid:
    """Groups of ERCs, each with its label and role."""
    telling = mask_of(c for group in groups for _, erc, _ in group for c in members(erc.w | erc.l))
    order, columns, unshown = _columns(con, hierarchy, telling)

    def line(label: str, erc: Erc, role: Role) -> Line:
        cells = con.cells(erc)
        return Line(label, [("", cells[c].strip("e")) for c in order], role)

    return Grid("", columns, [[line(*row) for row in g] for g in groups], [*left_out, *unshown])


def stored_ercs(
    con: Con, hierarchy: Hierarchy, store: Sources, new: Collection[Erc] = (), most: int = ERCS
) -> Grid:
    """Of too many, the latest."""
    rows = [(source or "", erc, NEW if erc in new else NO_ROLE) for erc, source in store.items()]
    return comparative_tableau(con, hierarchy, [rows[-most:]], more(len(rows) - most, "older ERC"))


def join(con: Con, hierarchy: Hierarchy, joined: Joined) -> Grid:
    """What came out, then a group for each local lexicon that went in."""

    def group(label: str, ercs: Sequence[Erc], new: Sequence[Erc]) -> list[tuple[str, Erc, Role]]:
        rows = [("", erc, NEW if erc in new else NO_ROLE) for erc in ercs[:ERCS] or [_NO_ERC]]
        return [(label, *rows[0][1:]), *rows[1:]]

    inputs = joined.inputs[:_JOINANDS]
    result = sorted(joined.ercs, key=lambda erc: erc not in joined.added)
    groups = [group("join", result, joined.added)]
    groups += [group(f"if {signs(lexicon)}", ercs, ()) for lexicon, ercs in inputs]
    sizes = [len(result), *(len(ercs) for _, ercs in inputs)]
    left_out = more(len(joined.inputs) - len(inputs), "more input")
    left_out += more(sum(max(size - ERCS, 0) for size in sizes), "more ERC")
    return comparative_tableau(con, hierarchy, groups, left_out)


def _by_harmony(grammar: Grammar, tableau: Tableau) -> list[int]:
    if isinstance(grammar, Weighted):
        keys = [grammar.penalties(tableau)]
    else:
        strata = reversed(grammar.hierarchy)
        keys = [tableau.violations[:, members(stratum)].sum(axis=1) for stratum in strata]
    candidates: list[int] = np.lexsort(keys).tolist()
    return candidates


def _figures(grammar: Grammar, contest: Contest, shown: list[int]) -> dict[str, list[str]]:
    """By heading, a number for each candidate that is shown."""
    figures = {}
    if isinstance(grammar, Weighted):
        harmonies = -grammar.penalties(contest.tableau)[shown]
        figures["harmony"] = [f"{harmony:z,.2f}".replace("-", "−") for harmony in harmonies]
    if grammar.probabilistic:
        chances = grammar.chances(Chosen(contest.stack, np.array(shown))).tolist()
        if grammar.exact(contest.stack):
            figures["probability"] = list(map(percent, chances))
        else:
            figures["probability"] = [f"≈{chance:.0%}" for chance in chances]
        if contest.observed:
            figures["observed"] = [percent(contest.observed.get(x, 0)) for x in shown]
    return figures


def _with_values(grid: Grid, grammar: Grammar, order: list[int]) -> Grid:
    if isinstance(grammar, Weighted):
        name = "weight"
        values = told_apart(grammar.weights.tolist())
    else:
        name = name_of_values(grammar)
        values = told_apart(grammar.values)
    columns = [
        column._replace(value=values[c]) for c, column in zip(order, grid.columns, strict=True)
    ]
    return grid._replace(columns=columns, name_of_values=name)


def _columns(
    con: Con, hierarchy: Hierarchy, telling: int
) -> tuple[list[int], list[Column], list[str]]:
    """In the hierarchy's order. Of many constraints, only those that are `telling`."""
    level = levels(hierarchy)
    useful = [c for c in level if len(con) <= _ALL_COLUMNS or telling >> c & 1]
    order = useful[:_MOST_COLUMNS]
    columns = [
        Column(con.names[c], is_faithful(con, c), level[c] != above)
        for c, above in zip(order, [None, *map(level.get, order)], strict=False)
    ]
    idle = more(len(con) - len(useful), "indifferent constraint")
    return order, columns, idle + more(len(useful) - len(order), "lower constraint")


def _stars(count: float) -> str:
    return "*" * int(count) if count in range(_MOST_STARS + 1) else f"{count:.7g}"

"""Violation tableaux and comparative tableaux as LaTeX."""

from collections.abc import Iterator, Sequence

from olsim.formats.tex import document, escape
from olsim.ot.bits import each, lowest, mask_of, members
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.tableau import Tableau

MAX_CELLS = 250_000
MAX_CONSTRAINTS = 200
"""TeX cannot measure a box that is much wider."""

_ROWS_PER_PAGE = 36
_MOST_STARS = 5
_UPRIGHT_LETTERS = 60
_HAND, _SHADE = r"\ding{43}", r"\cellcolor{black!12}"


def violation_tableaux(dataset: Dataset, hierarchy: Hierarchy | None) -> str:
    """A hand points at what is heard, or in a test tableau at what the hierarchy picks."""
    con = dataset.con
    _require_room(sum(len(tableau.candidates) for tableau in dataset.tableaux), con)
    blocks: list[str] = []
    for tableau, observed in zip(dataset.tableaux, dataset.observed, strict=True):
        best = tableau.optima(hierarchy) if hierarchy else 0
        names = enumerate(zip(tableau.candidates, tableau.overt, strict=True))
        heard = mask_of(x for x, forms in names if any(form in observed for form in forms))
        if tableau.overt != tableau.candidates:
            heard = heard & best or heard
        order = [*each(heard or best), *each(tableau.all & ~(heard or best))]
        rows = [
            [
                _HAND if (heard or best) >> x & 1 else "",
                escape(tableau.candidates[x]),
                *_marks(tableau, x, best, hierarchy or (con.all,)),
            ]
            for x in order
        ]
        input = escape(tableau.label)
        blocks += _tabulars("rl", rf"\multicolumn{{2}}{{|l||}}{{{input}}}", rows, con, hierarchy)
    return document(blocks)


def comparative_tableau(
    con: Con, ercs: Sequence[tuple[str, Erc]], hierarchy: Hierarchy | None
) -> str:
    _require_room(len(ercs), con)
    order = [c for stratum in hierarchy or (con.all,) for c in members(stratum)]
    rows = []
    for label, erc in ercs:
        cells = con.cells(erc)
        pair = escape(label).replace(escape("a ~ b")[1:-1], r" $\sim$ ")
        rows.append([f"{{{pair}}}", *(cells[c].strip("e") for c in order)])
    return document(_tabulars("l", "", rows, con, hierarchy))


def _marks(tableau: Tableau, candidate: int, best: int, hierarchy: Hierarchy) -> Iterator[str]:
    """Marks are fatal in the first stratum where a candidate does worse; the rest are shaded."""
    marks = tableau.violations[candidate].tolist()
    loses = best and not best >> candidate & 1
    fewest = tableau.violations[lowest(best)].tolist() if loses else marks
    decided = False
    for stratum in hierarchy:
        worse = [c for c in members(stratum) if marks[c] > fewest[c]]
        for c in members(stratum):
            cell = "*" * marks[c] if marks[c] <= _MOST_STARS else str(marks[c])
            if decided:
                cell = _SHADE + cell
            elif c in worse:
                fatal = fewest[c] + 1 if "*" in cell else len(cell)
                cell = f"{cell[:fatal]}!{cell[fatal:]}"
            yield cell
        decided = decided or bool(worse)


def _tabulars(
    lead: str, corner: str, rows: list[list[str]], con: Con, hierarchy: Hierarchy | None
) -> Iterator[str]:
    """One for each page. A rule stands between strata, and none within one."""
    strata = con.strata(hierarchy or (con.all,))
    columns = "|".join("c" * len(stratum) for stratum in strata)
    names = [escape(name) for stratum in strata for name in stratum]
    if sum(map(len, con.names)) > _UPRIGHT_LETTERS:
        names = [rf"\rotatebox{{90}}{{{name}\ }}" for name in names]
    for start in range(0, len(rows) or 1, _ROWS_PER_PAGE):
        yield "\n".join(
            [
                rf"\fitted{{\begin{{tabular}}{{|{lead}||{columns}|}} \hline",
                " & ".join([corner, *names]) + r" \\ \hline\hline",
                *(" & ".join(row) + r" \\ \hline" for row in rows[start : start + _ROWS_PER_PAGE]),
                r"\end{tabular}}",
            ]
        )


def _require_room(rows: int, con: Con) -> None:
    if rows * len(con) > MAX_CELLS or len(con) > MAX_CONSTRAINTS:
        raise TooLargeError(
            f"{rows:,} rows of {len(con):,} constraints; the limit for LaTeX is "
            f"{MAX_CELLS:,} cells and {MAX_CONSTRAINTS} constraints"
        )

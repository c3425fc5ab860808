"""Violation tableaux and comparative tableaux as LaTeX."""

import re
from collections.abc import Iterator, Sequence

from olsim.formats.tex import document, escape
from olsim.formats.trigraphs import readable
from olsim.ot.bits import each, lowest, mask_of, members
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.errors import TooLargeError
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.stack import Stack
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.tableau import Tableau

MAX_CELLS = 250_000
MAX_CONSTRAINTS = 200
"""TeX cannot measure a box that is much wider."""

_ROWS_PER_PAGE = 36
_MOST_STARS = 5
_UPRIGHT_LETTERS = 60
_NUMBER = re.compile(r"(-?[0-9]+(\.[0-9]+)?)?")
_HAND = r"\ding{43}"
_SHADE = r"\cellcolor{black!12}"

Row = list[str]


def violation_tableaux(dataset: Dataset, grammar: Grammar | None) -> str:
    """A hand points at what is heard, or in a test tableau at what the grammar picks.

    Values stand under the constraints' names. Weights add each candidate's harmony, and a grammar
    with weights or noise adds its probability.
    """
    _require_room(sum(len(tableau.candidates) for tableau in dataset.tableaux), dataset.con)
    sheet = _Sheet(dataset, grammar.hierarchy if grammar else (dataset.con.all,))
    blocks: list[str] = []
    figures = _figures(dataset, grammar)
    for tableau, observed, added in zip(dataset.tableaux, dataset.observed, figures, strict=True):
        best = grammar.optima(tableau) if grammar else 0
        pointed = _heard(tableau, observed, best) or best
        rows = []
        for x in [*each(pointed), *each(tableau.all & ~pointed)]:
            if isinstance(grammar, Weighted):
                marks = [_number(-m) if m else "" for m in tableau.violations[x, sheet.order]]
            else:
                marks = list(_marks(tableau, x, best, sheet.hierarchy))
            lead = [_HAND if pointed >> x & 1 else "", sheet.name(tableau.candidates[x])]
            rows.append([*lead, *marks, *(column[x] for column in added.values())])
        corner = rf"\multicolumn{{2}}{{|l||}}{{{sheet.name(tableau.label)}}}"
        header = [[corner, *sheet.headings(), *added]]
        if grammar and grammar.values:
            values = grammar.weights if isinstance(grammar, Weighted) else grammar.values
            below = [_number(values[c]) for c in sheet.order]
            header.append([r"\multicolumn{2}{|l||}{}", *below, *("" for _ in added)])
        blocks += _tabulars(sheet.columns("rl", len(added)), header, rows)
    return document(blocks)


def comparative_tableau(
    dataset: Dataset, ercs: Sequence[tuple[str, Erc]], hierarchy: Hierarchy
) -> str:
    _require_room(len(ercs), dataset.con)
    sheet = _Sheet(dataset, hierarchy)
    rows = []
    for label, erc in ercs:
        cells = dataset.con.cells(erc)
        pair = sheet.name(label).replace(rf" {escape('~')} ", r" $\sim$ ")
        rows.append([f"{{{pair}}}", *(cells[c].strip("e") for c in sheet.order)])
    return document(_tabulars(sheet.columns("l"), [["", *sheet.headings()]], rows))


def plain_table(names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A column of numbers is set to the right, with true minus signs."""
    if len(rows) * len(names) > MAX_CELLS:
        raise TooLargeError(f"the limit for LaTeX is {MAX_CELLS:,} cells")
    numeric = [all(map(_NUMBER.fullmatch, column[1:])) for column in zip(names, *rows, strict=True)]

    def cell(text: str, is_number: bool) -> str:
        return f"${text}$" if text and is_number else f"{{{escape(text)}}}"

    header = [f"{{{escape(name)}}}" for name in names]
    body = [list(map(cell, row, numeric)) for row in rows]
    columns = "".join("r" if is_number else "l" for is_number in numeric)
    return document(_tabulars(columns, [header], body))


class _Sheet:
    """The constraints' columns, in the order of a hierarchy."""

    def __init__(self, dataset: Dataset, hierarchy: Hierarchy) -> None:
        self.dataset = dataset
        self.hierarchy = hierarchy
        self.order = [c for stratum in hierarchy for c in members(stratum)]

    def name(self, text: str) -> str:
        return escape(readable(text) if self.dataset.notation == "praat" else text)

    def headings(self) -> Row:
        names = self.dataset.con.names
        headings = [self.name(names[c]) for c in self.order]
        if sum(map(len, names)) > _UPRIGHT_LETTERS:
            return [rf"\rotatebox{{90}}{{{heading}\ }}" for heading in headings]
        return headings

    def columns(self, lead: str, figures: int = 0) -> str:
        """A rule stands between strata, and none within one."""
        parts = [lead, "|".join("c" * stratum.bit_count() for stratum in self.hierarchy)]
        if figures:
            parts.append("|".join("r" * figures))
        return f"|{'||'.join(parts)}|"


def _heard(tableau: Tableau, observed: dict[str, float], best: int) -> int:
    """The candidates that are heard. Of several parses, those that win, if any does."""
    names = enumerate(zip(tableau.candidates, tableau.overt, strict=True))
    heard = mask_of(x for x, forms in names if any(form in observed for form in forms))
    return heard & best or heard if tableau.overt != tableau.candidates else heard


def _figures(dataset: Dataset, grammar: Grammar | None) -> Iterator[dict[str, Row]]:
    """For each tableau, the columns that follow the constraints', by their headings."""
    if grammar is None or not (isinstance(grammar, Weighted) or grammar.probabilistic):
        yield from ({} for _ in dataset.tableaux)
        return
    stack = Stack(dataset.tableaux)
    for tableau, shares in zip(dataset.tableaux, stack.split(grammar.shares(stack)), strict=True):
        figures = {}
        if isinstance(grammar, Weighted):
            figures["$H$"] = [_number(-penalty) for penalty in grammar.penalties(tableau)]
        figures["$p$"] = [f"{share:.3f}" for share in shares]
        yield figures


def _number(value: float) -> str:
    rounded = round(float(value), 3) + 0.0  # adding 0 takes the sign off -0
    return f"${rounded:.10g}$"


def _marks(tableau: Tableau, candidate: int, best: int, hierarchy: Hierarchy) -> Iterator[str]:
    """Marks are fatal in the first stratum where a candidate does worse; the rest are shaded."""
    marks = tableau.violations[candidate].tolist()
    loses = best and not best >> candidate & 1
    fewest = tableau.violations[lowest(best)].tolist() if loses else marks
    decided = False
    for stratum in hierarchy:
        worse = [c for c in members(stratum) if marks[c] > fewest[c]]
        for c in members(stratum):
            starred = marks[c] in range(_MOST_STARS + 1)
            cell = "*" * int(marks[c]) if starred else f"{marks[c]:.7g}"
            if decided:
                cell = _SHADE + cell
            elif c in worse:
                fatal = int(fewest[c]) + 1 if starred else len(cell)
                cell = f"{cell[:fatal]}!{cell[fatal:]}"
            yield cell
        decided = decided or bool(worse)


def _tabulars(columns: str, header: list[Row], rows: list[Row]) -> Iterator[str]:
    """One for each page."""
    for start in range(0, len(rows) or 1, _ROWS_PER_PAGE):
        yield "\n".join(
            [
                rf"\fitted{{\begin{{tabular}}{{{columns}}} \hline",
                " \\\\\n".join(" & ".join(row) for row in header) + r" \\ \hline\hline",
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

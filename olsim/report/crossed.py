"""The tables of the crossed study: as cells, as Markdown and as LaTeX."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from olsim.formats import tex
from olsim.study.crossed.results import MEASURES, SHARES, Measures, SystemResults
from olsim.study.estimate import Estimate
from olsim.study.wording import NOT_MEASURED, counted, percent

LEGEND = (
    "Shares are of all runs, in per cent. A run cycles if it is still wrong on some form when its "
    "budget ends. Extra forms, errors and r are means over the runs that converge, and their "
    "differences over the samples on which both learners do. In brackets are 95% intervals; a "
    "figure with none is exact."
)
_NONE_CONVERGED = "–"
_LEAST_MEAN = 0.005
"""The least that does not round to 0.00."""
_MARKDOWN_MARKS = str.maketrans({mark: "\\" + mark for mark in "\\`*_[]<>|&"})


class Table(NamedTuple):
    caption: str
    labels: list[str]
    """The headings of the columns that say what a row is of. The first is the tie policy."""
    measures: list[str]
    rows: list[list[str]]


def measures_table(system: SystemResults) -> Table:
    caption = (
        f"{system.scenario}: {counted(system.languages, 'language')}, "
        f"{counted(system.runs, 'run')} a condition, a budget of {counted(system.budget, 'form')}"
    )
    shown = _headings(system)
    rows = [[row.ties, row.name, *_cells(row.measures, shown)] for row in system.rows]
    return Table(caption, ["ties", "learner"], shown, rows)


def differences_table(system: SystemResults) -> Table:
    shown = _headings(system)
    rows = [
        [each.ties, each.name, each.less, *_cells(each.measures, shown, signed=True)]
        for each in system.contrasts
    ]
    return Table(f"{system.scenario}: paired differences", ["ties", "learner", "less"], shown, rows)


def markdown(systems: Iterable[SystemResults]) -> str:
    blocks = [LEGEND]
    for table in _tables(systems):
        header = [*table.labels, *table.measures]
        alignments = ["---"] * len(table.labels) + ["--:"] * len(table.measures)
        cells = [[cell.translate(_MARKDOWN_MARKS) for cell in row] for row in table.rows]
        lines = [f"| {' | '.join(row)} |" for row in [header, alignments, *cells]]
        blocks += [f"## {table.caption.translate(_MARKDOWN_MARKS)}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def latex(systems: Iterable[SystemResults]) -> str:
    """A whole document. Each `tabular` in it needs no package, and can be copied out."""
    return tex.document([_tex(LEGEND), *map(_tabular, _tables(systems))])


def _tables(systems: Iterable[SystemResults]) -> list[Table]:
    tables = [make(system) for system in systems for make in (measures_table, differences_table)]
    return [table for table in tables if table.rows]


def _tabular(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_tex, cells)) + r" \\"

    columns = "l" * len(table.labels) + "r" * len(table.measures)
    lines = [
        rf"\fitted{{\begin{{tabular}}{{{columns}}}",
        rf"\multicolumn{{{len(columns)}}}{{l}}{{\textbf{{{_tex(table.caption)}}}}} \\ \hline",
        line([*table.labels, *table.measures]) + r" \hline",
    ]
    for _, rows in groupby(table.rows, key=lambda row: row[0]):
        lines += [*map(line, rows), r"\hline"]
    return "\n".join([*lines, r"\end{tabular}}"])


def _tex(text: str) -> str:
    return tex.escape(text).replace("−", "$-$").replace(_NONE_CONVERGED, "--")


def _headings(system: SystemResults) -> list[str]:
    """The share that converges is left out if it is all that do not cycle."""
    ended = [row.measures["converges"].mean + row.measures["cycles"].mean for row in system.rows]
    redundant = all(percent(1 - share) == "0%" for share in ended)
    return [heading for heading in MEASURES if not (redundant and heading == "converges")]


def _cells(measures: Measures, headings: Sequence[str], *, signed: bool = False) -> list[str]:
    cells = []
    for heading in headings:
        if heading in measures:
            cells.append(_cell(measures[heading], share=heading in SHARES, signed=signed))
        elif heading in ("overgenerates", "extra forms") and "overgenerates" not in measures:
            cells.append(NOT_MEASURED)
        else:
            cells.append(_NONE_CONVERGED)
    return cells


def _cell(estimate: Estimate, *, share: bool, signed: bool) -> str:
    def number(value: float) -> str:
        size = percent(value).removesuffix("%") if share else f"{abs(value):.2f}"
        if size == "0" or (not share and abs(value) < _LEAST_MEAN):
            return size
        if value < 0:
            return f"−{size}"
        return f"+{size}" if signed else size

    if estimate.exact:
        return number(estimate.mean)
    if estimate.interval is None:
        return f"{number(estimate.mean)} (few runs)"
    low, high = estimate.interval
    return f"{number(estimate.mean)} ({number(low)}, {number(high)})"

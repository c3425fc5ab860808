"""Rows of text cells, from delimited text or from objects in memory."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

from olsim.formats.cells import is_count
from olsim.ot.errors import OlsimError, TooLargeError

MAX_CELLS = 50_000_000

_DELIMITERS = "\t;,|"
_LINES_SAMPLED = 60
_QUOTED = r'"((?:[^"]|"")*+)"'
_QUOTED_CELL = re.compile(rf"(?<![^\s{_DELIMITERS}]){_QUOTED}(?![^\s{_DELIMITERS}])")
_QUOTED_BETWEEN_TABS = re.compile(r'(?<![^\t\n]) *"(?:[^"\t]|"")*+" *(?![^\t\n])')
_SEPARATOR_LINE = re.compile(r'"?sep=."?')
"""A hint to Excel, above the table."""
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]
    """Not a list, which the garbage collector would walk again and again."""


class Table(NamedTuple):
    """The rows that are not empty, all of one length, with their cells stripped."""

    name: str
    rows: list[Row]

    @classmethod
    def of(cls, name: str, numbered: Iterable[tuple[int, Iterable[str]]]) -> "Table":
        rows = []
        width = 0
        for number, raw in numbered:
            cells = list(map(str.strip, raw))
            if any(cells):
                while len(cells) > width and not cells[-1]:
                    cells.pop()
                width = max(width, len(cells))
                rows.append(Row(number, tuple(cells)))
                require_room(name, len(rows) * width)
        for i, (number, short) in enumerate(rows):
            if len(short) < width:
                rows[i] = Row(number, short + ("",) * (width - len(short)))
        return cls(name, rows)

    def place(self, row: Row, column: int | None = None) -> str:
        place = f"{self.name}, row {row.number}"
        return place if column is None else f"{place}, column {column + 1}"


def require_room(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(f"{name} has over {MAX_CELLS:,} cells, which is the limit")


def text_table(text: str, name: str) -> Table:
    text = _INVISIBLE.sub("", text)
    lines = text.split("\n")
    if _SEPARATOR_LINE.fullmatch(lines[0]):
        lines[0] = ""
    sample = _QUOTED_CELL.sub("", "\n".join(lines[:_LINES_SAMPLED])).split("\n")
    counts = {mark: sum(mark in line for line in sample) for mark in _DELIMITERS}
    # Names are full of commas and bars, so a rarer mark wins if it is on enough of the lines.
    delimiter = next(mark for mark in _DELIMITERS if 2 * counts[mark] >= max(counts.values()))
    if delimiter == "\t" and not is_quoted(text):
        return Table.of(name, enumerate((line.split("\t") for line in lines), 1))
    try:
        return Table.of(name, _records(lines, delimiter))
    except csv.Error:
        return Table.of(name, enumerate((_split(line, delimiter) for line in lines), 1))


def is_quoted(text: str) -> bool:
    """Whether each quote in tab-separated text belongs to a quoted cell, as Excel and R write them.

    Otherwise quotes are letters: OTSoft has no quoting, and SAMPA marks stress with one.
    """
    if '"' not in text:
        return False
    pieces = [text] if "\t" in text else text.split("\n")  # in a list, each line is a word
    return not any('"' in _QUOTED_BETWEEN_TABS.sub("", piece) for piece in pieces)


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    last = 0
    for cells in reader:
        if reader.line_num > last + 1 and any(_swallows(cell, delimiter) for cell in cells):
            raise csv.Error("a stress mark was taken for an opening quote")
        last = reader.line_num
        yield last, cells


def _swallows(cell: str, delimiter: str) -> bool:
    """Whether a cell of several lines starts with what is really the rest of a row."""
    first, newline, _ = cell.partition("\n")
    _, *others = map(str.strip, first.split(delimiter))
    return bool(newline) and any(map(is_count, others))


def _split(line: str, delimiter: str) -> list[str]:
    """For text that is not CSV: a quote that does not wrap a cell is a letter, as in SAMPA."""
    cell = rf"(?: *{_QUOTED} *|([^{delimiter}]*))[{delimiter}]"
    return [
        quoted.replace('""', '"') or bare for quoted, bare in re.findall(cell, line + delimiter)
    ]


def memory_table(source: Any) -> Table:
    """From a list of lists, a list of dicts, or a pandas or Polars data frame."""
    if hasattr(source, "columns"):
        name = "the data frame"
        rows = _frame_rows(source)
    else:
        name = "the rows"
        rows = list(source) if isinstance(source, Iterable) else [source]
    if rows and all(isinstance(row, Mapping) for row in rows):
        header = list({key: None for row in rows for key in row})
        rows = [header, *([row.get(key) for key in header] for row in rows)]
    if any(isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable) for row in rows):
        raise OlsimError("data must be a path, a list of lists, a list of dicts, or a data frame")
    return Table.of(name, enumerate((map(cell_text, row) for row in rows), 1))


def _frame_rows(frame: Any) -> list[Any]:
    if hasattr(frame, "iter_rows"):
        return [frame.columns, *frame.iter_rows()]
    unnamed = list(frame.columns) == list(range(len(frame.columns)))
    if any(frame.index.names):
        frame = frame.reset_index()
    header = ["" if re.fullmatch(r"Unnamed: \d+", str(name)) else name for name in frame.columns]
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return list(rows) if unnamed else [header, *rows]


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return _INVISIBLE.sub("", value)
    if isinstance(value, float | Real) and not isinstance(value, int):
        return "" if value != value else repr(float(value)).removesuffix(".0")
    return "" if value is None else str(getattr(value, "value", value))

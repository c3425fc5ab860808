"""Rows of text cells, from delimited text, a workbook, or objects in memory."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from numbers import Real
from typing import Any, NamedTuple

from olsim.ot.errors import OlsimError, TooLargeError, unknown

MAX_CELLS = 50_000_000

_DELIMITERS = "\t;,|"
_LINES_SAMPLED = 60
_QUOTED = r'"((?:[^"]|"")*+)"'
_QUOTED_CELL = re.compile(rf"(?<![^\s{_DELIMITERS}]){_QUOTED}(?![^\s{_DELIMITERS}])")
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
        rows, width = [], 0
        for number, raw in numbered:
            if any(cells := list(map(str.strip, raw))):
                while len(cells) > width and not cells[-1]:
                    cells.pop()
                width = max(width, len(cells))
                rows.append(Row(number, tuple(cells)))
                _require_room(name, len(rows) * width)
        for i, (number, short) in enumerate(rows):
            if len(short) < width:
                rows[i] = Row(number, short + ("",) * (width - len(short)))
        return cls(name, rows)

    def place(self, row: Row, column: int | None = None) -> str:
        place = f"{self.name}, row {row.number}"
        return place if column is None else f"{place}, column {column + 1}"


def _require_room(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(f"{name} has over {MAX_CELLS:,} cells, which is the limit")


def text_table(text: str, name: str) -> Table:
    lines = _INVISIBLE.sub("", text).split("\n")
    sample = _QUOTED_CELL.sub("", "\n".join(lines[:_LINES_SAMPLED])).split("\n")
    counts = {mark: sum(mark in line for line in sample) for mark in _DELIMITERS}
    # Names are full of commas and bars, so a rarer mark wins if it is on enough of the lines.
    delimiter = next(mark for mark in _DELIMITERS if 2 * counts[mark] >= max(counts.values()))
    try:
        return Table.of(name, _records(lines, delimiter))
    except csv.Error:
        return Table.of(name, enumerate((_split(line, delimiter) for line in lines), 1))


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    for cells in reader:
        yield reader.line_num, cells


def _split(line: str, delimiter: str) -> list[str]:
    """For text that is not CSV: a quote that does not wrap a cell is a letter, as in SAMPA."""
    cell = rf"(?: *{_QUOTED} *|([^{delimiter}]*))[{delimiter}]"
    return [
        quoted.replace('""', '"') or bare for quoted, bare in re.findall(cell, line + delimiter)
    ]


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))  # .xlsx and .ods; .xls


def workbook_tables(data: bytes, name: str, sheet: str | None) -> dict[str, Table]:
    """The named sheet, or else each visible one that has something in it."""
    tables = {}
    for title, rows in _sheets(data, name, sheet):
        numbered = enumerate((map(_text, row) for row in rows), 1)
        tables[title] = Table.of(f"{name}, sheet '{title}'", numbered)
    if not any(table.rows for table in tables.values()):
        raise OlsimError(f"{name}{f', sheet {sheet!r}' if sheet else ''} is empty")
    return {title: table for title, table in tables.items() if table.rows}


def _sheets(data: bytes, name: str, sheet: str | None) -> list[tuple[str, list[list[Any]]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise OlsimError(f"{name}: {unknown('sheet', sheet, book.sheet_names)}")
        visible = [
            about.name
            for about in book.sheets_metadata
            if (about.typ, about.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
        found: list[tuple[str, list[list[Any]]]] = []
        for title in visible if sheet is None else [sheet]:
            cells = book.get_sheet_by_name(title, load_merged_cells=False)
            _require_room(name, cells.total_height * cells.total_width)
            # Otherwise #REF! would come as a blank, which means no violations.
            found.append((title, cells.to_python(skip_empty_area=False, preserve_errors=True)))
    except BaseException as error:
        # A Rust panic, which some damage causes, has no class that can be imported.
        if isinstance(error, CalamineError | OSError) or type(error).__name__ == "PanicException":
            raise OlsimError(f"{name} cannot be read as a workbook ({error})") from error
        raise
    return found


def memory_table(source: Any) -> Table:
    """From a list of lists, a list of dicts, or a pandas or Polars data frame."""
    if hasattr(source, "columns"):
        name, rows = "the data frame", _frame_rows(source)
    else:
        name, rows = "the rows", list(source) if isinstance(source, Iterable) else [source]
    if rows and all(isinstance(row, Mapping) for row in rows):
        header = list({key: None for row in rows for key in row})
        rows = [header, *([row.get(key) for key in header] for row in rows)]
    if any(isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable) for row in rows):
        raise OlsimError("data must be a path, a list of lists, a list of dicts, or a data frame")
    return Table.of(name, enumerate((map(_text, row) for row in rows), 1))


def _frame_rows(frame: Any) -> list[Any]:
    if hasattr(frame, "iter_rows"):
        return [frame.columns, *frame.iter_rows()]
    unnamed = list(frame.columns) == list(range(len(frame.columns)))
    if any(frame.index.names):
        frame = frame.reset_index()
    header = ["" if re.fullmatch(r"Unnamed: \d+", str(name)) else name for name in frame.columns]
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return list(rows) if unnamed else [header, *rows]


def _text(value: Any) -> str:
    if isinstance(value, str):
        return _INVISIBLE.sub("", value)
    if isinstance(value, float | Real) and not isinstance(value, int):
        return "" if value != value else repr(float(value)).removesuffix(".0")
    return "" if value is None else str(getattr(value, "value", value))

"""A corpus: a list of tokens, or a table with a column of them and perhaps speakers and times."""

import csv
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from io import StringIO
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from olsim.formats.cells import COMMENT, amount
from olsim.formats.read import open_table
from olsim.formats.text import read_text
from olsim.ot.errors import OlsimError, TooLargeError

MAX_TOKENS = 10_000_000

HEADINGS = {
    "token": ("token", "form", "word", "utterance", "gloss"),
    "input": ("input", "underlying", "ur"),
    "output": ("output", "overt", "surface", "sr"),
    "speaker": ("speaker", "speaker_code", "participant", "talker", "who"),
    "time": ("time", "age", "target_child_age", "month", "day"),
}
"""For each kind of column, the headings that mark it, best first."""

_DELIMITERS = "\t,;|"
_ROWS_ABOVE_A_HEADER = 10
_COUNT_HEADINGS = ("count", "frequency", "freq")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_AGE = re.compile(r"(\d+);(\d*)(?:\.(\d*))?")
_PLAIN_NUMBER = re.compile(r"\d{1,15}(?:\.\d*)?")
_MONTHS_IN_A_YEAR = 12
_DAYS_IN_A_MONTH = 365.25 / _MONTHS_IN_A_YEAR

_Row = tuple[int, Sequence[str]]


@dataclass
class Tokens:
    """Each distinct token and speaker is spelled once, so a token takes a few bytes."""

    source: str
    lines: dict[str, int] = field(default_factory=dict)
    """The distinct tokens, each with the line on which it first stands."""
    tokens: "array[int]" = field(default_factory=lambda: array("i"))
    speakers: list[str] = field(default_factory=list)
    said_by: "array[int]" = field(default_factory=lambda: array("i"))
    """Empty if no column gives speakers."""
    times: "array[float]" = field(default_factory=lambda: array("d"))
    """Empty if no column gives times."""
    column: str | None = None
    """Whether the tokens are known to be an "input" or an "output"."""


class _Columns(NamedTuple):
    token: int
    output: int | None = None
    """If it is given, the token's column has inputs."""
    speaker: int | None = None
    time: int | None = None
    kind: str | None = None


def read_tokens(source: object, notes: list[str]) -> Tokens:
    """From a file, a list of tokens, rows or a data frame. What is assumed is added to `notes`."""
    if isinstance(source, list | tuple) and all(isinstance(token, str) for token in source):
        return _read("the stream", ((n, [token.strip()]) for n, token in enumerate(source, 1)))
    if not isinstance(source, str | PathLike) or Path(source).suffix.lower() in _WORKBOOKS:
        table = open_table(source, None, notes)
        return _read(table.name, iter(table.rows))
    try:
        with Path(source).open(encoding="utf-8-sig") as lines:
            return _read(str(source), _rows(lines))
    except (UnicodeDecodeError, OSError):
        # Only UTF-8 is read a line at a time. This reads the rest, or says what is wrong.
        return _read(str(source), _rows(StringIO(read_text(source))))


def heading_of(cell: str) -> str | None:
    """The kind of column that a cell would head."""
    name = _plain(cell)
    return next((kind for kind, names in HEADINGS.items() if name in names), None)


def _plain(cell: str) -> str:
    """A heading without its case, its plural, or a unit in brackets."""
    return re.sub(r"s?\s*(\(.*\))?$", "", cell.strip().casefold(), count=1)


def _rows(lines: Iterator[str]) -> Iterator[_Row]:
    """The header, if there is one, shows the delimiter. With none, each line is a token."""
    first = list(islice(lines, _ROWS_ABOVE_A_HEADER))
    lines = chain(first, lines)
    for line in first:
        for delimiter in _DELIMITERS:
            if _is_header(re.split(rf'"?[{delimiter}]\s*"?', line.strip().strip('"'))):
                return _cells(lines, delimiter)
    return ((number, [_unquoted(line.strip())]) for number, line in enumerate(lines, 1))


def _cells(lines: Iterable[str], delimiter: str) -> Iterator[_Row]:
    for number, line in enumerate(lines, 1):
        cells = line.split(delimiter)
        if '"' in line:
            try:
                (cells,) = csv.reader(
                    [line], delimiter=delimiter, skipinitialspace=True, strict=True
                )
            except csv.Error:  # then the quote is a letter, as SAMPA's mark of stress is
                cells = line.split(delimiter)
        yield number, [cell.strip() for cell in cells]


def _unquoted(token: str) -> str:
    return token[1:-1] if len(token) > 1 and token[0] == token[-1] == '"' else token


def _is_header(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and any(map(heading_of, cells))


def _read(name: str, rows: Iterator[_Row]) -> Tokens:
    rows = (row for row in rows if not (row[1] and COMMENT.match(row[1][0])))
    first = list(islice(rows, _ROWS_ABOVE_A_HEADER))
    headers = (place for place, (_, cells) in enumerate(first) if _is_header(cells))
    header = next(headers, None)
    if header is None:
        if any(len(cells) > 1 for _, cells in first):
            raise OlsimError(f"{name}: a table needs a column headed 'token'")
        return _collect(name, chain(first, rows), _Columns(0))
    found = _collect(name, chain(first[header + 1 :], rows), _columns(name, first[header]))
    counted = any(_plain(cell) in _COUNT_HEADINGS for cell in first[header][1])
    if counted and len(found.lines) == len(found.tokens):
        raise OlsimError(
            f"{name} has each form once, with a count, but a stream has a row for each token; "
            "give a list with counts as 'overt'"
        )
    return found


def _columns(name: str, header: _Row) -> _Columns:
    line, cells = header
    names = [_plain(cell) for cell in cells]

    def find(kind: str) -> int | None:
        return next((names.index(known) for known in HEADINGS[kind] if known in names), None)

    speaker = find("speaker")
    time = find("time")
    input = find("input")
    output = find("output")
    if input is not None and output is not None:
        return _Columns(input, output, speaker, time)
    for kind in ("output", "token", "input"):
        column = find(kind)
        if column is not None:
            return _Columns(column, None, speaker, time, None if kind == "token" else kind)
    others = [place for place, cell in enumerate(cells) if cell and not heading_of(cell)]
    if len(others) != 1:
        raise OlsimError(f"{name}, line {line}: head the column of tokens with 'token'")
    return _Columns(others[0], None, speaker, time)


def _collect(name: str, rows: Iterable[_Row], columns: _Columns) -> Tokens:
    found = Tokens(name, column=columns.kind)
    numbers: dict[str, int] = {}
    speakers: dict[str, int] = {}
    needed = 1 + max(column for column in columns[:-1] if isinstance(column, int))
    for line, cells in rows:
        if not any(cells):
            continue
        cells = [*cells, *[""] * (needed - len(cells))]
        token = cells[columns.token]
        if not token:
            raise OlsimError(f"{name}, line {line}: the row has no token")
        if columns.output is not None:
            token = f"{token} → {cells[columns.output]}"
        if token not in numbers:
            numbers[token] = len(numbers)
            found.lines[token] = line
        found.tokens.append(numbers[token])
        if columns.speaker is not None:
            speaker = normalize("NFC", cells[columns.speaker]) or "unknown"
            # MOT and mot are one speaker, under the spelling that comes first.
            number = speakers.setdefault(normalize("NFKC", speaker).casefold(), len(speakers))
            if number == len(found.speakers):
                found.speakers.append(speaker)
            found.said_by.append(number)
        if columns.time is not None:
            found.times.append(_time(cells[columns.time], name, line))
        if len(found.tokens) > MAX_TOKENS:
            raise TooLargeError(f"{name} has over {MAX_TOKENS:,} tokens, which is the limit")
    if not found.tokens:
        raise OlsimError(f"{name} has no tokens")
    return found


def _time(cell: str, name: str, line: int) -> float:
    """A number, or an age as years;months.days, which is given in months."""
    if ";" in cell and (age := _AGE.fullmatch(cell)):
        years, months, days = (int(part or 0) for part in age.groups())
        return years * _MONTHS_IN_A_YEAR + months + days / _DAYS_IN_A_MONTH
    try:
        time = float(cell) if _PLAIN_NUMBER.fullmatch(cell) else amount(cell, None)
    except ValueError as error:
        raise OlsimError(f"{name}, line {line}: {error}") from None
    if time is None:
        raise OlsimError(
            f"{name}, line {line}: '{cell}' is no time; give a number from 0 up, or an age "
            "such as 2;3.15"
        )
    return time

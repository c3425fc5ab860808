"""Reading tables of violations: OTSoft, OT-Help, maxent.ot, OTWorkplace and their relatives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from olsim.formats import cells
from olsim.formats.assemble import Entry, assemble, examples
from olsim.formats.header import Headed, role
from olsim.formats.layout import Layout, find_layout
from olsim.formats.margins import without_total
from olsim.formats.table import Row
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError


def read_tableaux(headed: Headed) -> Dataset:
    table = headed.table
    layout = find_layout(headed)
    con = headed.con(layout.constraints)
    reader = _Reader(headed, layout)
    groups = reader.read()
    if not reader.candidates:
        raise OlsimError(f"{table.place(headed.header)}: there are no candidates below this header")
    dataset = assemble(con, groups, reader.marks(), table.name)
    return replace(dataset, notes=(*dataset.notes, *reader.notes()))


class _Counts(dict[str, float]):
    """Each distinct cell is parsed once, which is what makes millions of them quick."""

    def __missing__(self, cell: str) -> float:
        self[cell] = cells.violations(cell)
        return self[cell]


class _Reader:
    """Walks down the rows, where a blank input or overt form means the one above."""

    def __init__(self, headed: Headed, layout: Layout) -> None:
        self.headed = headed
        self.layout = layout
        self.place = headed.table.place
        self.violations = _picker(layout.constraints)
        self.candidates: list[Row] = []
        self.skipped: list[Row] = []
        numeric = (layout.frequency, layout.input_frequency)
        self.decimal = cells.decimal_mark({_cell(row, c) for row in headed.body for c in numeric})

    def read(self) -> list[tuple[str, list[Entry]]]:
        groups: list[tuple[str, list[Entry]]] = []
        by_input: dict[str, list[Entry]] = {}
        for input, rows in self._blocks():
            key = normalize("NFC", input)
            earlier = by_input.get(key)
            entries = self._entries(rows)
            if not entries:
                self.skipped += rows
            elif earlier and 1 in (len(rows), len(earlier)):  # the input is repeated on each row
                earlier += entries
            else:
                groups.append((input, entries))
                by_input[key] = entries
        groups = [(input, _spelled_alike(entries)) for input, entries in groups]
        if self.layout.hidden is not None:
            groups = [(input, _once_per_form(entries)) for input, entries in groups]
        if self.layout.input_frequency is not None:
            groups = [(input, self._scaled(entries)) for input, entries in groups]
        return groups

    def _scaled(self, entries: list[Entry]) -> list[Entry]:
        """With their input's frequency divided among them, each by its share."""
        column = self.layout.input_frequency
        rows = [self.candidates[entry.row] for entry in entries]
        totals = {self._number(row, column): row for row in rows if _cell(row, column)}
        shares = sum(entry.frequency for entry in entries)
        if not shares:
            return entries
        if len(totals) != 1:
            row = [rows[0], *totals.values()][-1]
            raise OlsimError(
                f"{self.place(row, column)}: give the input one frequency, on its first row or on "
                "every row"
            )
        (total,) = totals
        return [entry._replace(frequency=total * entry.frequency / shares) for entry in entries]

    def _blocks(self) -> Iterator[tuple[str, list[Row]]]:
        """Each input that is written out, with the rows down to the next."""
        input = self._corner(self.headed.header) or ("input" if self.layout.input is None else "")
        rows: list[Row] = []
        for row in self._body():
            is_header = self.headed.repeats_header(row)
            given = self._corner(row) if is_header else _cell(row, self.layout.input)
            if given:
                yield cells.unguard(input), rows
                input = given
                rows = []
            if not input:
                raise OlsimError(f"{self.place(row)}: the first candidate has no input")
            if not is_header:
                rows.append(row)
        yield cells.unguard(input), rows

    def _body(self) -> list[Row]:
        rows = self.headed.body
        if rows and not rows[-1].cells[self.layout.candidate]:
            return without_total(rows)
        return rows

    def _corner(self, header: Row) -> str:
        """The input, where it is written in the header as in a printed tableau."""
        corner = header.cells[: self.layout.candidate + 1]
        return next((cell for cell in corner if cell and not role(cell)), "")

    def _entries(self, rows: list[Row]) -> list[Entry]:
        layout = self.layout
        entries = []
        form = ""
        heard = 0.0
        for row in rows:
            name, hand = cells.pointed(row.cells[layout.candidate])
            pointed_at = hand or bool(_cell(row, layout.hand))
            frequency = self._number(row, layout.frequency) or float(pointed_at)
            if layout.hidden is not None:
                if name:
                    form = name
                    heard = frequency
                name = cells.unguard(row.cells[layout.hidden])
                if not name and any(self.violations(row.cells)):
                    name = form
                overt = form
                frequency = frequency or heard
            else:
                overt = name
            if name and overt:
                entries.append(Entry(len(self.candidates), name, overt, frequency))
                self.candidates.append(row)
            elif any(self.violations(row.cells)) or (frequency and not overt):
                raise OlsimError(
                    f"{self.place(row, layout.candidate)}: the candidate has no name; "
                    "write ∅ for a null output"
                )
        return entries

    def _number(self, row: Row, column: int | None) -> float:
        try:
            return cells.frequency(_cell(row, column), self.decimal)
        except ValueError as error:
            raise OlsimError(f"{self.place(row, column)}: {error}") from error

    def marks(self) -> NDArray[np.float64]:
        counts = _Counts()
        columns = self.layout.constraints
        every = chain.from_iterable(self.violations(row.cells) for row in self.candidates)
        size = len(self.candidates) * len(columns)
        try:
            marks = np.fromiter(map(counts.__getitem__, every), np.float64, size)
        except ValueError as error:
            raise OlsimError(f"{self._first(lambda cell: cell not in counts)}: {error}") from error
        if marks.min() < 0 < marks.max():
            raise OlsimError(
                f"{self._first(lambda cell: counts[cell] < 0)}: a negative violation among "
                "positive ones; give them all one sign"
            )
        return marks.reshape(-1, len(columns))

    def _first(self, wrong: Callable[[str], bool]) -> str:
        return next(
            f"{self.place(row, column)} ({self.headed.header.cells[column]})"
            for row in self.candidates
            for column in self.layout.constraints
            if wrong(row.cells[column])
        )

    def notes(self) -> Iterator[str]:
        name = self.headed.table.name
        for column in self.layout.nameless:
            for row in self.candidates:
                cell = row.cells[column]
                if cells.is_count(cell) and cell != "0":
                    raise OlsimError(
                        f"{self.place(row, column)}: '{cell}' is in a column that "
                        f"row {self.headed.header.number} gives no constraint name"
                    )
            yield f"{name}: column {column + 1} has no heading and was ignored."
        if worked_out := [self.headed.header.cells[c] for c in self.layout.worked_out]:
            yield f"{name}: these columns are not read as constraints: {', '.join(worked_out)}."
        if self.skipped:
            numbers = examples(str(row.number) for row in self.skipped)
            yield f"{name}: rows with no candidate were ignored: {numbers}."


def _picker(columns: list[int]) -> Callable[[Sequence[str]], Sequence[str]]:
    start = columns[0]
    stop = columns[-1] + 1
    if stop - start == len(columns):
        return lambda row: row[start:stop]
    return lambda row: [row[column] for column in columns]


def _cell(row: Row, column: int | None) -> str:
    return "" if column is None else row.cells[column]


def _spelled_alike(entries: list[Entry]) -> list[Entry]:
    """A form that is typed with its accents composed and not keeps its first spelling."""
    if all(entry.overt.isascii() for entry in entries):
        return entries
    spellings: dict[str, str] = {}

    def first(form: str) -> str:
        return spellings.setdefault(normalize("NFC", form), form)

    return [Entry(row, first(name), first(overt), count) for row, name, overt, count in entries]


def _once_per_form(entries: list[Entry]) -> list[Entry]:
    """Beside a column of hidden structures, a frequency is the overt form's, however repeated."""
    heard: dict[str, float] = {}
    for entry in entries:
        heard[entry.overt] = max(entry.frequency, heard.get(entry.overt, 0))
    return [entry._replace(frequency=heard.pop(entry.overt, 0)) for entry in entries]

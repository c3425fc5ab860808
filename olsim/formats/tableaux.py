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
from olsim.formats.table import Row
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError


def read_tableaux(headed: Headed) -> Dataset:
    table, layout = headed.table, find_layout(headed)
    con, reader = headed.con(layout.constraints), _Reader(headed, layout)
    groups = reader.read()
    if not reader.candidates:
        raise OlsimError(f"{table.place(headed.header)}: there are no candidates below this header")
    dataset = assemble(con, groups, reader.marks(), table.name)
    return replace(dataset, notes=(*dataset.notes, *reader.notes()))


class _Counts(dict[str, int]):
    """Each distinct cell is parsed once, which is what makes millions of them quick."""

    def __missing__(self, cell: str) -> int:
        self[cell] = count = cells.violations(cell)
        return count


class _Reader:
    """Walks down the rows, where a blank input or overt form means the one above."""

    def __init__(self, headed: Headed, layout: Layout) -> None:
        self.headed, self.layout, self.place = headed, layout, headed.table.place
        self.violations = _picker(layout.constraints)
        self.candidates: list[Row] = []
        self.skipped: list[Row] = []
        self.decimal = cells.decimal_mark({_cell(row, layout.frequency) for row in headed.body})

    def read(self) -> list[tuple[str, list[Entry]]]:
        groups: list[tuple[str, list[Entry]]] = []
        by_input: dict[str, list[Entry]] = {}
        for input, rows in self._blocks():
            earlier = by_input.get(key := normalize("NFC", input))
            if not (entries := self._entries(rows)):
                self.skipped += rows
            elif earlier and 1 in (len(rows), len(earlier)):  # the input is repeated on each row
                earlier += entries
            else:
                groups.append((input, entries))
                by_input[key] = entries
        if self.layout.hidden is not None:
            return [(input, _once_per_form(entries)) for input, entries in groups]
        return groups

    def _blocks(self) -> Iterator[tuple[str, list[Row]]]:
        """Each input that is written out, with the rows down to the next."""
        input = self._corner(self.headed.header) or ("input" if self.layout.input is None else "")
        rows: list[Row] = []
        for row in self.headed.body:
            is_header = self.headed.repeats_header(row)
            if given := self._corner(row) if is_header else _cell(row, self.layout.input):
                yield cells.unguard(input), rows
                input, rows = given, []
            if not input:
                raise OlsimError(f"{self.place(row)}: the first candidate has no input")
            if not is_header:
                rows.append(row)
        yield cells.unguard(input), rows

    def _corner(self, header: Row) -> str:
        """The input, where it is written in the header as in a printed tableau."""
        corner = header.cells[: self.layout.candidate + 1]
        return next((cell for cell in corner if cell and not role(cell)), "")

    def _entries(self, rows: list[Row]) -> list[Entry]:
        layout, entries, form, heard = self.layout, [], "", 0.0
        for row in rows:
            name, hand = cells.pointed(row.cells[layout.candidate])
            frequency = self._frequency(row) or float(hand or bool(_cell(row, layout.hand)))
            if layout.hidden is not None:
                if name:
                    form, heard = name, frequency
                name = cells.unguard(row.cells[layout.hidden])
                if not name and any(self.violations(row.cells)):
                    name = form
                overt, frequency = form, frequency or heard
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

    def _frequency(self, row: Row) -> float:
        if not (cell := _cell(row, self.layout.frequency)):
            return 0.0
        try:
            return cells.frequency(cell, self.decimal)
        except ValueError as error:
            raise OlsimError(f"{self.place(row, self.layout.frequency)}: {error}") from error

    def marks(self) -> NDArray[np.int32]:
        counts, columns = _Counts(), self.layout.constraints
        every = chain.from_iterable(self.violations(row.cells) for row in self.candidates)
        size = len(self.candidates) * len(columns)
        try:
            marks = np.fromiter(map(counts.__getitem__, every), np.int32, size)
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
                if cells.is_count(cell := row.cells[column]) and cell != "0":
                    raise OlsimError(
                        f"{self.place(row, column)}: '{cell}' is in a column that "
                        f"row {self.headed.header.number} gives no constraint name"
                    )
            yield f"{name}: column {column + 1} has no heading and was ignored."
        if self.skipped:
            numbers = examples(str(row.number) for row in self.skipped)
            yield f"{name}: rows with no candidate were ignored: {numbers}."


def _picker(columns: list[int]) -> Callable[[Sequence[str]], Sequence[str]]:
    start, stop = columns[0], columns[-1] + 1
    if stop - start == len(columns):
        return lambda row: row[start:stop]
    return lambda row: [row[column] for column in columns]


def _cell(row: Row, column: int | None) -> str:
    return "" if column is None else row.cells[column]


def _once_per_form(entries: list[Entry]) -> list[Entry]:
    """Beside a column of hidden structures, a frequency is the overt form's, however repeated."""
    heard: dict[str, float] = {}
    for entry in entries:
        heard[entry.overt] = max(entry.frequency, heard.get(entry.overt, 0))
    return [entry._replace(frequency=heard.pop(entry.overt, 0)) for entry in entries]

"""Many events of one kind as columns of numbers, which is how the inner loop hands them over."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.learners.events.base import Event
from olsim.ot.hierarchy import by_value

Integers = NDArray[np.signedinteger[Any]]


class Coded(NamedTuple):
    """A column with few distinct values: row `i` holds `values[codes[i]]`."""

    values: Sequence[Any]
    codes: Integers


Column = Coded | NDArray[np.float64] | NDArray[np.int16]
"""A matrix has a column for each constraint: floats are its values, and integers its strata,
counted from 0 at the top."""


class EventColumns(NamedTuple):
    """Row `i` is event number `seq[i]` of the reaction `reaction[i]`. Reactions ascend."""

    kind: type[Event]
    reaction: Integers
    seq: Integers
    fields: dict[str, Column]

    def event(self, row: int) -> Event:
        return self.kind(**{name: _cell(column, row) for name, column in self.fields.items()})


class Reactions(Mapping[int, tuple[Event, ...]]):
    """The events of each reaction. Those in `columns` become objects only if they are asked for."""

    def __init__(self, plain: dict[int, tuple[Event, ...]], columns: list[EventColumns]) -> None:
        self.plain = plain
        self.columns = columns

    def __getitem__(self, reaction: int) -> tuple[Event, ...]:
        if reaction in self.plain:
            return self.plain[reaction]
        return tuple(columns.event(row) for _, columns, row in self._places[reaction])

    def __iter__(self) -> Iterator[int]:
        yield from self.plain
        yield from self._places

    def __len__(self) -> int:
        return len(self.plain) + len(self._places)

    @cached_property
    def _places(self) -> dict[int, list[tuple[int, EventColumns, int]]]:
        places: dict[int, list[tuple[int, EventColumns, int]]] = {}
        for columns in self.columns:
            rows = zip(columns.reaction.tolist(), columns.seq.tolist(), strict=True)
            for row, (reaction, seq) in enumerate(rows):
                places.setdefault(reaction, []).append((seq, columns, row))
        for events in places.values():
            events.sort(key=lambda place: place[0])
        return places


def _cell(column: Column, row: int) -> Any:
    if isinstance(column, Coded):
        return column.values[column.codes[row]]
    if column.dtype == np.float64:
        return tuple(column[row].tolist())
    return by_value((-column[row]).tolist())

"""The events of steps taken in the inner loop, kept as the numbers that it wrote down."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.learners.error_driven import Error
from olsim.learners.events import Event
from olsim.learners.events.ranking import Erred, Parsed, Revised
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.loop.arrays import CANDIDATES, NONE, Forms, error_of
from olsim.learners.loop.hearing import QUIET, REVISED, UNPARSED, UPDATED, Record
from olsim.ot.data import Datum
from olsim.ot.hierarchy import by_value
from olsim.ot.values import Floats
from olsim.sim.run.automaton import Ids
from olsim.sim.run.chunk import Integers
from olsim.sim.run.columns import Coded, Column, EventColumns, Levels, columns_of

_Numbering = Callable[[Integers], Ids]


class _Rows(NamedTuple):
    """A row for each reaction."""

    reaction: Integers
    result: Integers
    form: Integers
    parse: Integers
    loser: Integers
    grammar: Integers
    """The row of the values and levels that the reaction leaves. The row before has the old."""


class Transcript:
    """Each error is a reaction of its own. Quiet steps share one for each parse that they log."""

    def __init__(self, data: Sequence[Datum], forms: Forms) -> None:
        self._data = data
        self._forms = forms
        self._rows: list[_Rows] = []
        self._values: list[Floats] = []
        self._levels: list[NDArray[np.int16]] = []
        self._grammars = 0
        self._quiet = np.full(forms.marks.shape[1] + 1, NONE, np.int32)
        """The reaction that logs each candidate as the parse, and lastly the one that logs none."""

    def add(self, heard: Integers, record: Record, number: _Numbering) -> Ids:
        """The reaction of each step. `number` makes new ones, given their results."""
        quiet = record.results == QUIET
        logged = np.where(self._forms.hidden.take(heard), record.parses, NONE)
        unmet = np.flatnonzero(quiet & (self._quiet.take(logged) == NONE))
        parses, firsts = np.unique(logged.take(unmet), return_index=True)
        self._quiet[parses] = self._keep(heard, record, unmet[firsts], number)

        reactions: Ids = self._quiet.take(logged)
        errors = np.flatnonzero(~quiet)
        reactions.put(errors, self._keep(heard, record, errors, number))
        self._values.append(record.values.copy())
        self._levels.append(record.levels.copy())
        self._grammars += len(record.levels)
        return reactions

    def of(self, reactions: Integers, plain: Sequence[tuple[Event, ...]]) -> "Reactions":
        """The events of some distinct reactions. Those not made in the loop are in `plain`."""
        if not self._rows:
            return Reactions({reaction: plain[reaction] for reaction in reactions.tolist()}, [])
        rows = _Rows(*map(np.concatenate, zip(*self._rows, strict=True)))
        others = np.setdiff1d(reactions, rows.reaction, assume_unique=True).tolist()
        used = np.isin(rows.reaction, reactions)
        columns = list(self._columns(_select(rows, used)))
        return Reactions({reaction: plain[reaction] for reaction in others}, columns)

    def _keep(self, heard: Integers, record: Record, steps: Integers, number: _Numbering) -> Ids:
        results = record.results.take(steps)
        reactions = number(results)
        facts = (column.take(steps) for column in (heard, record.parses, record.losers))
        grammars = record.grammars.take(steps) + self._grammars
        self._rows.append(_Rows(reactions, results, *facts, grammars))  # type: ignore[call-arg]
        return reactions

    def _columns(self, rows: _Rows) -> Iterator[EventColumns]:
        """The events of a step come in the order Parsed, Erred, Adjusted, Revised."""
        parsed = self._forms.hidden[rows.form] & (rows.result != UNPARSED)
        yield self._parsed(_select(rows, parsed))

        erred = rows.result != QUIET
        rows = _select(rows, erred)
        seq = parsed[erred].astype(np.int32)
        errors, which = self._errors(rows)
        fields: dict[str, Column] = {
            name: Coded(which, [getattr(error.event, name) for error in errors])
            for name in Erred.__struct_fields__
        }
        yield EventColumns(Erred, rows.reaction, seq, fields)

        values = np.concatenate(self._values)
        if len(values):
            seq = seq + 1
            moved = rows.result >= UPDATED
            fields = {"values": values[rows.grammar[moved]]}
            yield EventColumns(Adjusted, rows.reaction[moved], seq[moved], fields)

        revised = rows.result == REVISED
        levels = Levels(np.concatenate(self._levels))
        fields = {
            "before": Coded(rows.grammar[revised] - 1, levels),
            "after": Coded(rows.grammar[revised], levels),
            "cause": Coded(which[revised], [error.pair for error in errors]),
        }
        yield EventColumns(Revised, rows.reaction[revised], seq[revised] + 1, fields)

    def _parsed(self, rows: _Rows) -> EventColumns:
        parses, firsts, which = np.unique(rows.parse, return_index=True, return_inverse=True)
        forms = rows.form[firsts]
        within = parses - self._forms.spans[forms, CANDIDATES, 0]
        names = [
            self._data[form].mappings[0].tableau.candidates[parse]
            for form, parse in zip(forms.tolist(), within.tolist(), strict=True)
        ]
        seq = np.zeros(len(which), np.int32)
        return EventColumns(Parsed, rows.reaction, seq, {"parse": Coded(which, names)})

    def _errors(self, rows: _Rows) -> tuple[list[Error], Integers]:
        """The distinct errors, and which of them each row has."""
        pairs = rows.parse.astype(np.int64) * self._forms.marks.shape[1] + rows.loser
        _, firsts, which = np.unique(pairs, return_index=True, return_inverse=True)
        rows = _select(rows, firsts)
        first = self._forms.spans[rows.form, CANDIDATES, 0]
        distinct = np.column_stack([rows.form, rows.parse - first, rows.loser - first]).tolist()
        return [error_of(self._data[form].readings, *pair) for form, *pair in distinct], which


class Reactions(Mapping[int, tuple[Event, ...]]):
    """The events of each reaction. Those in columns become objects only if they are asked for."""

    def __init__(self, plain: dict[int, tuple[Event, ...]], columns: list[EventColumns]) -> None:
        self._plain = plain
        self._columns = [some for some in columns if len(some.reaction)]

    def columns(self) -> list[EventColumns]:
        return [*columns_of(self._plain), *self._columns]

    def __getitem__(self, reaction: int) -> tuple[Event, ...]:
        return self._events.get(reaction, ())

    def __iter__(self) -> Iterator[int]:
        return iter(self._events)

    def __len__(self) -> int:
        return len(self._events)

    @cached_property
    def _events(self) -> dict[int, tuple[Event, ...]]:
        events: dict[int, tuple[Event, ...]] = defaultdict(tuple, self._plain)
        for kind, reactions, _, fields in self._columns:  # in the order of a step's events
            made = map(kind, *map(_cells, fields.values()))
            for reaction, event in zip(reactions.tolist(), made, strict=True):
                events[reaction] += (event,)
        return dict(events)


def _select(rows: _Rows, which: NDArray[Any]) -> _Rows:
    return _Rows(*(column[which] for column in rows))


def _cells(column: Column) -> list[Any]:
    if not isinstance(column, Coded):
        return list(map(tuple, column.tolist()))
    codes, values = column
    if isinstance(values, Levels):
        return list(map(by_value, (-values.matrix[codes]).tolist()))
    return [values[code] for code in codes.tolist()]

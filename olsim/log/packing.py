"""From a chunk of runs to rows for the log's tables. Workers do this, to spare the one writer."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from olsim.learners.events import EVENTS
from olsim.learners.events.ranking import Revised
from olsim.learners.events.shapes import fields, shape_of
from olsim.log.codec import codec
from olsim.log.numbers import Rankings, bit_strings, levels_of
from olsim.log.schema import NUMBERED, table_of
from olsim.ot.bits import unpack
from olsim.ot.con import Con
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import Hierarchy
from olsim.sim.run.chunk import NOTHING, Chunk, Saying
from olsim.sim.run.columns import Coded, Column, EventColumns, Levels, coded, columns_of
from olsim.sim.run.score import Score

_DTYPES: dict[Any, type] = {int: np.int64, float: np.float64, bool: np.bool_, str: object}


@dataclass
class Rows:
    """Rows for one table, as arrays, and the SQL that makes each of its columns from them."""

    table: str
    """Or, for a plug-in's event, its shape: only the writer knows which table has that."""
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    """A matrix stands for a column of lists."""
    select: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, table: str, columns: Mapping[str, Any]) -> "Rows":
        """From columns that need no SQL. Those that are None are left out."""
        arrays = {name: column for name, column in columns.items() if column is not None}
        return cls(table, arrays, {name: f'"{name}"' for name in arrays})

    def __len__(self) -> int:
        return len(next(iter(self.arrays.values())))

    def add(self, array: NDArray[Any]) -> str:
        """Take an array, and give its name in SQL."""
        name = f"array_{len(self.arrays)}"
        self.arrays[name] = array
        return name


class Parcel(NamedTuple):
    """A packed chunk. Its arrays `run_id`, `reaction` and `score` count from 0."""

    condition: int
    """Its position in the plan."""
    start: int
    """Which of the condition's runs is the parcel's first."""
    finished: int
    """The runs that are whole with this parcel."""
    numbers: int
    """More than any number of a reaction or a score in it."""
    tables: list[Rows]
    data: dict[int, dict[str, Any]]
    """The rows of data that the log may not have, by the numbers that its steps give them."""


def pack(condition: int, start: int, chunk: Chunk, con: Con) -> Parcel:
    tables = [_of_runs("log_probes", chunk.probes._asdict())]
    if chunk.scores:
        tables.append(_scores(chunk.scores, con))
    numbers = len(chunk.scores)
    finished = 0
    if chunk.summaries is not None:
        finished = len(chunk.summaries.outcome)
        tables.append(
            _of_runs("log_runs", chunk.summaries._asdict() | {"run": np.arange(finished)})
        )
    if chunk.steps is not None:
        numbers = max(numbers, int(chunk.steps.reaction.max(initial=0)) + 1)
        tables.append(_of_runs("log_steps", chunk.steps._asdict()))
        tables.append(Rows.of("log_turns", chunk.turns._asdict()))
        tables += [
            _events(events, con) for events in columns_of(chunk.reactions) if len(events.seq)
        ]
    tables += _of_speakers(chunk)
    data = {number: datum_row(datum) for number, datum in chunk.data.items()}
    return Parcel(condition, start, finished, numbers, [rows for rows in tables if len(rows)], data)


def datum_row(datum: Datum) -> dict[str, Any]:
    return {
        "form": datum.label,
        "input": None if datum.word else datum.input,
        "output": datum.output,
    }


def _of_speakers(chunk: Chunk) -> Iterator[Rows]:
    if chunk.steps is not None and chunk.said_by is not None:
        columns = {"run": chunk.steps.run, "step": chunk.steps.step, "speaker": chunk.said_by}
        heard = chunk.said_by != NOTHING
        yield _of_runs("log_said_by", {name: column[heard] for name, column in columns.items()})
    if chunk.teachers is not None:
        yield _of_runs("log_teachers", chunk.teachers._asdict())
    if chunk.sayings:
        by_field = zip(fields(Saying).items(), zip(*chunk.sayings, strict=True), strict=True)
        arrays: dict[str, Any] = {
            name: np.array(values, _DTYPES[hint]) for (name, hint), values in by_field
        }
        yield Rows.of("log_sayings", arrays)


def _of_runs(table: str, columns: dict[str, Any]) -> Rows:
    return Rows.of(table, {"run_id": columns.pop("run"), **columns})


def _scores(scores: Sequence[Score], con: Con) -> Rows:
    rows = Rows.of("log_scores", {"score": np.arange(len(scores))})
    for name, hint in fields(Score).items():
        column = coded([getattr(score, name) for score in scores])
        rows.select[name] = _field(rows, hint, column, con)
    return rows


def _events(events: EventColumns, con: Con) -> Rows:
    kind = events.kind
    table = table_of(kind) if kind in EVENTS else shape_of(kind)
    rows = Rows.of(table, {"reaction": events.reaction, "seq": events.seq})
    hints = fields(kind)
    if kind in NUMBERED:
        _add_hierarchies(rows, events, con)
    for name in [name for name in hints if name not in rows.select]:
        column = events.fields[name]
        try:
            if kind in NUMBERED and hints[name] is Erc:
                rows.select[name] = _erc(rows, column, con)
            else:
                rows.select[name] = _field(rows, hints[name], column, con)
        except (
            TypeError,
            ValueError,
            AttributeError,
            OverflowError,
            msgspec.MsgspecError,
        ) as error:
            raise OlsimError(f"a value of {kind.__name__}.{name} is not of its type") from error
    return rows


def _field(rows: Rows, hint: Any, column: Column, con: Con) -> str:
    if not isinstance(column, Coded):
        return rows.add(column)
    codes, values = _used(column)
    if hint is str:
        return rows.add(np.array(list(map(str, values)), object)[codes])
    if hint in _DTYPES:
        return rows.add(np.array(values, _DTYPES[hint])[codes])
    if hint == tuple[float, ...] and set(map(len, values)) == {len(con)}:
        return rows.add(np.array(values, np.float64)[codes])
    stored = codec(con).column(hint)
    texts = [_JSON.encode(stored.encode(value)).decode() for value in values]
    array = rows.add(np.array(texts, object)[codes])
    return f"from_json_strict({array}, '{json.dumps(stored.sql)}')"


def _erc(rows: Rows, column: Column, con: Con) -> str:
    assert isinstance(column, Coded)
    codes, ercs = _used(column)
    w, l = (bit_strings(unpack(side, len(con)))[codes] for side in zip(*ercs, strict=True))
    return f"{{w: {rows.add(w)}::BIT, l: {rows.add(l)}::BIT}}"


def _add_hierarchies(rows: Rows, events: EventColumns, con: Con) -> None:
    """All of an event's together, since one revision's `after` is the next one's `before`."""
    names = [name for name, hint in fields(events.kind).items() if hint == Hierarchy]
    if not names:
        return
    levels, codes = _shared_levels([events.fields[name] for name in names], len(con))
    ranked = Rankings(levels, con.faithfulness)
    for name, which in zip(names, codes, strict=True):
        parts = (ranked.rankings, ranked.r_measures, ranked.s_measures)
        ranking, r, s = (rows.add(part[which]) for part in parts)
        rows.select[name] = f"{{ranking: {ranking}, r_measure: {r}, s_measure: {s}}}"
    if events.kind is Revised:
        rows.select["demoted"] = f"{rows.add(bit_strings(ranked.demoted(*codes)))}::BIT"


def _shared_levels(columns: list[Any], width: int) -> tuple[NDArray[np.int16], list[NDArray[Any]]]:
    """The distinct hierarchies of some columns, and which of them each row of each column has."""
    if isinstance(columns[0].values, Levels):
        used, codes = _renumbered(np.stack([column.codes for column in columns]))
        return columns[0].values.matrix[used], list(codes)
    numbers: dict[Hierarchy, int] = {}
    shared = []
    for codes, values in map(_used, columns):
        shared.append(
            np.array([numbers.setdefault(value, len(numbers)) for value in values])[codes]
        )
    return levels_of(list(numbers), width), shared


def _used(column: Coded) -> tuple[NDArray[Any], list[Any]]:
    assert not isinstance(column.values, Levels)
    used, codes = _renumbered(column.codes)
    return codes, list(map(column.values.__getitem__, used.tolist()))


def _renumbered(codes: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The codes that occur, and the place of each code among those."""
    occurs = np.bincount(codes.ravel()) > 0
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[codes]


def _plain_number(value: Any) -> Any:
    """For NumPy's scalars."""
    return value.item()


_JSON = msgspec.json.Encoder(enc_hook=_plain_number)

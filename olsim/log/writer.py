"""Appending an experiment to a log, in short turns between which other commands can use it.

An experiment takes all its run numbers in its first turn. Each later turn is one transaction. A
long run's steps arrive over several, and it counts only once its row is in `log_runs`.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from olsim import diagnostics
from olsim.formats.files import StrPath
from olsim.log.connection import PATIENCE, RETRY, open_log
from olsim.log.inserting import insert_packed
from olsim.log.own_events import own_events
from olsim.log.packing import Parcel, Rows
from olsim.log.schema import RUN_SHIFT, TABLES
from olsim.log.sql import Connection, insert_rows, records, transaction, value
from olsim.ot.errors import OlsimError
from olsim.sim.run.chunk import NOTHING

Row = Mapping[str, Any]

_SHORTEST_WAIT = 2.0
_LONGEST_WAIT = 5.0
"""The seconds between turns grow from the one to the other, as turns cost less if they are few."""
_WAIT_SHARE = 0.25
"""Of the time so far."""
_PAUSE = 6 * RETRY
"""However fast results come, a command that is waiting gets this long to slip in."""
_MOST_BYTES = 32_000_000
"""Of results that wait for a turn."""


class Description(NamedTuple):
    """The rows that say what a new experiment is, less the numbers that the log gives them."""

    experiment: Row
    conditions: Sequence[Row]
    data: Sequence[Sequence[Row]]
    """For each condition."""


class Writer:
    def __init__(self, path: StrPath, experiment: Description | int, sitting: Row) -> None:
        """For a new experiment, or one to be resumed. `sitting` says who is writing."""
        self.path = path
        self.experiment_id = 0
        """Known, with the `conditions`, after the first turn."""
        self.conditions: list[dict[str, Any]] = []
        self._experiment = experiment
        self._sitting = sitting
        self._data: dict[int, dict[str, int]] = {}
        """For the conditions whose data grow, the number of each form."""
        self._waiting: list[Parcel] = []
        self._contexts: list[dict[str, Any]] = []
        """For diagnostics: where each of those came from."""
        self._bytes = 0
        self._next_numbers: dict[tuple[int, int], int] = {}
        """For each piece that has more parcels to come."""
        self._began = self._last_turn = time.monotonic()

    def add(self, parcels: Sequence[Parcel]) -> None:
        """They will be logged together."""
        self._waiting += parcels
        for parcel in parcels:
            self._contexts.append(diagnostics.current_context() or {})
            self._bytes += sum(a.nbytes for rows in parcel.tables for a in rows.arrays.values())
        now = time.monotonic()
        wait = min(max((now - self._began) * _WAIT_SHARE, _SHORTEST_WAIT), _LONGEST_WAIT)
        pause_left = self._last_turn + _PAUSE - now
        # The pause is better spent learning than sleeping, for as long as memory allows.
        room = _MOST_BYTES if pause_left <= 0 else 2 * _MOST_BYTES
        if self._bytes > room or now - self._last_turn > wait:
            time.sleep(max(0.0, pause_left))
            self.flush()

    def flush(self, *, insist: bool = True) -> None:
        if self._waiting:
            with self.turn(insist=insist):
                pass

    @contextmanager
    def turn(self, *, insist: bool = True) -> Iterator[Connection]:
        """Log all that is waiting, and keep the log open for the caller to read."""
        at_stake = bool(self.experiment_id) or time.monotonic() - self._began > PATIENCE
        with open_log(self.path, write=True, insist=insist and at_stake) as log:
            parcels = self._waiting
            contexts = self._contexts
            self._waiting = []
            self._contexts = []
            self._bytes = 0
            with transaction(log):
                if self.experiment_id:
                    self._require_ours(log)
                else:
                    self._sit_down(log)
                self._admit_data(log, parcels)
                insert_packed(log, [rows for parcel in parcels for rows in self._numbered(parcel)])
            for parcel, context in zip(parcels, contexts, strict=True):
                condition = {"condition": self.conditions[parcel.condition]["condition_id"]}
                diagnostics.trace("batch logged", runs=parcel.finished, **context | condition)
            yield log
        self._last_turn = time.monotonic()

    def _sit_down(self, log: Connection) -> None:
        """Become the experiment's one writer."""
        if isinstance(self._experiment, Description):
            number = _register(log, self._experiment)
        else:
            number = self._experiment
            _clear_unfinished_runs(log, number)
        sitting = {**self._sitting, "experiment_id": number, "sitting": _next_sitting(log, number)}
        insert_rows(log, "log_sittings", TABLES["log_sittings"], [sitting])
        self.conditions = records(
            log,
            """SELECT condition_id, first_run_id, coalesce(turns, 0) AS turns FROM log_conditions
            LEFT JOIN (SELECT condition_id, max(step) AS turns FROM log_turns
                       WHERE condition_id IN (SELECT condition_id FROM log_conditions
                                              WHERE experiment_id = $1)
                       GROUP BY ALL) USING (condition_id)
            WHERE experiment_id = $1 ORDER BY condition_id""",
            number,
        )
        self.experiment_id = number

    def _require_ours(self, log: Connection) -> None:
        sql = "SELECT arg_max(token, sitting) FROM log_sittings WHERE experiment_id = ?"
        if value(log, sql, self.experiment_id) != self._sitting["token"]:
            raise OlsimError(
                f"stopped, because another command has resumed experiment {self.experiment_id}, "
                f"or the log {self.path} has been replaced"
            )

    def _admit_data(self, log: Connection, parcels: Sequence[Parcel]) -> None:
        """Give a number to each form that a condition's runs hear for the first time."""
        wanted = [(self.conditions[p.condition]["condition_id"], p) for p in parcels if p.data]
        if unread := [number for number, _ in wanted if number not in self._data]:
            sql = """SELECT condition_id, list(form ORDER BY datum) FROM log_data
                WHERE condition_id IN (SELECT unnest(?)) GROUP BY ALL"""
            for number, forms in log.execute(sql, [unread]).fetchall():
                self._data[number] = {form: datum for datum, form in enumerate(forms)}
        new = []
        for number, parcel in wanted:
            known = self._data[number]
            for row in parcel.data.values():
                if row["form"] not in known:
                    new.append({"condition_id": number, "datum": len(known), **row})
                    known[row["form"]] = len(known)
        if new:
            insert_rows(log, "log_data", TABLES["log_data"], new)

    def _numbered(self, parcel: Parcel) -> Iterator[Rows]:
        """A parcel's rows, with its own numbers turned into the log's."""
        condition = self.conditions[parcel.condition]
        first_run = condition["first_run_id"] + parcel.start
        piece = parcel.condition, parcel.start
        first_number = self._next_numbers.pop(piece, first_run << RUN_SHIFT)
        if not parcel.finished:
            self._next_numbers[piece] = first_number + parcel.numbers
        offsets = {"run_id": first_run, "reaction": first_number, "score": first_number}
        for rows in parcel.tables:
            arrays = dict(rows.arrays)
            for name in offsets.keys() & arrays.keys():
                arrays[name] = np.add(arrays[name], offsets[name], dtype=np.int64)
            if rows.table == "log_steps" and parcel.data:
                known = self._data[condition["condition_id"]]
                # The last place serves NOTHING, which is -1.
                numbers = np.append(np.arange(max(parcel.data) + 1), NOTHING).astype(np.int32)
                numbers[list(parcel.data)] = [known[row["form"]] for row in parcel.data.values()]
                arrays["datum"] = numbers.take(arrays["datum"])
            if rows.table == "log_turns":  # runs share these, so add only those that are new
                new = arrays["step"] > condition["turns"]
                condition["turns"] = max(condition["turns"], int(arrays["step"].max()))
                arrays = {name: array[new] for name, array in arrays.items()}
            numbered = Rows(rows.table, arrays, dict(rows.select))
            if "condition_id" in TABLES.get(rows.table, ()):
                ids = np.full(len(numbered), condition["condition_id"], np.int32)
                numbered.select["condition_id"] = numbered.add(ids)
            if len(numbered):
                yield numbered


def _register(log: Connection, description: Description) -> int:
    ((experiment_id, condition_id, run_id),) = log.execute(
        """SELECT coalesce(max(experiment_id), 0) + 1, coalesce(max(condition_id), 0) + 1,
            coalesce(max(first_run_id + planned_runs), 1) FROM log_conditions"""
    ).fetchall()
    key = {"experiment_id": experiment_id}
    tables: dict[str, list[Row]] = {
        "log_experiments": [{**description.experiment, **key}],
        "log_conditions": [],
        "log_data": [],
    }
    for condition, data in zip(description.conditions, description.data, strict=True):
        numbers = {"condition_id": condition_id, "first_run_id": run_id}
        tables["log_conditions"].append({**condition, **key, **numbers})
        tables["log_data"] += [{**datum, "condition_id": condition_id} for datum in data]
        condition_id += 1
        run_id += condition["planned_runs"]
    for table, rows in tables.items():
        insert_rows(log, table, TABLES[table], rows)
    return int(experiment_id)


def _next_sitting(log: Connection, experiment_id: int) -> int:
    sql = "SELECT count(*) + 1 FROM log_sittings WHERE experiment_id = ?"
    return int(value(log, sql, experiment_id))


def _clear_unfinished_runs(log: Connection, experiment_id: int) -> None:
    """Delete the first steps of runs that were cut short, which no view has ever shown."""
    ((first, end),) = log.execute(
        """SELECT min(first_run_id), max(first_run_id + planned_runs) FROM log_conditions
        WHERE experiment_id = ?""",
        [experiment_id],
    ).fetchall()
    shifts = {"run_id": 0, "reaction": RUN_SHIFT, "score": RUN_SHIFT}
    tables = {**TABLES, **dict.fromkeys(own_events(log), ("reaction",))}
    for table, columns in tables.items():
        key = next((key for key in shifts if key in columns), None)
        if key is not None and table != "log_runs":
            shift = shifts[key]
            log.execute(
                f"""DELETE FROM {table} WHERE {key} >= {first << shift} AND {key} < {end << shift}
                AND {key} >> {shift} NOT IN (SELECT run_id FROM log_runs)"""
            )

"""Appending an experiment to a log: its plan first, then a transaction for each batch of runs."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, groupby
from typing import Any

import numpy as np

from olsim import __version__
from olsim.learners.events.shapes import shape_of
from olsim.log.connection import Connection, transaction
from olsim.log.layout import refresh_own_views
from olsim.log.own_events import admit, own_events
from olsim.log.packing import Columns, Packer, Rows, as_objects
from olsim.log.schema import TABLES, event_columns
from olsim.log.sql import insert_json
from olsim.scenario.condition import Condition
from olsim.sim.sweep.batches import Piece
from olsim.sim.sweep.plan import Cell, Plan, is_exhaustive

_BYTES_AT_ONCE = 4_000_000


class Writer:
    def __init__(self, connection: Connection, plan: Plan, *, resume: bool) -> None:
        """With `resume`, carry on the latest experiment that has the same plan, if there is one."""
        self.connection, self.plan = connection, plan
        same = """SELECT experiment_id, min(condition_id), min(first_run_id)
            FROM log_conditions JOIN log_experiments USING (experiment_id)
            WHERE fingerprint = ? GROUP BY ALL ORDER BY experiment_id DESC"""
        new = """SELECT coalesce(max(experiment_id), 0) + 1, coalesce(max(condition_id), 0) + 1,
            coalesce(max(first_run_id + planned_runs), 1) FROM log_conditions"""
        found = connection.execute(same, [plan.fingerprint]).fetchall() if resume else []
        self.resumed = bool(found)
        self.experiment_id, condition_id, run_id = (found or connection.execute(new).fetchall())[0]
        counts = [cell.size for cell in plan.cells[:-1]]
        self.packer = Packer(condition_id, tuple(accumulate(counts, initial=run_id)))
        turns = "SELECT condition_id, max(step) FROM log_turns GROUP BY ALL"
        self._turns: dict[int, int] = dict(connection.execute(turns).fetchall() if found else ())
        if not found:
            self._describe()

    def missing(self) -> Iterator[Piece]:
        """The planned runs that the log does not have."""
        done = defaultdict(list)
        stretches = """SELECT condition_id, min(run_id), max(run_id) + 1 FROM (
                SELECT condition_id, run_id, run_id - row_number() OVER (ORDER BY run_id) AS stretch
                FROM log_runs WHERE run_id BETWEEN $1 AND $1 + $2 - 1
            ) GROUP BY condition_id, stretch ORDER BY 2"""
        if self.resumed:
            span = self.packer.first_run_ids[0], self.plan.runs
            for condition_id, *stretch in self.connection.execute(stretches, span).fetchall():
                done[condition_id - self.packer.first_condition_id].append(stretch)
        for cell, first in enumerate(self.packer.first_run_ids):
            start, end = first, first + self.plan.cells[cell].size
            for stop, after in [*done[cell], (end, end)]:
                if start < stop:
                    yield Piece(cell, start - first, stop - start)
                start = after

    def append(self, batch: list[Rows]) -> None:
        for rows in batch:
            if turns := rows.columns.get("log_turns"):
                # Runs share their turns, so add only those that no earlier run reached.
                logged = self._turns.get(rows.condition_id, 0)
                self._turns[rows.condition_id] = max(logged, len(turns["step"]))
                rows.columns["log_turns"] = {name: c[logged:] for name, c in turns.items()}
        with transaction(self.connection):
            self._append_own_events(batch)
            for table in TABLES:
                self._insert_columns(table, [r.columns[table] for r in batch if table in r.columns])
                insert_objects(
                    self.connection, table, [r.objects[table] for r in batch if table in r.objects]
                )

    def _append_own_events(self, batch: list[Rows]) -> None:
        shapes = [key for rows in batch for key in rows.objects if key not in TABLES]
        if not shapes:
            return
        if admit(self.connection, shapes):
            refresh_own_views(self.connection)
        for table, kind in own_events(self.connection).items():
            chunks = [chunk for rows in batch for chunk in rows.objects.get(shape_of(kind), ())]
            texts = [b"[" + chunk + b"]" for chunk in chunks]
            insert_json(self.connection, table, event_columns(kind), texts)

    def _describe(self) -> None:
        plan, con = self.plan, self.plan.scenario.universe.con
        experiment = {
            "experiment_id": self.experiment_id,
            "kind": plan.kind,
            "scenario": plan.scenario.name,
            "title": plan.scenario.title,
            "document": plan.document.decode(),
            "constraints": con.names,
            "faithfulness": con.named(con.faithfulness),
            "features": system.features.names if (system := plan.scenario.universe.system) else (),
            "summary_only": plan.summary_only,
            "fingerprint": plan.fingerprint,
            "olsim_version": __version__,
        }
        rows, data = [], []
        orders_vary = len({cell.parameters["order"] for cell in plan.cells}) > 1
        for i, (cell, condition) in enumerate(zip(plan.cells, plan.conditions, strict=True)):
            ids = {"condition_id": self.packer.first_condition_id + i}
            data.append(as_objects([ids | row for row in _data(condition)]))
            ids |= {
                "experiment_id": self.experiment_id,
                "first_run_id": self.packer.first_run_ids[i],
            }
            rows.append(ids | _condition(plan, cell, condition, orders_vary))
        with transaction(self.connection):
            insert_objects(self.connection, "log_experiments", [as_objects([experiment])])
            insert_objects(self.connection, "log_conditions", [as_objects(rows)])
            insert_objects(self.connection, "log_data", data)

    def _insert_columns(self, table: str, parts: list[Columns]) -> None:
        if parts := [part for part in parts if all(map(len, part.values()))]:
            columns = {name: np.concatenate([p[name] for p in parts]) for name in TABLES[table]}
            self.connection.register("batch", columns)
            self.connection.execute(f"INSERT INTO {table} FROM batch")
            self.connection.unregister("batch")


def insert_objects(connection: Connection, table: str, parts: Iterable[list[bytes]]) -> None:
    """Append rows given by `as_objects`. One JSON text is far quicker than a parameter a value."""
    chunks = list(chain.from_iterable(parts))
    totals = accumulate(map(len, chunks))
    for _, group in groupby(zip(chunks, totals, strict=True), lambda c: c[1] // _BYTES_AT_ONCE):
        connection.execute(
            f"INSERT INTO {table} SELECT item.* FROM (SELECT unnest(from_json_strict(?, "
            f"'{json.dumps([TABLES[table]])}')) AS item)",
            [f"[{b','.join(chunk for chunk, _ in group).decode()}]"],
        )


def _condition(plan: Plan, cell: Cell, condition: Condition, orders_vary: bool) -> dict[str, Any]:
    community, top = condition.community, plan.scenario.top.table
    grammar = condition.learner.blank().grammar
    language = cell.parameters.get("language", top.get("language"))
    hidden = ("language",) if orders_vary else ("language", "order")
    varied = {key: value for key, value in cell.parameters.items() if key not in hidden}
    return {
        "first_index": cell.first,
        "planned_runs": cell.size,
        "learner": cell.learner,
        "lexical": condition.learner.lexical,
        "language": None if language is None else str(language),
        "varied": ", ".join(f"{key}={value}" for key, value in varied.items()) or None,
        "varied_values": varied,
        "exhaustive": is_exhaustive(cell, condition),
        "parameters": json.dumps(cell.parameters, ensure_ascii=False),
        "seed": condition.seed,
        "data_order": condition.order,
        "ties": condition.ties,
        "strategy": grammar.strategy,
        "evaluation_noise": grammar.noise if grammar.strategy else None,
        "tolerance": condition.tolerance,
        "speakers": [speaker.name for speaker in community.speakers],
        "data_consistent": condition.consistent,
        "conflict": community.conflict if condition.consistent is False else None,
    }


def _data(condition: Condition) -> Iterator[dict[str, Any]]:
    community = condition.community
    for i, datum in enumerate(community.data):
        yield {
            "datum": i,
            "form": datum.label,
            "input": None if datum.word else datum.input,
            "output": datum.output,
            "noise": i >= len(community.slips),
        }

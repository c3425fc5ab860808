"""The tables of a log. Users read the views in `views/`, which are built on these.

A reaction is the events of one step. Runs that react alike share one, so `log_steps` has a small
row for each step, and each `event_` table a row for each event of each distinct reaction. There
are no primary keys, which would make the log several times larger.
"""

from collections.abc import Mapping

from olsim.learners.events import EVENTS, Event
from olsim.learners.events.ranking import Dropped, Erred, Revised, Started, Stored
from olsim.log import numbers
from olsim.log.codec import Codec
from olsim.log.sql import Types, quoted
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy
from olsim.sim.explore.exploration import Edge, ExploredState
from olsim.sim.run.chunk import Saying
from olsim.sim.run.score import Score

FORMAT_VERSION = 2

RUN_SHIFT = 28
"""Reactions and scores are numbered up from their batch's first run number, shifted by this.

So no two batches clash, and a number tells which runs it belongs to.
"""

NUMBERED: tuple[type[Event], ...] = (Started, Erred, Stored, Dropped, Revised)
"""The common events with ERCs or hierarchies, which are stored as numbers rather than names."""

_TYPES = Codec(Con(()))
_WITH_TEXT = (_TYPES.column(Erc).sql, _TYPES.column(Hierarchy).sql)


def table_of(kind: type[Event]) -> str:
    return f"event_{kind.table}"


def event_columns(kind: type[Event]) -> dict[str, str]:
    columns = Codec(Con(()), numbered=kind in NUMBERED).columns(kind)
    if kind is Revised:  # it follows from the fields, but SQL would be hard put to work it out
        columns["demoted"] = numbers.SET
    return {"reaction": "BIGINT", "seq": "INTEGER", **columns}


def event_view(name: str, tables: Mapping[str, Types]) -> str:
    """The SQL of a view with a row for each event in some tables, and a column for each field."""
    types = {column: sql for columns in tables.values() for column, sql in columns.items()}
    shown = [_shown(column, sql) for column, sql in types.items() if column != "reaction"]
    rows = " UNION ALL BY NAME ".join(f"FROM {table}" for table in tables)
    return (
        f"\nCREATE VIEW {quoted(name)} AS SELECT s.run_id, s.step, {', '.join(shown)} "
        f"FROM log_run_steps AS s JOIN ({rows}) AS e USING (reaction);"
    )


def _shown(column: str, sql: str) -> str:
    """An ERC or a hierarchy shows as its text, as it does in the other views."""
    part = ".text" if sql in _WITH_TEXT else ""
    return f"e.{quoted(column)}{part} AS {quoted(column)}"


TABLES: dict[str, dict[str, str]] = {
    "log_experiments": {
        "experiment_id": "INTEGER",
        "kind": "VARCHAR",
        "scenario": "VARCHAR",
        "title": "VARCHAR",
        "document": "VARCHAR",
        "constraints": "VARCHAR[]",
        "faithfulness": "VARCHAR[]",
        "features": "VARCHAR[]",
        "summary_only": "BOOLEAN",
        "fingerprint": "VARCHAR",
        "olsim_version": "VARCHAR",
        "command": "VARCHAR",
        "db_option": "VARCHAR",
        "settings": "JSON",
    },
    "log_sittings": {
        "experiment_id": "INTEGER",
        "sitting": "INTEGER",
        "token": "VARCHAR",
        "started": "TIMESTAMP",
        "call": "VARCHAR",
        "versions": "JSON",
    },
    "log_conditions": {
        "condition_id": "INTEGER",
        "experiment_id": "INTEGER",
        "first_run_id": "BIGINT",
        "first_index": "BIGINT",
        "planned_runs": "BIGINT",
        "learner": "VARCHAR",
        "lexical": "BOOLEAN",
        "language": "VARCHAR",
        "varied": "VARCHAR",
        "varied_values": "JSON",
        "exhaustive": "BOOLEAN",
        "parameters": "VARCHAR",
        "settings": "JSON",
        "source_digest": "VARCHAR",
        "seed": "BIGINT",
        "data_order": "VARCHAR",
        "ties": "VARCHAR",
        "strategy": "VARCHAR",
        "evaluation_noise": "DOUBLE",
        "tolerance": "DOUBLE",
        "speakers": "VARCHAR[]",
        "data_consistent": "BOOLEAN",
        "conflict": "VARCHAR[]",
        "generation": "INTEGER",
        "chains": "BIGINT",
    },
    "log_data": {
        "condition_id": "INTEGER",
        "datum": "INTEGER",
        "form": "VARCHAR",
        "input": "VARCHAR",
        "output": "VARCHAR",
        "noise": "BOOLEAN",
    },
    "log_runs": {
        "run_id": "BIGINT",
        "condition_id": "INTEGER",
        "outcome": "TINYINT",
        "forms": "INTEGER",
        "steps": "INTEGER",
        "errors": "INTEGER",
        "revisions": "INTEGER",
        "cycle_start": "INTEGER",
        "settled_at": "INTEGER",
        "choices": "INTEGER",
        "score": "BIGINT",
    },
    "log_outcomes": {"outcome": "TINYINT", "name": "VARCHAR"},
    "log_scores": {"score": "BIGINT", **_TYPES.columns(Score)},
    "log_probes": {"run_id": "BIGINT", "step": "INTEGER", "time": "DOUBLE", "score": "BIGINT"},
    "log_turns": {
        "condition_id": "INTEGER",
        "step": "INTEGER",
        "time": "DOUBLE",
        "speaker": "INTEGER",
    },
    "log_steps": {"run_id": "BIGINT", "step": "INTEGER", "datum": "INTEGER", "reaction": "BIGINT"},
    "log_said_by": {"run_id": "BIGINT", "step": "INTEGER", "speaker": "BIGINT"},
    "log_teachers": {"run_id": "BIGINT", "lag": "BIGINT"},
    "log_sayings": {"condition_id": "INTEGER", **_TYPES.columns(Saying)},
    "log_passages": {
        "condition_id": "INTEGER",
        "source": "VARCHAR",
        "target": "VARCHAR",
        "probability": "DOUBLE",
    },
    "log_expectations": {
        "condition_id": "INTEGER",
        "generation": "INTEGER",
        "speaks": "VARCHAR",
        "original": "BOOLEAN",
        "probability": "DOUBLE",
    },
    "log_explorations": {
        "exploration_id": "INTEGER",
        "scenario": "VARCHAR",
        "title": "VARCHAR",
        "document": "VARCHAR",
        "constraints": "VARCHAR[]",
        "faithfulness": "VARCHAR[]",
        "learner": "VARCHAR",
        "data_order": "VARCHAR",
        "data_consistent": "BOOLEAN",
        "states": "BIGINT",
        "traps": "BIGINT",
        "p_converge": "DOUBLE",
        "expected_forms": "DOUBLE",
        "witness": "VARCHAR[]",
        "budget": "INTEGER",
        "p_overgenerate": "DOUBLE",
        "command": "VARCHAR",
        "call": "VARCHAR",
        "settings": "JSON",
    },
    "log_explored_states": {
        "exploration_id": "INTEGER",
        "state": "INTEGER",
        **_TYPES.columns(ExploredState),
    },
    "log_explored_edges": {"exploration_id": "INTEGER", **_TYPES.columns(Edge)},
    "log_own_events": {"number": "INTEGER", "shape": "VARCHAR"},
    **{table_of(kind): event_columns(kind) for kind in EVENTS},
}

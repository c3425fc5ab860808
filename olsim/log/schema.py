"""The tables of a log. Users read the views in `views/`, which are built on these.

A reaction is the events of one step. Runs that react alike share one, so `log_steps` has a small
row for each step, and each `event_` table a row for each event of each distinct reaction. There
are no primary keys, which would make the log several times larger.
"""

from collections.abc import Mapping

from olsim.learners.events import EVENTS, Event
from olsim.log.codec import Codec
from olsim.log.sql import Types, quoted
from olsim.ot.con import Con
from olsim.sim.explore.exploration import Edge, ExploredState
from olsim.sim.run.score import Score

FORMAT_VERSION = 2

_TYPES = Codec(Con(()))
_WITH_TEXT = 'STRUCT("text" VARCHAR, '


def table_of(kind: type[Event]) -> str:
    return f"event_{kind.table}"


def event_columns(kind: type[Event]) -> dict[str, str]:
    return {"reaction": "BIGINT", "seq": "INTEGER", **_TYPES.columns(kind)}


def event_view(name: str, tables: Mapping[str, Types]) -> str:
    """The SQL of a view with a row for each event in some tables, and a column for each field."""
    types = {column: sql for columns in tables.values() for column, sql in columns.items()}
    # An ERC or a hierarchy shows as its text, as it does in the other views.
    shown = [
        f"e.{quoted(column)}{'.text' if sql.startswith(_WITH_TEXT) and sql[-1] == ')' else ''} "
        f"AS {quoted(column)}"
        for column, sql in types.items()
        if column != "reaction"
    ]
    rows = " UNION ALL BY NAME ".join(f"FROM {table}" for table in tables)
    return (
        f"\nCREATE VIEW {quoted(name)} AS SELECT s.run_id, s.step, {', '.join(shown)} "
        f"FROM log_steps AS s JOIN ({rows}) AS e USING (reaction);"
    )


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
        "seed": "BIGINT",
        "data_order": "VARCHAR",
        "ties": "VARCHAR",
        "strategy": "VARCHAR",
        "evaluation_noise": "DOUBLE",
        "tolerance": "DOUBLE",
        "speakers": "VARCHAR[]",
        "data_consistent": "BOOLEAN",
        "conflict": "VARCHAR[]",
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

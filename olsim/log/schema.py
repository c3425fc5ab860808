"""The tables of a log. Users read the views in `views/`, which are built on these.

A reaction is the events of one step. Runs that react alike share one, so `log_steps` has a small
row for each step, and each `event_` table a row for each event of each distinct reaction. There
are no primary keys, which would make the log several times larger.
"""

from importlib.resources import files

from olsim.learners.events import EVENTS, Event
from olsim.log.codec import Codec, declare
from olsim.ot.con import Con
from olsim.sim.explore.exploration import Edge, ExploredState
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.score import Score

FORMAT_VERSION = 1

_TYPES = Codec(Con(()))


def table_of(kind: type[Event]) -> str:
    return f"event_{kind.table}"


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
        "parameters": "VARCHAR",
        "seed": "BIGINT",
        "data_order": "VARCHAR",
        "ties": "VARCHAR",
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
    },
    "log_explored_states": {
        "exploration_id": "INTEGER",
        "state": "INTEGER",
        **_TYPES.columns(ExploredState),
    },
    "log_explored_edges": {"exploration_id": "INTEGER", **_TYPES.columns(Edge)},
    **{table_of(k): {"reaction": "BIGINT", "seq": "INTEGER", **_TYPES.columns(k)} for k in EVENTS},
}


def script() -> str:
    """The SQL that makes an empty log."""
    outcomes = ", ".join(f"({outcome.value}, '{outcome.name}')" for outcome in Outcome)
    views = sorted((files("olsim.log") / "views").iterdir(), key=lambda file: file.name)
    return "\n".join(
        [
            f"CREATE TABLE olsim_format AS SELECT {FORMAT_VERSION} AS version;",
            *(f"CREATE TABLE {name} ({declare(columns)});" for name, columns in TABLES.items()),
            f"INSERT INTO log_outcomes VALUES {outcomes};",
            *(file.read_text(encoding="utf-8") for file in views if file.name.endswith(".sql")),
        ]
    )

"""Reading runs back from a log."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from olsim.learners.events import EVENTS, Event
from olsim.log.codec import codec
from olsim.log.own_events import own_events
from olsim.log.schema import NUMBERED, table_of
from olsim.log.sql import Connection, records, value
from olsim.log.trajectory import Trajectory
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError
from olsim.sim.run.chunk import Integers, Steps, Turns, distinct

_BIGINT_LIMIT = 1 << 63
_NONE = np.zeros(0, np.int64)


def read_run(connection: Connection, run_id: int) -> dict[str, Any]:
    """A row of the `runs` view."""
    if 0 < run_id < _BIGINT_LIMIT:
        for row in records(connection, "FROM runs WHERE run_id = ?", run_id):
            return row
    ((count, last),) = connection.execute("SELECT count(*), max(run_id) FROM log_runs").fetchall()
    has = f"its {count:,} runs are numbered up to {last}" if count else "it has no runs"
    raise OlsimError(f"the log has no run {run_id}: {has}")


def read_outline(connection: Connection, run_id: int) -> Trajectory:
    """What the log has of every run, even one kept as a summary: a trajectory with no steps."""
    run = read_run(connection, run_id)
    ((names, faithfulness, notation, speakers, features, forms),) = connection.execute(
        """SELECT constraints, faithfulness, coalesce(document ->> 'notation', 'plain'),
            speakers, features,
            (SELECT list(form ORDER BY datum) FROM log_data WHERE condition_id = $1)
        FROM log_conditions JOIN log_experiments USING (experiment_id) WHERE condition_id = $1""",
        [run["condition_id"]],
    ).fetchall()
    turns = Turns(_NONE, np.zeros(0), _NONE)
    steps = Steps(_NONE, _NONE, _NONE, _NONE)
    con = replace(Con.of(names, faithfulness), notation=notation)
    return Trajectory(run, con, speakers, forms, turns, steps, {}, features)


def read_events(connection: Connection, outline: Trajectory) -> Trajectory:
    """Fill in the steps of a run that was logged with all its events."""
    trajectory = read_steps(connection, outline)
    used = distinct(trajectory.steps.reaction)
    return replace(trajectory, reactions=read_reactions(connection, used, outline.con))


def read_steps(connection: Connection, outline: Trajectory) -> Trajectory:
    """The same, but with only the number of each step's reaction."""
    run = outline.run
    sql = "SELECT run_id, step, datum, reaction FROM log_steps WHERE run_id = ? ORDER BY step"
    steps = Steps(*_arrays(connection, sql, run["run_id"]))
    sql = """SELECT step, time, speaker FROM log_turns
        WHERE condition_id = ? AND step <= ? ORDER BY step"""
    turns = Turns(*_arrays(connection, sql, run["condition_id"], run["forms"]))
    if not len(steps.step) or len(turns.time) < run["forms"]:
        raise OlsimError(f"the log lacks steps of run {run['run_id']}; it has been altered")
    sql = "SELECT speaker FROM log_said_by WHERE run_id = ? ORDER BY step"
    (said_by,) = _arrays(connection, sql, run["run_id"])
    trajectory = replace(outline, turns=turns, steps=steps)
    return with_speakers(connection, trajectory, said_by)


def with_speakers(connection: Connection, trajectory: Trajectory, said_by: Integers) -> Trajectory:
    """Given who said each form, or nothing if the turns of the run's condition tell that."""
    run = trajectory.run
    turns = trajectory.turns
    if run["generation"] in (None, 1):
        own = turns._replace(speaker=said_by.astype(np.int64)) if len(said_by) else turns
        return replace(trajectory, turns=own)
    if not len(said_by):
        sql = "SELECT chains FROM log_conditions WHERE condition_id = ?"
        said_by = np.full(len(turns.step), value(connection, sql, run["condition_id"]))
    lags, speakers = np.unique(said_by, return_inverse=True)
    names = [f"run {run['run_id'] - lag}" for lag in lags.tolist()]
    return replace(trajectory, speakers=names, turns=turns._replace(speaker=speakers))


def missing_runs(connection: Connection, experiment_id: int) -> Iterator[tuple[int, int, int]]:
    """Each stretch of planned runs that the log lacks.

    It is given as its condition's place in the experiment, its own in the condition, and its size.
    """
    conditions = connection.execute(
        """SELECT planned_runs, coalesce(stretches, []) FROM log_conditions LEFT JOIN (
            SELECT condition_id, list([start, stop] ORDER BY start) AS stretches FROM (
                SELECT condition_id, min(place) AS start, max(place) + 1 AS stop FROM (
                    SELECT condition_id, run_id - first_run_id AS place,
                           run_id - row_number() OVER (ORDER BY run_id) AS stretch
                    FROM log_runs JOIN log_conditions USING (condition_id) WHERE experiment_id = $1
                ) GROUP BY condition_id, stretch
            ) GROUP BY condition_id
        ) USING (condition_id) WHERE experiment_id = $1 ORDER BY condition_id""",
        [experiment_id],
    ).fetchall()
    for position, (planned, logged) in enumerate(conditions):
        start = 0
        for stop, after in [*logged, (planned, planned)]:
            if start < stop:
                yield position, start, stop - start
            start = after


def _arrays(connection: Connection, sql: str, *parameters: object) -> list[Any]:
    return list(map(np.asarray, connection.execute(sql, parameters).fetchnumpy().values()))


def event_tables(connection: Connection) -> dict[str, type[Event]]:
    kinds = {table_of(kind): kind for kind in EVENTS} | own_events(connection)
    # Planning is most of a small replay's time, so leave out the tables that have no rows.
    empty = "SELECT table_name FROM duckdb_tables() WHERE estimated_size = 0"
    skipped = {name for (name,) in connection.execute(empty).fetchall()} - {"event_started"}
    return {table: kind for table, kind in kinds.items() if table not in skipped}


def read_reactions(
    connection: Connection, used: Integers, con: Con
) -> dict[int, tuple[Event, ...]]:
    """The events of some reactions, whose numbers are given in order."""
    kinds = event_tables(connection)
    everything = " UNION ALL ".join(
        f"SELECT '{table}' AS kind, reaction, seq, to_json(log_row) AS event "
        f"FROM {table} AS log_row "
        f"WHERE reaction BETWEEN {used[0]:d} AND {used[-1]:d} AND reaction IN (FROM used)"
        for table in kinds
    )
    connection.register("used", {"reaction": used})
    rows = connection.execute(f"FROM ({everything}) ORDER BY reaction, seq").fetchall()
    connection.unregister("used")
    decoders = {
        table: codec(con, numbered=kinds[table] in NUMBERED).column(kinds[table]).decode
        for table in kinds
    }
    reactions = defaultdict(list)
    for table, reaction, _, event in rows:
        reactions[reaction].append(decoders[table](msgspec.json.decode(event)))
    return {reaction: tuple(events) for reaction, events in reactions.items()}

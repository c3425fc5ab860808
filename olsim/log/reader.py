"""Reading runs back from a log."""

import json
from collections import defaultdict
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from olsim.learners.events import EVENTS, Event
from olsim.log.codec import codec
from olsim.log.connection import Connection, records
from olsim.log.own_events import own_events
from olsim.log.schema import table_of
from olsim.log.trajectory import Trajectory
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError
from olsim.scenario import Scenario
from olsim.scenario.condition import Community, Condition
from olsim.sim.run.chunk import LastChunk, Steps, Turns
from olsim.sim.run.simulator import Simulator


def read_run(connection: Connection, run_id: int) -> dict[str, Any]:
    """A row of the `runs` view."""
    if 0 < run_id < 1 << 62 and (rows := records(connection, "FROM runs WHERE run_id = ?", run_id)):
        return rows[0]
    count, last = connection.execute("SELECT count(*), max(run_id) FROM log_runs").fetchall()[0]
    has = f"its {count:,} runs are numbered up to {last}" if count else "it has no runs"
    raise OlsimError(f"the log has no run {run_id}: {has}")


def read_scenario(connection: Connection, condition_id: int) -> Scenario:
    """The scenario of a condition, as the log holds it."""
    ((name, document, parameters),) = connection.execute(
        """SELECT scenario, document, parameters
        FROM log_conditions JOIN log_experiments USING (experiment_id) WHERE condition_id = ?""",
        [condition_id],
    ).fetchall()
    scenario = Scenario.load(msgspec.json.decode(document), json.loads(parameters))
    scenario.name = name
    return scenario


def read_community(connection: Connection, condition_id: int) -> Community:
    """The speakers and data of a condition. The learner is not loaded."""
    sql = "SELECT lexical FROM log_conditions WHERE condition_id = ?"
    ((lexical,),) = connection.execute(sql, [condition_id]).fetchall()
    return read_scenario(connection, condition_id).community(lexical=lexical)


def read_condition(connection: Connection, run: dict[str, Any]) -> Condition:
    return read_scenario(connection, run["condition_id"]).condition(run["learner"])


def read_trajectory(connection: Connection, run_id: int) -> Trajectory:
    """From the log's events alone, unless it kept only a summary: that run is simulated again."""
    run = read_run(connection, run_id)
    ((names, faithfulness, speakers, summary_only, features, forms),) = connection.execute(
        """SELECT constraints, faithfulness, speakers, summary_only, features,
            (SELECT list(form ORDER BY datum) FROM log_data WHERE condition_id = $1)
        FROM log_conditions JOIN log_experiments USING (experiment_id) WHERE condition_id = $1""",
        [run["condition_id"]],
    ).fetchall()
    con = Con.of(names, faithfulness)
    columns = connection.execute(
        "FROM log_steps WHERE run_id = ? ORDER BY step", [run_id]
    ).fetchnumpy()
    steps = Steps(*map(np.asarray, columns.values()))
    columns = connection.execute(
        """SELECT step, time, speaker FROM log_turns
        WHERE condition_id = ? AND step <= ? ORDER BY step""",
        [run["condition_id"], run["forms"]],
    ).fetchnumpy()
    turns = Turns(*map(np.asarray, columns.values()))
    logged = Trajectory(run, con, speakers, forms, turns, steps, {}, features)
    if summary_only:
        return rerun(connection, logged)[0]
    if not len(steps.step) or len(turns.time) < run["forms"]:
        raise OlsimError(f"the log lacks steps of run {run_id}; it has been altered")
    return replace(logged, reactions=_reactions(connection, steps, con))


def rerun(connection: Connection, logged: Trajectory) -> tuple[Trajectory, LastChunk]:
    """Run the learner again, from the scenario and the seed that the log holds."""
    index = logged.run["run_index"]
    runs = Simulator(read_condition(connection, logged.run)).run(range(index, index + 1))
    assert runs.steps
    return replace(logged, turns=runs.turns, steps=runs.steps, reactions=runs.reactions), runs


def _reactions(connection: Connection, steps: Steps, con: Con) -> dict[int, tuple[Event, ...]]:
    used = np.array(sorted(set(steps.reaction.tolist())))
    kinds = {table_of(kind): kind for kind in EVENTS} | own_events(connection)
    # Planning is most of a small replay's time, so leave out the tables that have no rows.
    empty = "SELECT table_name FROM duckdb_tables() WHERE estimated_size = 0"
    skipped = {name for (name,) in connection.execute(empty).fetchall()}
    everything = " UNION ALL ".join(
        f"SELECT '{table}' AS kind, reaction, seq, to_json(e) AS event FROM {table} AS e "
        f"WHERE reaction BETWEEN {used[0]:d} AND {used[-1]:d} AND reaction IN (FROM used)"
        for table in kinds
        if table not in skipped or table == "event_started"
    )
    connection.register("used", {"reaction": used})
    rows = connection.execute(f"FROM ({everything}) ORDER BY reaction, seq").fetchall()
    connection.unregister("used")
    reactions, names = defaultdict(list), codec(con)
    for kind, reaction, _, event in rows:
        reactions[reaction].append(names.column(kinds[kind]).decode(msgspec.json.decode(event)))
    return {reaction: tuple(events) for reaction, events in reactions.items()}

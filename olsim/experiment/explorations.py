"""Logging an exploration."""

from olsim.experiment.description import scenario_row, settings_of
from olsim.experiment.origin import Origin
from olsim.log.codec import codec
from olsim.log.schema import TABLES
from olsim.log.sql import Connection, insert_rows, transaction
from olsim.sim.explore.exploration import Edge, Exploration, ExploredState
from olsim.sim.sweep.plan import Plan


def write_exploration(
    connection: Connection, plan: Plan, found: Exploration, origin: Origin
) -> int:
    """Append the exploration of a plan's one condition, and return its id."""
    (planned,) = plan.planned
    (condition,) = plan.conditions
    con = plan.scenario.universe.con
    latest = "SELECT coalesce(max(exploration_id), 0) FROM log_explorations"
    key = {"exploration_id": connection.execute(latest).fetchall()[0][0] + 1}
    summary = scenario_row(plan) | {
        "learner": planned.learner,
        "data_order": condition.order,
        "data_consistent": condition.community.consistent,
        "states": len(found.states),
        "traps": sum(state.trap for state in found.states),
        "p_converge": found.p_converge,
        "expected_forms": found.expected_forms,
        "witness": found.witness and found.witness.forms,
        "budget": found.budget,
        "p_overgenerate": found.p_overgenerate,
        "command": origin.command,
        "call": origin.call,
        "settings": settings_of(plan.scenario, condition),
    }
    state = codec(con).column(ExploredState).encode
    edge = codec(con).column(Edge).encode
    tables = {
        "log_explorations": [summary],
        "log_explored_states": [{"state": i} | state(s) for i, s in enumerate(found.states)],
        "log_explored_edges": list(map(edge, found.edges)),
    }
    with transaction(connection):
        for table, rows in tables.items():
            insert_rows(connection, table, TABLES[table], [key | row for row in rows])
    return int(key["exploration_id"])

"""The scenarios and plans that a log holds, made ready to run again."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from olsim.learners.base import Learner
from olsim.learners.registry import find_learner
from olsim.learners.source import source_digest
from olsim.log.sql import Connection, records
from olsim.ot.errors import OlsimError
from olsim.scenario import Scenario
from olsim.scenario.condition import Community, Condition
from olsim.sim.sweep.plan import Plan, PlannedCondition


def read_scenario(log: Connection, condition_id: int) -> Scenario:
    ((name, document, parameters),) = log.execute(
        """SELECT scenario, document, parameters
        FROM log_conditions JOIN log_experiments USING (experiment_id) WHERE condition_id = ?""",
        [condition_id],
    ).fetchall()
    return _load(name, document, json.loads(parameters))


def read_community(log: Connection, condition_id: int) -> Community:
    """The speakers and data of a condition. The learner is not loaded."""
    sql = "SELECT lexical FROM log_conditions WHERE condition_id = ?"
    ((lexical,),) = log.execute(sql, [condition_id]).fetchall()
    return read_scenario(log, condition_id).community(lexical=lexical)


def read_condition(log: Connection, run: Mapping[str, Any]) -> Condition:
    return read_scenario(log, run["condition_id"]).condition(run["learner"])


def read_plan(
    log: Connection, experiment_id: int, classes: Mapping[str, type[Learner]] | None = None
) -> Plan:
    """Learners are found by name unless their `classes` are given. Changed ones are refused."""
    found = records(log, "FROM log_experiments WHERE experiment_id = ?", experiment_id)
    if not found:
        raise OlsimError(f"the log has no experiment {experiment_id}; see olsim query experiments")
    (experiment,) = found
    conditions = records(
        log, "FROM log_conditions WHERE experiment_id = ? ORDER BY condition_id", experiment_id
    )
    digests = {row["learner"]: row["source_digest"] for row in conditions}
    classes = classes or {name: find_learner(name) for name in digests}
    for name, digest in digests.items():
        require_unchanged(name, classes[name], digest, f"experiment {experiment_id}")
    planned = tuple(map(_planned, conditions))
    scenario = _load(experiment["scenario"], experiment["document"], {})
    return Plan(experiment["kind"], scenario, classes, planned, experiment["summary_only"])


def require_unchanged(name: str, learner: type[Learner], digest: str | None, what: str) -> None:
    """A built-in learner has no digest, and nor has any in a log of format 1."""
    if digest is not None and source_digest(learner) != digest:
        raise OlsimError(
            f"the source of {name} has changed since {what} was made, so its runs would not be "
            "the same; restore the code, or start a new experiment"
        )


def _planned(row: Mapping[str, Any]) -> PlannedCondition:
    parameters = json.loads(row["parameters"])
    planned = PlannedCondition(row["learner"], parameters, row["first_index"], row["planned_runs"])
    if row["generation"] is not None:
        return planned
    return planned._replace(restated=frozenset(parameters) - set(json.loads(row["varied_values"])))


def _load(name: str, document: str, parameters: dict[str, Any]) -> Scenario:
    scenario = Scenario.load(msgspec.json.decode(document), parameters)
    scenario.name = name
    return scenario

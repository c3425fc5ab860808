"""What the log is told of a plan: enough to show its runs, and to make them again."""

import json
import os
import platform
import shlex
import sys
from collections import defaultdict
from dataclasses import asdict, fields
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from typing import Any

import msgspec

from olsim import __version__
from olsim.experiment.origin import Origin
from olsim.formats.files import StrPath
from olsim.learners.source import source_digest
from olsim.log.connection import DEFAULT_DB
from olsim.log.packing import datum_row
from olsim.log.writer import Description, Row
from olsim.scenario import Scenario
from olsim.scenario.condition import Community, Condition
from olsim.scenario.society import GENERATION
from olsim.sim.sweep.plan import Plan, PlannedCondition, is_exhaustive

_LIBRARIES = ("duckdb", "msgspec", "numba", "numpy", "panphon", "scipy", "simpy")
_NOT_SETTINGS = ("title", "about", "data")
_Scalar = bool | int | float | str | None


def describe(plan: Plan, origin: Origin, db: StrPath) -> Description:
    orders_vary = len({planned.parameters["order"] for planned in plan.planned}) > 1
    digests = {name: source_digest(learner) for name, learner in plan.classes.items()}
    conditions: list[dict[str, Any]] = [
        _condition(plan, planned, condition, orders_vary)
        | {"settings": settings_of(scenario, condition), "source_digest": digests[planned.learner]}
        for planned, scenario, condition in zip(
            plan.planned, plan.scenarios, plan.conditions, strict=True
        )
    ]
    system = plan.scenario.universe.system
    experiment = scenario_row(plan) | {
        "kind": plan.kind,
        "features": system.features.names if system else (),
        "summary_only": plan.summary_only,
        "fingerprint": plan.fingerprint,
        "olsim_version": __version__,
        "command": origin.command,
        "db_option": db_option(db),
        "settings": _together([condition["settings"] for condition in conditions]),
    }
    communities = [condition.community for condition in plan.conditions]
    data = {community: _data(community) for community in set(communities)}
    return Description(experiment, conditions, [data[community] for community in communities])


def scenario_row(plan: Plan) -> dict[str, Any]:
    con = plan.scenario.universe.con
    return {
        "scenario": plan.scenario.name,
        "title": plan.scenario.title,
        "document": plan.document.decode(),
        "constraints": con.names,
        "faithfulness": con.named(con.faithfulness),
    }


def sitting(origin: Origin) -> Row:
    """This process's share in an experiment, which has several if it is resumed."""
    return {
        "token": os.urandom(16).hex(),
        "started": datetime.now(UTC).replace(tzinfo=None).isoformat(timespec="seconds"),
        "call": origin.call,
        "versions": versions(),
    }


@cache
def versions() -> dict[str, str]:
    """Of olsim, Python, and the libraries on which results depend."""
    return {
        "olsim": __version__,
        "python": platform.python_version(),
        "platform": f"{sys.platform} {platform.machine()}",
        **{name: metadata.version(name) for name in _LIBRARIES},
    }


def db_option(db: StrPath) -> str:
    """What a printed command needs at its end in order to find the log."""
    return "" if os.fspath(db) == DEFAULT_DB else f" --db {shlex.quote(os.fspath(db))}"


def settings_of(scenario: Scenario, condition: Condition) -> dict[str, Any]:
    """Defaults included. The data, and other lists and tables, are in the stored scenario."""
    table = scenario.top.table
    given = {key: value for key, value in table.items() if key not in _NOT_SETTINGS}
    resolved = {field.name: getattr(condition, field.name) for field in fields(condition)}
    quiet = {} if condition.community.noisy else {"noise": 0}
    scalars = {k: v for k, v in (quiet | given | resolved).items() if isinstance(v, _Scalar)}
    options = msgspec.to_builtins(asdict(condition.learner.options), enc_hook=str)
    return {**scalars, **options}


def _together(settings: list[dict[str, Any]]) -> dict[str, Any]:
    """Each setting's value or, if it differs between conditions, a list of its values."""
    distinct: dict[str, dict[str, Any]] = defaultdict(dict)
    for condition in settings:
        for key, value in condition.items():
            distinct[key][repr(value)] = value
    listed = {key: list(values.values()) for key, values in sorted(distinct.items())}
    return {key: values if len(values) > 1 else values[0] for key, values in listed.items()}


def _condition(
    plan: Plan, planned: PlannedCondition, condition: Condition, orders_vary: bool
) -> dict[str, Any]:
    community = condition.community
    top = plan.scenario.top.table
    grammar = condition.learner.blank().grammar
    language = planned.parameters.get("language", top.get("language"))
    hidden = planned.restated | ({"language"} if orders_vary else {"language", "order"})
    varied = {key: value for key, value in planned.parameters.items() if key not in hidden}
    speakers = [speaker.name for speaker in community.speakers]
    generation = varied.pop(GENERATION, None)
    if generation:
        del varied["stop_early"]
        varied["generation"] = generation
    # What a later generation hears is its teachers' to say, and need not be the scenario's data.
    consistent = condition.consistent if generation in (None, 1) else None
    return {
        "first_index": planned.first,
        "planned_runs": planned.size,
        "learner": planned.learner,
        "lexical": condition.learner.lexical,
        "language": None if language is None else str(language),
        "varied": ", ".join(f"{key}={value}" for key, value in varied.items()) or None,
        "varied_values": varied,
        "exhaustive": is_exhaustive(planned, condition),
        "parameters": json.dumps(planned.parameters, ensure_ascii=False),
        "seed": condition.seed,
        "data_order": condition.order,
        "ties": condition.ties,
        "strategy": grammar.strategy,
        "evaluation_noise": grammar.noise if grammar.strategy else None,
        "tolerance": condition.tolerance,
        "speakers": speakers if generation in (None, 1) else [],
        "data_consistent": consistent,
        "conflict": community.conflict if consistent is False else None,
        "generation": generation,
        "chains": plan.society.chains if plan.society else None,
    }


def _data(community: Community) -> list[Row]:
    return [
        {"datum": number, **datum_row(datum), "noise": number >= len(community.slips)}
        for number, datum in enumerate(community.data)
    ]

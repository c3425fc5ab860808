"""How each experiment was set up, and what tells it from others of the same title."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from olsim.log.connection import Connection, records
from olsim.report.contents import Row
from olsim.study.wording import listed

# A log of format 1 has no `settings`, but has these.
_CONDITIONS = """SELECT experiment_id, list(DISTINCT learner ORDER BY learner) AS learners,
        list(DISTINCT seed ORDER BY seed) AS seed,
        list(DISTINCT data_order ORDER BY data_order) AS "order",
        list(DISTINCT ties ORDER BY ties) AS ties
    FROM log_conditions GROUP BY experiment_id"""
_LONGEST_VALUE = 60


class Setup(NamedTuple):
    command: str | None
    """One that makes it again. None if no shell can."""
    call: str | None
    settings: dict[str, str]


def of_experiments(log: Connection, rows: Sequence[Row]) -> dict[int, Setup]:
    conditions = {row.pop("experiment_id"): row for row in records(log, _CONDITIONS)}
    setups = {}
    for row in rows:
        settings = {"scenario": row["scenario"]} | conditions[row["experiment_id"]]
        if row["kind"] != "run":
            settings["runs"] = row["planned_runs"]
        setups[row["experiment_id"]] = _setup(row, settings)
    return setups


def of_exploration(row: Row) -> Setup:
    settings = {"scenario": row["scenario"], "learners": row["learner"], "order": row["data_order"]}
    return _setup(row, settings, budget=row["budget"])


def distinctions(titled: Sequence[tuple[object, Setup]]) -> list[list[str]]:
    """For each, the keys in which it differs from some other that has the same title."""
    values: dict[object, list[Setup]] = defaultdict(list)
    for title, setup in titled:
        values[title].append(setup)
    differing = {title: _differing(alike) for title, alike in values.items()}
    return [[key for key in setup.settings if key in differing[title]] for title, setup in titled]


def _differing(setups: list[Setup]) -> set[str]:
    keys = {key for setup in setups for key in setup.settings}
    return {key for key in keys if len({setup.settings.get(key) for setup in setups}) > 1}


def _setup(row: Row, settings: dict[str, Any], **overrides: Any) -> Setup:
    settings = settings | json.loads(row["settings"] or "{}") | overrides
    shown = {key: _shown(value) for key, value in settings.items()}
    return Setup(row["command"], row["call"], {key: text for key, text in shown.items() if text})


def _shown(value: Any) -> str:
    """Empty for a setting that has no value."""
    if value is None:
        return ""
    if isinstance(value, dict):
        value = [f"{key}: {_shown(inner)}" for key, inner in value.items()]
    if isinstance(value, list):
        items = list(filter(None, map(_shown, value)))
        text = ", ".join(items)
        return text if len(text) <= _LONGEST_VALUE else listed(items)
    return value if isinstance(value, str) else json.dumps(value)

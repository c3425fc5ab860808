"""Checking a logged run against its learner."""

from itertools import zip_longest
from math import isclose
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from olsim.experiment.rebuilding import read_trajectory, rerun, summary_difference
from olsim.experiment.stored import read_condition
from olsim.learners.events import Event
from olsim.log.sql import Connection
from olsim.log.trajectory import Trajectory
from olsim.ot.con import Con

_ROUNDING = 1e-9


def first_difference(log: Connection, run_id: int) -> str | None:
    """Run the learner again, and say where it first departs from the log, if it does."""
    logged = read_trajectory(log, run_id)
    fresh, chunk = rerun(log, logged, read_condition(log, logged.run))
    for number in range(min(logged.last, fresh.last) + 1):
        if difference := _step_difference(logged, fresh, number):
            return f"step {number}: {difference}"
    if logged.last != fresh.last:
        return f"the log has {logged.last} steps, but the learner takes {fresh.last}"
    return summary_difference(log, logged, chunk)


def _step_difference(logged: Trajectory, fresh: Trajectory, number: int) -> str | None:
    old = logged.step(number)
    new = fresh.step(number)
    if old == new:
        return None
    if old._replace(events=()) != new._replace(events=()):
        return (
            f"the log has {old.form} from {old.speaker} at time {old.time:g}, "
            f"but the simulator gives {new.form} from {new.speaker} at time {new.time:g}"
        )
    for i, (was, now) in enumerate(zip_longest(old.events, new.events), 1):
        if not _alike(was, now):
            shown = [_show(event, logged.con) for event in (was, now)]
            was_shown, now_shown = shown if shown[0] != shown[1] else (repr(was), repr(now))
            return f"event {i} in the log is {was_shown}, but the learner gives {now_shown}"
    return None


def _alike(a: Any, b: Any) -> bool:
    """Equal, but for the last digits of floats, which may depend on the processor."""
    if isinstance(a, Struct) and isinstance(b, Struct):
        # A plug-in's event is read back as a stand-in of the same name.
        return type(a).__name__ == type(b).__name__ and _alike(astuple(a), astuple(b))
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_alike, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return isclose(a, b, abs_tol=_ROUNDING)
    return bool(a == b)


def _show(event: Event | None, con: Con) -> str:
    return "nothing" if event is None else f"'{event.table}' ({event.describe(con)})"

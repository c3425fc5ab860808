"""Checking a logged run against its learner."""

from itertools import zip_longest
from math import isclose
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from olsim.learners.events import Event
from olsim.log.connection import Connection
from olsim.log.reader import read_trajectory, rerun
from olsim.log.trajectory import Trajectory
from olsim.ot.con import Con
from olsim.sim.run.outcome import Outcome


def first_difference(connection: Connection, run_id: int) -> str | None:
    """Run the learner again, and say where it first departs from the log, if it does."""
    logged = read_trajectory(connection, run_id)
    fresh, runs = rerun(connection, logged)
    for number in range(min(logged.last, fresh.last) + 1):
        if difference := _step_difference(logged, fresh, number):
            return f"step {number}: {difference}"
    summary, (score,) = runs.summaries, runs.scores
    expected = {
        "steps": fresh.last,
        "outcome": Outcome(summary.outcome[0]).name,
        "revisions": summary.revisions[0],
        "errors": summary.errors[0],
        "forms": summary.forms[0],
        "hierarchy": logged.con.show_hierarchy(score.hierarchy),
        "lexicon": score.lexicon,
    }
    if logged.last != fresh.last:
        return f"the log has {logged.last} steps, but the learner takes {fresh.last}"
    for key, value in expected.items():
        if logged.run[key] != value:
            return f"{key}: the log has {logged.run[key]}, but the learner gives {value}"
    return None


def _step_difference(logged: Trajectory, fresh: Trajectory, number: int) -> str | None:
    old, new = logged.step(number), fresh.step(number)
    if old == new:
        return None
    if old[:4] != new[:4]:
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
    if type(a).__name__ != type(b).__name__:  # a plug-in's event is read as a stand-in
        return False
    if isinstance(a, Struct):
        return _alike(astuple(a), astuple(b))
    if isinstance(a, tuple):
        return len(a) == len(b) and all(map(_alike, a, b))
    return isclose(a, b, abs_tol=1e-9) if isinstance(a, float) else bool(a == b)


def _show(event: Event | None, con: Con) -> str:
    return "nothing" if event is None else f"'{event.table}' ({event.describe(con)})"

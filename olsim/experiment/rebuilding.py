"""Running a logged run again, from the scenario and the seed that the log holds.

A run with all its events is only read, so the simulator is imported where it is needed.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from olsim import __version__
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.state import State
from olsim.log.reader import read_events, read_outline, with_speakers
from olsim.log.sql import Connection, records
from olsim.log.trajectory import Trajectory
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError
from olsim.sim.run.chunk import NOTHING, LastChunk
from olsim.sim.run.outcome import Outcome

if TYPE_CHECKING:
    from olsim.scenario.condition import Condition

_MAKER = """SELECT summary_only, olsim_version, source_digest, c.settings IS NULL AS format_1
    FROM log_conditions AS c JOIN log_experiments USING (experiment_id) WHERE condition_id = ?"""


def read_trajectory(
    log: Connection, run_id: int, read: Callable[[Connection, Trajectory], Trajectory] = read_events
) -> Trajectory:
    """From the log's events alone, unless it kept only a summary: that run is rebuilt."""
    outline = read_outline(log, run_id)
    (maker,) = records(log, _MAKER, outline.run["condition_id"])
    if not maker["summary_only"]:
        return read(log, outline)
    from olsim.experiment.stored import read_condition

    return rebuild(log, outline, read_condition(log, outline.run))


def read_ending(log: Connection, run_id: int) -> tuple[Trajectory, State]:
    """A run and its last state. If its row has its values, its many steps are not read."""
    outline = read_outline(log, run_id)
    if outline.run["values"] and not outline.run["lexicon"]:
        return outline, Adjusted(tuple(outline.run["values"])).apply(outline.blank)
    trajectory = read_trajectory(log, run_id)
    return trajectory, trajectory.state()


def rebuild(log: Connection, outline: Trajectory, condition: "Condition") -> Trajectory:
    """Refused unless the code is the same, as far as is known, and the run ends as it did."""
    from olsim.experiment.stored import require_unchanged

    run = outline.run
    (maker,) = records(log, _MAKER, run["condition_id"])
    what = f"run {run['run_id']}"
    require_unchanged(run["learner"], type(condition.learner), maker["source_digest"], what)
    trajectory, chunk = rerun(log, outline, condition)
    if difference := summary_difference(log, outline, chunk):
        versions = f"it was made by olsim {maker['olsim_version']}, and this is {__version__}"
        same = maker["olsim_version"] == __version__
        cause = "the code has changed, or the learner is not a pure function" if same else versions
        if maker["format_1"] and condition.learner.lexical:
            cause = "olsim 0.1 wrongly let a word that ties with another output count as learned"
        raise OlsimError(f"{what} cannot be rebuilt: {cause} ({difference})")
    return trajectory


def rerun(
    log: Connection, outline: Trajectory, condition: "Condition"
) -> tuple[Trajectory, LastChunk]:
    run = outline.run
    index = run["run_index"]
    forms = outline.forms
    if run["generation"] is None:
        from olsim.sim.run.simulator import Simulator

        chunk = Simulator(condition).run(range(index, index + 1))
    else:
        from olsim.experiment.stored import read_scenario
        from olsim.scenario.society import Society
        from olsim.sim.evolve.lineage import life
        from olsim.sim.evolve.school import School

        scenario = read_scenario(log, run["condition_id"])
        school = School(scenario, condition)
        chunk = life(school, Society.of(scenario.top), run["generation"], index)
        forms = [datum.label for datum in school.repertoire.data]
    assert chunk.steps
    trajectory = replace(
        outline, forms=forms, turns=chunk.turns, steps=chunk.steps, reactions=chunk.reactions
    )
    said_by = np.zeros(0, np.int64) if chunk.said_by is None else chunk.said_by
    return with_speakers(log, trajectory, said_by[said_by != NOTHING]), chunk


def summary_difference(log: Connection, logged: Trajectory, chunk: LastChunk) -> str | None:
    """The first way in which a run's row in the log is not that of the run made again."""
    fresh = _summary(chunk, logged.con)
    (maker,) = records(log, _MAKER, logged.run["condition_id"])
    if maker["format_1"]:  # it judged some runs more leniently than today's rules do
        del fresh["outcome"]
    for key, value in fresh.items():
        if logged.run[key] != value:
            return f"{key}: the log has {logged.run[key]}, but the learner gives {value}"
    return None


def _summary(chunk: LastChunk, con: Con) -> dict[str, object]:
    summary = chunk.summaries
    score = chunk.scores[summary.score[0]]
    return {
        "steps": summary.steps[0],
        "outcome": Outcome(summary.outcome[0]).name,
        "revisions": summary.revisions[0],
        "errors": summary.errors[0],
        "forms": summary.forms[0],
        "hierarchy": con.show_hierarchy(score.hierarchy),
        "lexicon": score.lexicon,
    }

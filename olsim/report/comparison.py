"""Runs that are shown side by side."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

from olsim.experiment.rebuilding import read_trajectory
from olsim.experiment.stored import read_scenario
from olsim.learners.events.lexical import Aligned, Assigned, Recorded, Retracted
from olsim.learners.events.ranking import Revised
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.state import State
from olsim.log.connection import Connection, records
from olsim.log.excerpt import covering, read_excerpt
from olsim.log.trajectory import Trajectory
from olsim.report.sampling import evenly
from olsim.scenario import Scenario
from olsim.study.shares import Shares

MAX_CHANGES = 400

_CHANGES = (Revised, Adjusted, Recorded, Aligned, Assigned, Retracted)


class Trace(NamedTuple):
    """A run's states at its start, at its end, and after its changes of grammar or lexicon."""

    label: str
    trajectory: Trajectory
    steps: list[int]
    states: list[State]
    changes: int
    """How many steps made a change. Past `MAX_CHANGES`, they are sampled evenly."""


def hears_the_scenario(trajectory: Trajectory) -> bool:
    """A learner of a later generation hears its teachers instead."""
    return trajectory.run["generation"] in (None, 1)


class Comparison:
    """A long run is only an excerpt here: ask `covering` for the steps that are wanted."""

    def __init__(self, log: Connection, run_ids: Sequence[int]) -> None:
        self.log = log
        self.trajectories = [read_trajectory(log, run_id, read_excerpt) for run_id in run_ids]
        self.runs = [trajectory.run for trajectory in self.trajectories]
        sql = """SELECT condition_id, experiment_id, parameters, lexical FROM log_conditions
            WHERE condition_id IN (SELECT unnest(?))"""
        rows = records(log, sql, [run["condition_id"] for run in self.runs])
        self._conditions = {row["condition_id"]: row for row in rows}
        self._scenarios: dict[tuple[int, str], Scenario] = {}

    @cached_property
    def labels(self) -> list[str]:
        """Each run's learner, with the run's number if that is needed to tell them apart."""
        learners = [run["learner"] for run in self.runs]
        if len(set(learners)) == len(learners):
            return learners
        return [f"{run['learner']} (run {run['run_id']})" for run in self.runs]

    @cached_property
    def traces(self) -> list[Trace]:
        return list(map(self._trace, self.labels, self.trajectories))

    def only(self, trace: Trace) -> Self:
        """One of its runs, without reading that again."""
        one = copy(self)
        one.trajectories = [trace.trajectory]
        one.runs = [trace.trajectory.run]
        one.labels = [trace.label]
        one.traces = [trace]
        return one

    def scenario(self, trajectory: Trajectory) -> Scenario:
        """Learners that differ in nothing else share one, which may be slow to load."""
        condition = self._conditions[trajectory.run["condition_id"]]
        key = condition["experiment_id"], condition["parameters"]
        if key not in self._scenarios:
            self._scenarios[key] = read_scenario(self.log, condition["condition_id"])
        return self._scenarios[key]

    def shares(self, trajectory: Trajectory, most: int) -> Shares:
        lexical = self._conditions[trajectory.run["condition_id"]]["lexical"]
        return Shares(self.scenario(trajectory).community(lexical=lexical), most, lexical=lexical)

    def _trace(self, label: str, trajectory: Trajectory) -> Trace:
        changes = [step for step in trajectory.having(*_CHANGES) if step]
        steps = sorted({0, *evenly(changes, MAX_CHANGES), trajectory.last})
        trajectory = covering(self.log, trajectory, steps)
        return Trace(label, trajectory, steps, list(trajectory.states(steps)), len(changes))

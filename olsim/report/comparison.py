"""Runs that are shown side by side."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from olsim.experiment.rebuilding import read_trajectory
from olsim.learners.events.ranking import Revised
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.state import State
from olsim.log.connection import Connection
from olsim.log.trajectory import Trajectory
from olsim.report.sampling import evenly

MAX_CHANGES = 400


class Trace(NamedTuple):
    """A run's states at its start, at its end, and after its changes of ranking."""

    label: str
    trajectory: Trajectory
    steps: list[int]
    states: list[State]
    changes: int
    """How many steps changed the ranking. Past `MAX_CHANGES`, they are sampled evenly."""


class Comparison:
    def __init__(self, log: Connection, run_ids: Sequence[int]) -> None:
        self.log = log
        self.trajectories = [read_trajectory(log, run_id) for run_id in run_ids]
        self.runs = [trajectory.run for trajectory in self.trajectories]

    @cached_property
    def labels(self) -> list[str]:
        """Each run's learner, with the run's number if that is needed to tell them apart."""
        learners = [run["learner"] for run in self.runs]
        if len(set(learners)) == len(learners):
            return learners
        return [f"{run['learner']} (run {run['run_id']})" for run in self.runs]

    @cached_property
    def traces(self) -> list[Trace]:
        return list(map(_trace, self.labels, self.trajectories))


def _trace(label: str, trajectory: Trajectory) -> Trace:
    changes = [step for step in trajectory.having(Revised, Adjusted) if step]
    steps = sorted({0, *evenly(changes, MAX_CHANGES), trajectory.last})
    return Trace(label, trajectory, steps, list(trajectory.states(steps)), len(changes))

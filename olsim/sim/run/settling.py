"""When a run that hears its whole budget came to be right, and stayed so."""

from collections.abc import Sequence

import numpy as np

from olsim.learners.state import State
from olsim.ot.grammars.base import Grammar
from olsim.scenario.condition import Condition
from olsim.sim.run.chunk import Integers, Ints
from olsim.sim.run.history import History
from olsim.sim.run.scorer import fits

NOT_SETTLED = -1

_MILESTONES_PER_DOUBLING = 4


class Settling:
    """A grammar that is judged by its optima has settled at its last revision.

    One that is judged by its distribution never stops changing, and is too dear to score at every
    step. So it is kept at milestones, and scored backwards from the end until it does not fit:
    first at each halving of the forms heard, then at the milestones in between.
    """

    def __init__(self, condition: Condition, runs: int) -> None:
        self._condition = condition
        self._last_revisions = np.zeros(runs, np.int64)
        self._grammars: dict[int, list[Grammar]] = {}
        self._milestones = np.zeros(0, np.int64)
        if condition.tolerance is not None:
            count = _MILESTONES_PER_DOUBLING * (condition.budget.bit_length() + 1)
            halvings = np.arange(count)[::-1] / _MILESTONES_PER_DOUBLING
            self._milestones = (condition.budget * 0.5**halvings).astype(np.int64)

    def milestones(self, first: int, last: int) -> Ints:
        """The steps, from one to another, whose states it needs."""
        return self._milestones[(first <= self._milestones) & (self._milestones <= last)]

    def watch(
        self, runs: Ints, history: History, revisions: Integers, states: Sequence[State]
    ) -> None:
        """Take the next stretch of some runs, with the number of revisions at each step."""
        if self._condition.tolerance is None:
            steps = history.steps.astype(np.int32)[:, None]
            latest = np.multiply(steps, revisions > 0).max(axis=0)
            self._last_revisions[runs] = np.maximum(self._last_revisions[runs], latest)
            return
        kept = history.states[self.milestones(history.first, history.last) - history.first]
        for run, ids in zip(runs.tolist(), kept.T.tolist(), strict=True):
            self._grammars.setdefault(run, []).extend(states[state].grammar for state in ids)

    def steps(self, converged: Ints) -> Ints:
        """The step at which each of some runs settled."""
        if self._condition.tolerance is None:
            return self._last_revisions[converged]
        return self._milestones[[self._first_fit(self._grammars[run]) for run in converged]]

    def _first_fit(self, grammars: list[Grammar]) -> int:
        first = len(grammars) - 1
        for stride in (_MILESTONES_PER_DOUBLING, 1):
            while first >= stride and fits(grammars[first - stride], self._condition):
                first -= stride
        return first

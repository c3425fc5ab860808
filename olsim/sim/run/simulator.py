"""The simulator. A single run and a sweep's thousands go through the same code."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from olsim.scenario.condition import Condition, Voice
from olsim.sim.run.automaton import BLANK, Automaton
from olsim.sim.run.draws import Dice
from olsim.sim.run.outcome import NEVER, History, judge
from olsim.sim.run.recorder import Recorder
from olsim.sim.run.runs import NOTHING, Ints, Runs
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.score import Scorer
from olsim.sim.run.speech import Speech

_TRANSITIONS_KEPT = 500_000

Schedules = Callable[[tuple[Voice, ...], float | None], Schedule]
"""Makes a schedule, or finds one that is already worked out."""


class Simulator:
    """Runs a condition. What it has worked out for some runs, it reuses for the next."""

    def __init__(self, condition: Condition, schedules: Schedules = Schedule) -> None:
        self.condition = condition
        self.schedule = schedules(condition.community.voices, condition.probe_every)
        self._forget()

    def run(self, indices: range, *, steps: bool = True, probe: bool = False) -> Runs:
        """With `probe`, a scenario that sets no probes gets them at steps 0, 1, 2, 4, 8..."""
        if len(self.automaton) > _TRANSITIONS_KEPT or self.condition.learner.gradual:
            self._forget()
        runs = np.arange(indices.start, indices.stop)
        recorder = Recorder(
            self.scorer, self.schedule, self.automaton, runs, steps=steps, probe=probe
        )
        with _without_gc():
            for finished in self._listen(runs, recorder.dice):
                recorder.add(*finished)
        return recorder.runs()

    def _forget(self) -> None:
        community = self.condition.community
        self.automaton = Automaton(self.condition.learner, community.data, len(community.meant))
        self.scorer = Scorer(self.condition)

    def _listen(self, runs: Ints, dice: Dice) -> Iterator[tuple[Ints, History, Ints, Ints, Ints]]:
        """Feed the runs a block of steps at a time, and yield those that end in each block.

        A run may be walked past its end, which is harmless: a learner has no side effects.
        """
        condition, automaton = self.condition, self.automaton
        speech, live = (
            Speech(condition.community, condition.order, condition.seed, self.schedule, runs),
            np.arange(len(runs)),
        )
        start = np.full((1, len(runs)), automaton.START)
        first = automaton.walk(np.full(len(runs), BLANK, np.int32), start, dice, live, 0)
        history = History(np.full(start.shape, NOTHING, np.int32), *first)
        while len(live):
            since = len(history.states) - 1
            wanted = since + since // 2 + 1 if condition.stop_early else condition.budget
            data = speech.block(since, self.schedule.end_of_pass(wanted, condition.budget), live)
            block = (
                data.astype(np.int32),
                *automaton.walk(history.states[-1], data, dice, live, since + 1),
            )
            history = History(*map(np.concatenate, zip(history, block, strict=True)))
            verdicts = judge(history, since, condition, self.schedule, automaton)
            if (ended := verdicts.end < NEVER).any():
                end, outcome, cycle_start = (column[ended] for column in verdicts)
                yield live[ended], _columns(history, ended), end, outcome, cycle_start
                live, history = live[~ended], _columns(history, ~ended)


def _columns(history: History, chosen: NDArray[np.bool_]) -> History:
    return History(*(array.compress(chosen, axis=1) for array in history))


@contextmanager
def _without_gc() -> Iterator[None]:
    """States and events are many and never cyclic, so looking for cycles only wastes time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()

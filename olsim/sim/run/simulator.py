"""The simulator. A single run and a sweep's thousands go through the same code."""

from collections.abc import Callable, Iterator

import numpy as np

from olsim.scenario.condition import Condition, Voice
from olsim.sim.run.automaton import Automaton
from olsim.sim.run.chunk import Chunk, LastChunk
from olsim.sim.run.cohort import Cohort
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.score import Scorer
from olsim.sim.run.speech import Speech

# What an automaton has worked out is forgotten past these sizes. Only many runs gain by more.
_TRANSITIONS_KEPT = 500_000
_TRANSITIONS_KEPT_PER_RUN = 30_000

Schedules = Callable[[tuple[Voice, ...]], Schedule]
"""Makes a schedule, or finds one that is already worked out."""


def automaton_for(condition: Condition, *, steps: bool) -> Automaton:
    """A new automaton. Without `steps`, no one will ask it for the events of a reaction."""
    community = condition.community
    return Automaton(condition.learner, community.data, len(community.meant))


class Simulator:
    """Runs a condition. What it has worked out for some runs, it reuses for the next.

    With `probe`, a scenario that sets no probes gets them at steps 0, 1, 2, 4, 8 and so on.
    """

    def __init__(self, condition: Condition, schedules: Schedules = Schedule) -> None:
        self.condition = condition
        self.schedule = schedules(condition.community.voices)
        self._forget(steps=True)

    def run(self, indices: range, *, steps: bool = True, probe: bool = False) -> LastChunk:
        """Some runs in one chunk, however long they are."""
        cohort = self._cohort(indices, steps=steps, probe=probe)
        for _ in self._feed(cohort, indices):
            pass
        return cohort.last_chunk()

    def chunks(self, indices: range, *, steps: bool = True, probe: bool = False) -> Iterator[Chunk]:
        """Some runs in as many chunks as it takes to keep memory flat in the budget."""
        cohort = self._cohort(indices, steps=steps, probe=probe)
        for _ in self._feed(cohort, indices):
            if cohort.full:
                yield self._cut(cohort, steps=steps)
        yield cohort.last_chunk()

    def _cohort(self, indices: range, *, steps: bool, probe: bool) -> Cohort:
        self._forget_if_large(len(indices), steps=steps)
        runs = np.arange(indices.start, indices.stop)
        parts = self.automaton, self.scorer, self.schedule
        return Cohort(self.condition, *parts, runs, steps=steps, probe=probe)

    def _feed(self, cohort: Cohort, indices: range) -> Iterator[None]:
        """Speak to the runs until all have ended, with a pause after each block."""
        condition = self.condition
        runs = np.arange(indices.start, indices.stop)
        speech = Speech(condition.community, condition.order, condition.seed, self.schedule, runs)
        while len(cohort.live):
            cohort.hear(speech.block(cohort.step, cohort.next_stop(), cohort.live))
            yield

    def _cut(self, cohort: Cohort, *, steps: bool) -> Chunk:
        chunk = cohort.cut()
        if self._forget_if_large(len(cohort.live), steps=steps):
            cohort.move_to(self.automaton, self.scorer)
        return chunk

    def _forget_if_large(self, runs: int, *, steps: bool) -> bool:
        limit = min(_TRANSITIONS_KEPT, _TRANSITIONS_KEPT_PER_RUN * runs)
        large = self.condition.learner.gradual or len(self.automaton) > limit
        if large:
            self._forget(steps=steps)
        return large

    def _forget(self, *, steps: bool) -> None:
        self.automaton = automaton_for(self.condition, steps=steps)
        self.scorer = Scorer(self.condition)

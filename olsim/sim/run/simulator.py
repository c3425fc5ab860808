"""The simulator. A single run and a sweep's thousands go through the same code."""

from collections.abc import Callable, Iterator

import numpy as np

from olsim.scenario.condition import Condition, Voice
from olsim.sim.run.chunk import Chunk, LastChunk
from olsim.sim.run.cohort import Cohort
from olsim.sim.run.gearbox import Gearbox
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.score import Scorer
from olsim.sim.run.speech import Speech

# What an automaton has worked out is forgotten past these sizes. Only many runs gain by more.
_TRANSITIONS_KEPT = 500_000
_TRANSITIONS_KEPT_PER_RUN = 30_000

Schedules = Callable[[tuple[Voice, ...]], Schedule]
"""Makes a schedule, or finds one that is already worked out."""


class Simulator:
    """Runs a condition. What it has worked out for some runs, it reuses for the next.

    With `probe`, a scenario that sets no probes gets them at steps 0, 1, 2, 4, 8 and so on.
    `planned` is how many runs like these the whole job has, which may be worth compiling for.
    """

    def __init__(
        self, condition: Condition, schedules: Schedules = Schedule, planned: int = 1
    ) -> None:
        self.condition = condition
        self.gearbox = Gearbox(condition, planned)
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
        self.gearbox.planned = max(self.gearbox.planned, len(indices))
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
            data = speech.block(cohort.step, cohort.next_stop(), cohort.live)
            with self.gearbox.timing(data.size):
                cohort.hear(data)
            yield
        self.gearbox.finished(len(runs))

    def _cut(self, cohort: Cohort, *, steps: bool) -> Chunk:
        chunk = cohort.cut()
        if self._forget_if_large(len(cohort.live), steps=steps):
            cohort.move_to(self.automaton, self.scorer)
        return chunk

    def _forget_if_large(self, runs: int, *, steps: bool) -> bool:
        limit = min(_TRANSITIONS_KEPT, _TRANSITIONS_KEPT_PER_RUN * runs)
        large = not self.gearbox.keeps(self.automaton) or len(self.automaton) > limit
        if large:
            self._forget(steps=steps)
        return large

    def _forget(self, *, steps: bool) -> None:
        self.automaton = self.gearbox.automaton(steps=steps)
        self.scorer = Scorer(self.condition)

"""The simulator. A single run and a sweep's thousands go through the same code."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from olsim import activity
from olsim.scenario.condition import Condition, Voice
from olsim.sim.run.chunk import Chunk, Ints, LastChunk
from olsim.sim.run.cohort import Cohort
from olsim.sim.run.gearbox import Gearbox
from olsim.sim.run.recital import StreamSchedule, speech_of
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.scorer import Scorer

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
        stream = condition.community.stream
        self.schedule = StreamSchedule(stream) if stream else schedules(condition.community.voices)
        self._forget(steps=True)

    def run(self, indices: range, *, steps: bool = True, probe: bool = False) -> LastChunk:
        """Some runs in one chunk, however long they are."""
        (chunk,) = self.chunks(indices, steps=steps, probe=probe, uncut=True)
        assert isinstance(chunk, LastChunk)
        return chunk

    def chunks(
        self, indices: range, *, steps: bool = True, probe: bool = False, uncut: bool = False
    ) -> Iterator[Chunk]:
        """Some runs in as many chunks as it takes to keep memory flat in the budget."""
        condition = self.condition
        runs = np.arange(indices.start, indices.stop)
        cohort = self.cohort(runs, steps=steps, probe=probe)
        speech = speech_of(
            condition.community, condition.order, condition.seed, self.schedule, runs
        )
        while len(cohort.live):
            self.hear(cohort, speech.block(cohort.step, cohort.next_stop(), cohort.live))
            if cohort.full and not uncut:
                chunk = self.cut(cohort, steps=steps)
                yield replace(chunk, said_by=speech.said_by(chunk))
        self.gearbox.finished(len(runs))
        last = cohort.last_chunk()
        yield replace(last, said_by=speech.said_by(last))

    def cohort(self, runs: Ints, *, steps: bool, probe: bool = False) -> Cohort:
        """Start some runs, for a caller that will say what they hear."""
        self.gearbox.planned = max(self.gearbox.planned, len(runs))
        self._forget_if_large(len(runs), steps=steps)
        parts = self.automaton, self.scorer, self.schedule
        return Cohort(self.condition, *parts, runs, steps=steps, probe=probe)

    def hear(self, cohort: Cohort, data: Ints) -> None:
        with self.gearbox.timing(data.size):
            cohort.hear(data)
        activity.report(f"has heard {cohort.step:,} of at most {self.condition.budget:,} forms")

    def cut(self, cohort: Cohort, *, steps: bool) -> Chunk:
        """Take a chunk from a cohort, which goes on with this simulator's latest automaton."""
        chunk = cohort.cut()
        self._forget_if_large(len(cohort.live), steps=steps)
        cohort.move_to(self.automaton, self.scorer)
        return chunk

    def _forget_if_large(self, runs: int, *, steps: bool) -> None:
        limit = min(_TRANSITIONS_KEPT, _TRANSITIONS_KEPT_PER_RUN * runs)
        if not self.gearbox.keeps(self.automaton, runs) or len(self.automaton) > limit:
            self._forget(steps=steps)

    def _forget(self, *, steps: bool) -> None:
        self.automaton = self.gearbox.automaton(steps=steps)
        self.scorer = Scorer(self.condition)

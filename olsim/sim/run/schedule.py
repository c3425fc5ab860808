"""Who speaks when. Speakers and probes are SimPy processes.

A schedule says nothing of what is said, so all the runs of a condition share one.
"""

from array import array
from bisect import bisect_left
from collections.abc import Generator, Sequence
from fractions import Fraction
from itertools import count
from math import lcm

import simpy

from olsim.ot.errors import TooLargeError
from olsim.scenario.condition import Voice

MAX_PROBES = 1_000_000

_Process = Generator[simpy.Event, None, None]


class Schedule:
    """Grows on demand. Entry `i` of `speaker`, `turn` and `time` is for step `i + 1`."""

    def __init__(self, speakers: Sequence[Voice], probe_every: float | None) -> None:
        self.speaker = array("q")
        self.turn = array("q")
        """How many forms the speaker has said before, counting its opening as negative."""
        self.time = array("d")
        self.passes = array("q", [0])
        """Steps by which every speaker has said all its forms since the one before."""
        self.probes: list[tuple[int, float]] = []
        """The step and time of each."""
        self.steady: int | None = None
        """The step after which speakers and their positions repeat every `period` steps."""

        intervals = [1 / _exact(speaker.rate) for speaker in speakers]
        onsets = [_exact(speaker.onset) for speaker in speakers]
        rounds = [s.forms * interval for s, interval in zip(speakers, intervals, strict=True)]
        probing = [_exact(probe_every)] if probe_every else []
        # Time runs in whole ticks, a slot for each process, so that no two events coincide and
        # rounding cannot disturb a repeating order.
        self._slots = len(speakers) + 1
        self._unit = lcm(*(time.denominator for time in (*intervals, *onsets, *probing)))
        repeat = lcm(*map(self._ticks, rounds))
        self.period = sum(repeat // self._ticks(interval) for interval in intervals)

        self._env = simpy.Environment()
        self._speakers = len(speakers)
        self._unsteady, self._unfinished = len(speakers), set(range(len(speakers)))
        for i, speaker in enumerate(speakers):
            onset, interval = self._ticks(onsets[i]) + i, self._ticks(intervals[i])
            self._env.process(self._speak(i, speaker, onset, interval))
        for interval in map(self._ticks, probing):
            self._env.process(self._probe(interval))

    def reach(self, step: int) -> None:
        advance, said = self._env.step, self.time
        while len(said) < step:
            advance()

    def end_of_pass(self, step: int, limit: int) -> int:
        """The first end of a pass from `step` on, or `limit` if that comes first."""
        self.reach(min(step, limit))
        while self.passes[-1] < step and len(self.time) < limit:
            self._env.step()
        later = bisect_left(self.passes, step)
        return min(self.passes[later], limit) if later < len(self.passes) else limit

    def _speak(self, i: int, speaker: Voice, onset: int, interval: int) -> _Process:
        env, size, began = self._env, speaker.forms, -1
        yield env.timeout(onset)
        for turn in count(-speaker.opening):
            if turn == 0:
                self._unsteady -= 1
                self.steady = None if self._unsteady else len(self.time)
            if turn >= 0 and turn % size == 0:
                began = len(self.time)
            self.speaker.append(i)
            self.turn.append(turn)
            self.time.append(env.now // self._slots / self._unit)
            if turn % size == size - 1 and began >= self.passes[-1]:
                self._unfinished.discard(i)
                if not self._unfinished:
                    self.passes.append(len(self.time))
                    self._unfinished.update(range(self._speakers))
            yield env.timeout(interval)

    def _probe(self, interval: int) -> _Process:
        yield self._env.timeout(self._slots - 1)
        while len(self.probes) < MAX_PROBES:
            self.probes.append((len(self.time), self._env.now // self._slots / self._unit))
            yield self._env.timeout(interval)
        raise TooLargeError(f"a run may have at most {MAX_PROBES:,} probes; raise probe_every")

    def _ticks(self, time: Fraction) -> int:
        return int(time * self._unit) * self._slots


def _exact(number: float) -> Fraction:
    return Fraction(number).limit_denominator(1_000_000)

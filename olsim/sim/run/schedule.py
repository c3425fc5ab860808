"""Who speaks when. Each speaker is a SimPy process.

A schedule says nothing of what is said, so all the runs of a condition share one. The speakers
are simulated until their turns are seen to repeat, and all later turns follow by arithmetic.
"""

from array import array
from bisect import bisect_left
from collections.abc import Generator, Sequence
from fractions import Fraction
from itertools import count
from math import lcm
from typing import NamedTuple

import numpy as np
import simpy

from olsim.scenario.condition import Voice
from olsim.sim.run.chunk import Floats, Ints

_EXACT_IN_A_FLOAT = 1 << 53
_FINEST_FRACTION = 1_000_000


class _Loop(NamedTuple):
    """A stretch from one end of a pass to another, which repeats for ever."""

    start: int
    steps: int
    ticks: int
    turns: Ints
    """How many each speaker has in it."""


class Schedule:
    """A pass ends when every speaker has said all its forms since the last one ended."""

    def __init__(self, voices: Sequence[Voice]) -> None:
        intervals = [1 / exact(voice.rate) for voice in voices]
        onsets = [exact(voice.onset) for voice in voices]
        # Time runs in whole ticks, so that rounding cannot disturb a repeating order.
        self._ticks_per_unit = lcm(*(time.denominator for time in (*intervals, *onsets)))
        self._intervals = [int(interval * self._ticks_per_unit) for interval in intervals]
        rounds = [v.forms * ticks for v, ticks in zip(voices, self._intervals, strict=True)]
        self._period_ticks = lcm(*rounds)

        self.period = sum(self._period_ticks // interval for interval in self._intervals)
        self.steady: int | None = None
        """The step after which speakers and their forms repeat every `period` steps."""

        # What has been simulated. Entry `i` of the first three is for step `i + 1`.
        self._speakers = array("i")
        self._turns = array("i")
        self._times = array("d")
        self._passes = array("q", [0])
        self._pass_at_phase: dict[int, int] = {}
        self._loop: _Loop | None = None

        self._unsteady = set(range(len(voices)))
        self._unfinished = set(range(len(voices)))
        self._env = simpy.Environment()
        for speaker, voice in enumerate(voices):
            onset = int(onsets[speaker] * self._ticks_per_unit)
            self._env.process(self._speak(speaker, voice, onset))

    def turns(self, start: int, stop: int) -> tuple[Ints, Ints]:
        """For each step after `start` up to `stop`: its speaker, and that speaker's turn.

        Turns count from 0, with those of an opening below 0.
        """
        entries, laps = self._locate(start, stop)
        speakers = np.frombuffer(self._speakers, np.int32)[entries].astype(np.int64)
        turns = np.frombuffer(self._turns, np.int32)[entries].astype(np.int64)
        if self._loop:
            turns += laps * self._loop.turns[speakers]
        return speakers, turns

    def times(self, start: int, stop: int) -> Floats:
        """The time of each step after `start` up to `stop`."""
        entries, laps = self._locate(start, stop)
        times: Floats = np.frombuffer(self._times)[entries]
        if self._loop:
            ticks = np.rint(times * self._ticks_per_unit) + laps * float(self._loop.ticks)
            times = np.where(laps, ticks / self._ticks_per_unit, times)
        return times

    def passes(self, start: int, stop: int) -> Ints:
        """The steps from `start` to `stop` at which a pass ends."""
        entries, _ = self._locate(max(start - 1, 0), stop)
        simulated = np.frombuffer(self._passes, np.int64)
        found = simulated.take(simulated.searchsorted(entries + 1), mode="clip")
        ends = np.flatnonzero(found == entries + 1) + max(start, 1)
        return ends if start else np.append(0, ends)

    def end_of_pass(self, step: int, limit: int) -> int:
        """The first end of a pass from `step` on, or `limit` if that comes first."""
        while not self._loop and self._passes[-1] < step and len(self._times) < limit:
            self._env.step()
        skipped = 0
        if self._loop and step > self._loop.start:
            skipped = (step - self._loop.start) // self._loop.steps * self._loop.steps
        later = bisect_left(self._passes, step - skipped)
        return min(self._passes[later] + skipped, limit) if later < len(self._passes) else limit

    def _locate(self, start: int, stop: int) -> tuple[Ints, Ints]:
        """For each step, the simulated entry that it repeats, and after how many laps."""
        while not self._loop and len(self._times) < stop:
            self._env.step()
        entries = np.arange(start, stop)
        if not self._loop:
            return entries, np.zeros_like(entries)
        laps = np.maximum(entries - self._loop.start, 0) // self._loop.steps
        return entries - laps * self._loop.steps, laps

    def _speak(self, speaker: int, voice: Voice, onset: int) -> Generator[simpy.Event, None, None]:
        # A tick has a slot for each speaker, so that at equal times they go in their listed order.
        slots = len(self._intervals)
        yield self._env.timeout(onset * slots + speaker)
        round_began = -1
        for turn in count(-voice.opening):
            if turn == 0:
                self._become_steady(speaker)
            if turn >= 0 and turn % voice.forms == 0:
                round_began = len(self._times)
            self._speakers.append(speaker)
            self._turns.append(turn)
            self._times.append(self._env.now // slots / self._ticks_per_unit)
            if (turn + 1) % voice.forms == 0 and round_began >= self._passes[-1]:
                self._finish_round(speaker)
            yield self._env.timeout(self._intervals[speaker] * slots)

    def _become_steady(self, speaker: int) -> None:
        self._unsteady.remove(speaker)
        if not self._unsteady:
            self.steady = len(self._times)

    def _finish_round(self, speaker: int) -> None:
        self._unfinished.discard(speaker)
        if self._unfinished:
            return
        step = len(self._times)
        self._passes.append(step)
        self._unfinished.update(range(len(self._intervals)))
        earlier = self._pass_at_phase.setdefault(step % self.period, step)
        if earlier < step and self._ticks_per_unit < _EXACT_IN_A_FLOAT:
            ticks = (step - earlier) // self.period * self._period_ticks
            turns = np.array([ticks // interval for interval in self._intervals])
            self._loop = _Loop(earlier, step - earlier, ticks, turns)


def exact(number: float) -> Fraction:
    """The simple fraction that a user meant by a rate or a time."""
    return Fraction(number).limit_denominator(_FINEST_FRACTION)

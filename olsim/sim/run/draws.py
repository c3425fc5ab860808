"""Counter-based randomness: a draw is a function of the seed, the run, the stream and a number.

So any run can be rebuilt alone, and NumPy can draw for many runs at once. There is one key for
each run and stream.
"""

from bisect import bisect_right
from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate
from time import thread_time

import numpy as np
from numpy.typing import NDArray

from olsim.learners.chance import DRAWS_IN_A_STEP, Chance
from olsim.learners.loop.noise import BLOCK, Words, add_noise, fill_block, unit, word
from olsim.ot.compiled import Routine

__all__ = ["Dice", "Stream", "Words", "keys", "uniform", "word"]

_fill_block = Routine(fill_block)


class Stream(IntEnum):
    """Streams are separate so that learners, whatever they draw, hear the same data."""

    CHOICE = 0
    EVALUATION = 1
    ORDER = 2
    NOISE = 3
    SLIP = 4
    TEACHER = 5
    """Whom a child listens to."""
    TURN = 6
    """Which of those speaks."""
    SAMPLE = 16
    """A learner's draws other than its picks and its first noise in a step."""


def keys(seed: int, runs: NDArray[np.int64], stream: Stream, speaker: int = 0) -> Words:
    base = word(word(word(0, seed), int(stream)), speaker)
    return word(np.array([base], np.uint64), runs.astype(np.uint64))


def uniform(keys: Words, numbers: NDArray[np.int64]) -> NDArray[np.float64]:
    """Draws from [0, 1): a row for each number and a column for each key."""
    draws: NDArray[np.float64] = unit(word(keys, numbers.astype(np.uint64)[:, None]))
    return draws


class Dice(Chance):
    """The chance of each of some runs. Set `run` and `step` before a learner draws."""

    def __init__(self, seed: int, runs: NDArray[np.int64]) -> None:
        super().__init__()
        self.run = 0
        self.noise_keys = keys(seed, runs, Stream.EVALUATION)
        self.sample_keys = keys(seed, runs, Stream.SAMPLE)
        self._choice_keys = keys(seed, runs, Stream.CHOICE)
        # What has been drawn at one step of one run.
        self._moment: tuple[int, int] | None = None
        self._words = 0
        self._noises = 0
        # The first noise of some steps, and the run, width and deviation that it is for.
        self._block = np.empty((BLOCK, 0))
        self._block_steps = range(0)
        self._block_for: tuple[int, int, float] | None = None

    def begin(self) -> None:
        super().begin()
        self._moment = None

    def draw(self, count: int, earlier: int) -> int:
        return self._choice(earlier) * count >> 64

    def draw_weighted(self, chances: Sequence[float], earlier: int) -> int:
        return bisect_right(list(accumulate(chances[:-1])), unit(self._choice(earlier)))

    def bits(self) -> int:
        self._sample()
        number = self.step * DRAWS_IN_A_STEP + self._words
        self._words += 1
        return word(self.sample_keys.item(self.run), number)

    def uniform(self) -> float:
        return float(unit(self.bits()))

    def noise(self, count: int, deviation: float) -> Sequence[float] | None:
        if not deviation:
            return None
        self._sample()
        self._noises += 1
        if self._noises == 1:
            return self._first_noise(count, float(deviation))
        noise = [0.0] * count
        add_noise(noise, deviation, [self.bits(), 0], noise)  # type: ignore[arg-type]
        return noise

    def _choice(self, earlier: int) -> int:
        return word(self._choice_keys.item(self.run), self.step * DRAWS_IN_A_STEP + earlier)

    def _sample(self) -> None:
        self.sampled = True
        if self._moment != (self.run, self.step):
            self._moment = (self.run, self.step)
            self._words = self._noises = 0

    def _first_noise(self, count: int, deviation: float) -> list[float]:
        """The same as the inner loop draws."""
        step = self.step
        as_before = self._block_for == (self.run, count, deviation)
        if not (as_before and step in self._block_steps):
            # Draw ahead only for a run that is being followed from step to step.
            stop = (step // BLOCK + 1) * BLOCK if as_before else step + 1
            self._block = np.empty((BLOCK, count))
            self._block_steps = range(step, stop)
            self._block_for = (self.run, count, deviation)
            began = thread_time()
            _fill_block(self.noise_keys, self.run, step, stop - 1, deviation, self._block)
            _fill_block.charge(thread_time() - began)
        noise: list[float] = self._block[step % BLOCK].tolist()
        return noise

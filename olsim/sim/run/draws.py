"""Counter-based randomness: a draw is a function of the seed, the run, the stream and a number.

So any run can be rebuilt alone, and NumPy can draw for many runs at once. The generator is
SplitMix64 (Steele, Lea & Flood 2014), with one key for each run and stream.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from olsim.learners.chance import Chance

Words = NDArray[np.uint64]
_Word = TypeVar("_Word", int, Words)

_GAMMA, _MASK = 0x9E3779B97F4A7C15, (1 << 64) - 1
_NORMALS_AHEAD, _RANKINGS_AHEAD = 512, 8


class Stream(IntEnum):
    """Streams are separate so that learners, whatever they draw, hear the same data."""

    CHOICE = 0
    EVALUATION = 1
    ORDER = 2
    NOISE = 3
    SLIP = 4


def word(key: _Word, number: _Word) -> _Word:
    """Sixty-four random bits, for ints or for arrays that broadcast together."""
    z: Any = key + (number + 1) * _GAMMA & _MASK
    z ^= z >> 30
    z *= 0xBF58476D1CE4E5B9
    z &= _MASK
    z ^= z >> 27
    z *= 0x94D049BB133111EB
    z &= _MASK
    z ^= z >> 31
    mixed: _Word = z
    return mixed


def keys(seed: int, runs: NDArray[np.int64], stream: Stream, speaker: int = 0) -> Words:
    base = word(word(word(0, seed), int(stream)), speaker)
    return word(np.array([base], np.uint64), runs.astype(np.uint64))


def uniform(keys: Words, numbers: NDArray[np.int64]) -> NDArray[np.float64]:
    """Draws from [0, 1): a row for each number and a column for each key."""
    return (word(keys, numbers.astype(np.uint64)[:, None]) >> 11) * 2.0**-53


class Dice(Chance):
    """The chance of each of some runs. Set `run` and `step` before a learner draws."""

    def __init__(self, seed: int, runs: NDArray[np.int64]) -> None:
        super().__init__()
        self.run = 0
        self._choices = keys(seed, runs, Stream.CHOICE)
        self._evaluations = keys(seed, runs, Stream.EVALUATION)
        self._block: tuple[float, ...] = ()
        self._normals = np.empty((0, 0))
        self._ranked: tuple[object, ...] = ()
        self._rankings: list[list[int]] = []
        self._first = 0

    def draw(self, count: int, earlier: int) -> int:
        return word(self._choices.item(self.run), self.step << 24 | earlier) * count >> 64

    def ranking(self, values: tuple[float, ...], deviation: float) -> Sequence[int] | None:
        if not deviation:
            return None
        row, ranked = self.step - self._first, (self.run, deviation, values)
        if not (same := ranked == self._ranked) or not 0 <= row < len(self._rankings):
            # NumPy ranks several steps for the price of one, and most steps change no value.
            ahead = _RANKINGS_AHEAD + (2 * len(self._rankings) if same else 0)
            disharmony = self.normals(len(values), deviation)[:ahead] + values
            self._rankings = _singletons(len(values))[(-disharmony).argsort(kind="stable")].tolist()
            self._ranked, self._first, row = ranked, self.step, 0
        return self._rankings[row]

    def normals(self, count: int, deviation: float) -> NDArray[np.float64]:
        """A row of normal deviates for this step, and for each of some that follow it."""
        block, row = divmod(self.step, _NORMALS_AHEAD)
        if self._block != (self.run, block, count, deviation):
            self._block, size = (self.run, block, count, deviation), _NORMALS_AHEAD * count // 2
            numbers = np.arange(block * size, (block + 1) * size)
            # Box-Muller, with the radius and the angle from the two halves of one word.
            words = word(self._evaluations[self.run, None], numbers.astype(np.uint64))
            radius = deviation * np.sqrt(-2 * np.log(((words >> 32) + 1) * 2.0**-32))
            angle = (words & 0xFFFFFFFF) * (2 * np.pi * 2.0**-32)
            cosine = np.cos(angle)
            sine = np.copysign(np.sqrt(1 - cosine**2), np.pi - angle)  # quicker than np.sin
            self._normals = np.append(radius * cosine, radius * sine).reshape(-1, count)
        return self._normals[row:]


@cache
def _singletons(count: int) -> NDArray[np.object_]:
    """Each constraint as a stratum of its own."""
    return np.array([1 << c for c in range(count)], object)

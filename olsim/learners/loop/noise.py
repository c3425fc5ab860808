"""Counter-based randomness, as kernels: a draw is a function of a key and a number.

The generator is SplitMix64 (Steele, Lea & Flood 2014).
"""

from math import log, pi, sqrt
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from olsim.ot.compiled import kernel, unsigned
from olsim.ot.values import Floats

Words = NDArray[np.uint64]
_Word = TypeVar("_Word", int, Words)

BLOCK = 512
"""The noise of this many steps is drawn together: the second half pairs with the first."""

_GAMMA = 0x9E3779B97F4A7C15
_MASK = (1 << 64) - 1

# An angle is 32 bits. The high ones index a table, and a short series does for the rest.
_FINE_BITS = 22
_RADIANS = 2 * pi / 2**32
_COARSE = np.arange(0, 2**32, 2**_FINE_BITS) * _RADIANS
_COSINES = np.cos(_COARSE)
_SINES = np.sin(_COARSE)


@unsigned("z")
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


@kernel
def unit(bits: Any) -> Any:
    """A word, or each of an array of them, as a draw from [0, 1)."""
    return (bits >> 11) * 2.0**-53


@kernel
def normal_pair(bits: int, deviation: float) -> tuple[float, float]:
    """Box-Muller, with the radius and the angle from the two halves of one word."""
    radius = deviation * sqrt(-2 * log(((bits >> 32) + 1) * 2.0**-32))
    coarse = (bits & 0xFFFFFFFF) >> _FINE_BITS
    fine = (bits & (1 << _FINE_BITS) - 1) * _RADIANS
    # As exact as the library's sine and cosine, which would take most of the whole loop's time.
    square = fine * fine
    cosine = radius * (1 - square * (1 / 2 - square * (1 / 24)))
    sine = radius * fine * (1 - square * (1 / 6 - square * (1 / 120)))
    coarse_cosine = float(_COSINES[coarse])
    coarse_sine = float(_SINES[coarse])
    return coarse_cosine * cosine - coarse_sine * sine, coarse_sine * cosine + coarse_cosine * sine


@kernel
def fill_block(
    keys: Words, run: int, first: int, last: int, deviation: float, noise: Floats
) -> None:
    """Draw the noise of the steps from `first` to `last`, or to the end of their block.

    `noise` has a row for each step of a block, and a column for each constraint.
    """
    half = BLOCK // 2
    width = noise.shape[1]
    block, start = divmod(first, BLOCK)
    for row in range(start, min(start + half, start + last - first + 1, BLOCK)):
        paired = row % half
        for c in range(width):
            bits = word(keys[run], (block * half + paired) * width + c)
            noise[paired, c], noise[paired + half, c] = normal_pair(bits, deviation)


@kernel
def next_word(stream: Words) -> int:
    """From a stream, which is a key and the count of the words taken so far."""
    bits: int = word(stream[0], stream[1])
    stream[1] += 1
    return bits


@kernel
def add_noise(values: Floats, deviation: float, stream: Words, noisy: Floats) -> None:
    for c in range(0, len(values), 2):
        first, second = normal_pair(next_word(stream), deviation)
        noisy[c] = values[c] + first
        if c + 1 < len(values):
            noisy[c + 1] = values[c + 1] + second

"""Each candidate of a set against all the others, whose sets are rows of bits.

`below[c, n]` is the set of the candidates that have fewer than n marks on constraint c.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from olsim.ot.compiled import Routine, kernel

Marks = NDArray[np.uint16]
"""A row for each candidate, and no two alike."""

_BITS = 63
"""Of a word. Leaving out the sign makes Python's integers and numba's agree."""
_SECONDS_A_STEP = 1e-6
"""Interpreted, for one candidate, one constraint and one word of rivals."""


def unbounded(marks: Marks) -> list[bool]:
    """Whether each is bounded by no single other."""
    return _judge(_find_unbounded, marks)


def can_win(marks: Marks) -> list[bool]:
    """Whether some ranking picks each."""
    return _judge(_find_contenders, marks)


def _judge(routine: Routine, marks: Marks) -> list[bool]:
    excess = marks - marks.min(axis=0)
    excess = np.ascontiguousarray(excess[:, excess.any(axis=0)], np.int64)
    size, width = excess.shape
    words = -(-size // _BITS)
    below = np.zeros((width, int(excess.max()) + 2, words), np.int64)
    verdicts = np.zeros(size, np.bool_)
    routine.charge(size * width * words * _SECONDS_A_STEP)
    routine(excess, below, np.empty(words, np.int64), np.empty(width, np.int64), verdicts)
    return list(verdicts.tolist())


@kernel
def _tabulate(marks: Any, below: Any) -> None:
    width, levels, words = below.shape
    for c in range(width):
        for x in range(len(marks)):
            below[c, marks[x, c] + 1, x // _BITS] |= 1 << x % _BITS
        for level in range(1, levels):
            for word in range(words):
                below[c, level, word] |= below[c, level - 1, word]


@kernel
def _any_below(below: Any, c: int, level: int, rivals: Any) -> bool:
    for word in range(len(rivals)):  # noqa: SIM110 (numba has no generator expressions)
        if rivals[word] & below[c, level, word]:
            return True
    return False


@kernel
def _keep_below(below: Any, c: int, level: int, rivals: Any) -> None:
    for word in range(len(rivals)):
        rivals[word] &= below[c, level, word]


@kernel
def _start(x: int, rivals: Any) -> None:
    """Everyone but the candidate itself is in the running."""
    for word in range(len(rivals)):
        rivals[word] = -1
    rivals[x // _BITS] ^= 1 << x % _BITS


def _routine(function: Callable[..., None]) -> Routine:
    return Routine(kernel(function))


@_routine
def _find_unbounded(marks: Any, below: Any, rivals: Any, _: Any, verdicts: Any) -> None:
    width, levels, _words = below.shape
    _tabulate(marks, below)
    for x in range(len(marks)):
        _start(x, rivals)
        for c in range(width):
            _keep_below(below, c, marks[x, c] + 1, rivals)
        verdicts[x] = not _any_below(below, 0, levels - 1, rivals)


@_routine
def _find_contenders(marks: Any, below: Any, rivals: Any, unplaced: Any, verdicts: Any) -> None:
    """RCD: place any constraint on which no rival that is still in the running does better."""
    _tabulate(marks, below)
    for x in range(len(marks)):
        _start(x, rivals)
        for c in range(len(unplaced)):
            unplaced[c] = c
        left = len(unplaced)
        before = left + 1
        while 0 < left < before:
            before = left
            left = 0
            for place in range(before):
                c = unplaced[place]
                if _any_below(below, c, marks[x, c], rivals):
                    unplaced[left] = c
                    left += 1
                else:
                    _keep_below(below, c, marks[x, c] + 1, rivals)
        verdicts[x] = left == 0

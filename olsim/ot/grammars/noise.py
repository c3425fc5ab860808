"""A fixed sample of evaluation noise, so that an estimate depends on the grammar alone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from olsim.ot.grammars.stack import Floats, Stack

_CELLS_AT_ONCE = 1 << 20
"""Evaluations times candidates. It bounds the memory used."""


def at_once(stack: Stack) -> int:
    """How many evaluations of all its candidates to take together."""
    return max(1, _CELLS_AT_ONCE // len(stack))


def disharmonies(
    values: Sequence[float], noise: float, evaluations: int, rows: int
) -> Iterator[Floats]:
    """The values with noise added, a row for each evaluation, in blocks of so many rows."""
    deviates = normal_deviates(evaluations, len(values))
    for first in range(0, len(deviates), rows):
        yield deviates[first : first + rows] * noise + values


@lru_cache(maxsize=2)
def normal_deviates(evaluations: int, constraints: int) -> Floats:
    """A Latin hypercube: each column has the same evenly spaced quantiles, in its own order."""
    quantile = NormalDist().inv_cdf
    quantiles = np.array([quantile((i + 0.5) / evaluations) for i in range(evaluations)])
    shuffler = np.random.RandomState(0)  # NumPy never changes this generator's stream
    return np.column_stack([shuffler.permutation(quantiles) for _ in range(constraints)])

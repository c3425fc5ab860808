"""Multiplying small matrices on one thread."""

import numpy as np
from numpy.typing import NDArray

_ON_ONE_THREAD = 1 << 18
"""Past this many multiplications OpenBLAS starts threads. While a sweep has every core busy they
only wait for each other, which has taken hundreds of times as long as the product itself."""


def product(left: NDArray[np.float64], right: NDArray[np.float64]) -> NDArray[np.float64]:
    result = np.empty((len(left), right.shape[1]))
    rows = max(1, _ON_ONE_THREAD // max(right.size, 1))
    for start in range(0, len(left), rows):
        np.matmul(left[start : start + rows], right, out=result[start : start + rows])
    return result

"""Finding at one stroke all the data on which a hierarchy makes no error."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import unpack
from olsim.ot.data import Datum
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.readings import comparisons


class Screen:
    """The rows of all the data as one table, which is hardly slower to test than one datum's.

    A learner that changes only when it errs is then spared most of what it hears.
    """

    def __init__(self, data: Sequence[Datum], width: int) -> None:
        readings = [datum.readings[0] for datum in data]
        self._table = comparisons(readings, width)
        self._first_rows = list(accumulate((r.size for r in readings[:-1]), initial=0))
        self._overt = np.array([not datum.hidden for datum in data])
        """The others are parsed, which is an event even when there is no error."""

    def passes(self, hierarchies: Sequence[Hierarchy]) -> NDArray[np.bool_]:
        """A row for each hierarchy: the data that are right under all its refinements."""
        failing = unpack(list(map(self._table.unsatisfied, hierarchies)), self._table.size)
        wrong = np.logical_or.reduceat(failing, self._first_rows, axis=1)
        passed: NDArray[np.bool_] = self._overt & ~wrong
        return passed

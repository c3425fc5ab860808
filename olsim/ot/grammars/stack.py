"""Several tableaux as one matrix, so that a grammar can evaluate them all at once."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import members
from olsim.ot.grammars.bounds import SMALL_TABLEAU, bounders
from olsim.ot.grammars.eliminations import Eliminations
from olsim.ot.tableau import Tableau

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

EVALUATIONS = 100_000
QUICK_EVALUATIONS = 1000
"""For the many grammars of a sweep. A sampled share is then right to within about 0.03."""
MAX_ELIMINATIONS = 20_000
_ELIMINATIONS_PER_EVALUATION = 2
"""Up to this many, integrating costs about what sampling would."""


class Stack:
    """The candidates of some tableaux, a row for each, in order.

    A distribution that cannot be worked out exactly is estimated from this many `evaluations`.
    """

    def __init__(self, tableaux: Iterable[Tableau], evaluations: int = EVALUATIONS) -> None:
        self.tableaux = tuple(tableaux)
        self.evaluations = evaluations
        self.sizes: Ints = np.array([len(tableau.candidates) for tableau in self.tableaux])
        self.starts: Ints = self.sizes.cumsum() - self.sizes

    def __len__(self) -> int:
        return int(self.sizes.sum())

    @cached_property
    def violations(self) -> Floats:
        return np.concatenate([tableau.violations for tableau in self.tableaux], dtype=np.float64)

    @cached_property
    def contenders(self) -> list[Ints]:
        """For each tableau, the rows that some ranking lets win."""
        placed = zip(self.tableaux, self.starts, strict=True)
        return [start + np.array(members(tableau.contenders)) for tableau, start in placed]

    @cached_property
    def excesses(self) -> Floats:
        """For each row, 1 where it has more marks than a candidate that is known to bound it."""
        rows = np.arange(len(self))
        for tableau, start, size in zip(self.tableaux, self.starts, self.sizes, strict=True):
            if size > SMALL_TABLEAU:
                rows[start : start + size] = start + bounders(tableau)
        excesses: Floats = np.sign(self.violations - self.violations[rows])
        return excesses

    @cached_property
    def eliminations(self) -> Eliminations | None:
        """None if there are too many to be worth integrating over."""
        most = min(self.evaluations * _ELIMINATIONS_PER_EVALUATION, MAX_ELIMINATIONS)
        return Eliminations.of(self.tableaux, most)

    def split(self, rows: Floats) -> list[Floats]:
        """A number for each row, as an array for each tableau."""
        return np.split(rows, self.starts[1:])

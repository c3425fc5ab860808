"""Some candidates of a stack, whose chances are all that is wanted, as in scoring a grammar."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import members
from olsim.ot.grammars.bounds import SMALL_TABLEAU
from olsim.ot.grammars.stack import Floats, Ints, Stack
from olsim.ot.tableau import Tableau

Flags = NDArray[np.bool_]
Signs = NDArray[np.int8]
"""A row for each ERC: 1 for a W and -1 for an L."""

_BYTE = 8
_WORD = 64
_CANDIDATES_AT_ONCE = 128
_MOST_TO_REDUCE = 256
"""Finding the ERCs that others entail takes time in the square of their number."""


class _Ercs(NamedTuple):
    """The ERCs of the candidates that may win, those with the most ERCs first.

    Plane `i` has a bit for the `i`th ERC of each candidate that has so many.
    """

    rows: list[int]
    twins: Ints
    planes: list[int]
    """The byte at which each starts."""
    ls: NDArray[np.uint64]
    """For each constraint, the ERCs in which it is an L."""
    es: NDArray[np.uint64]


class Chosen:
    def __init__(self, stack: Stack, rows: Ints) -> None:
        self.stack = stack
        self.rows = rows
        self.tableaux: Ints = np.searchsorted(stack.starts, rows, side="right") - 1
        """For each row, its tableau's place in the stack."""

    def wins(self, rankings: NDArray[np.intp]) -> Floats:
        """How many of some total rankings each candidate wins. Twins share alike.

        A candidate wins where all its ERCs hold. Each is a bit here, so that one operation takes
        every ERC of every candidate a step further down every ranking.
        """
        ercs = self._ercs
        undecided = np.tile(np.bitwise_or.reduce(ercs.ls), (len(rankings), 1))
        failed = np.zeros_like(undecided)
        for constraints in rankings.T:
            failed |= undecided & ercs.ls.take(constraints, axis=0)
            undecided &= ercs.es.take(constraints, axis=0)
            if not undecided.max(initial=0):
                break
        by_byte = failed.view(np.uint8).T.copy()
        lost = np.zeros((ceil(len(ercs.rows) / _BYTE), len(rankings)), np.uint8)
        for start, stop in pairwise(ercs.planes):
            lost[: stop - start] |= by_byte[start:stop]
        losses = np.unpackbits(lost.T, axis=1, count=len(ercs.rows)).sum(axis=0, dtype=np.int32)
        wins = np.zeros(len(self.rows))
        wins[ercs.rows] = (len(rankings) - losses) / ercs.twins
        return wins

    @cached_property
    def _ercs(self) -> _Ercs:
        stack = self.stack
        within = self.rows - stack.starts[self.tableaux]
        places = zip(self.tableaux.tolist(), within.tolist(), strict=True)
        found = (_conditions(stack.tableaux[tableau], winner) for tableau, winner in places)
        possible = [(row, *conditions) for row, conditions in enumerate(found) if conditions]
        possible.sort(key=lambda candidate: -len(candidate[1]))

        counts = np.array([len(signs) for _, signs, _ in possible], np.int64)
        having = (counts > np.arange(counts.max(initial=0))[:, None]).sum(axis=1)
        planes = np.append(0, np.ceil(having / _BYTE).astype(np.int64).cumsum())
        bits = ceil(planes[-1] * _BYTE / _WORD) * _WORD
        table = np.zeros((bits, stack.tableaux[0].violations.shape[1]), np.int8)
        owners, depths = np.nonzero(np.arange(len(having)) < counts[:, None])
        if possible:
            signs = np.concatenate([signs for _, signs, _ in possible])
            table[planes[depths] * _BYTE + owners] = signs
        columns = table.T.copy()
        return _Ercs(
            rows=[row for row, _, _ in possible],
            twins=np.array([twins for _, _, twins in possible], np.int64),
            planes=planes.tolist(),
            ls=np.packbits(columns < 0, axis=1).view(np.uint64),
            es=np.packbits(columns == 0, axis=1).view(np.uint64),
        )


def contests(stack: Stack, entered: Flags, wanted: Flags) -> Iterator[tuple[Ints, Flags]]:
    """The entered candidates of each tableau that has a wanted one among them, a row a tableau.

    Tableaux of like size come together as one matrix, with flags for the cells that only pad it.
    """
    rows = np.flatnonzero(entered)
    firsts = np.searchsorted(rows, stack.starts)
    sizes = np.diff(firsts, append=len(rows))
    needed = np.flatnonzero(np.logical_or.reduceat(entered & wanted, stack.starts))
    octaves = np.log2(sizes[needed]).astype(np.int64)
    for octave in np.unique(octaves):
        alike = needed[octaves == octave]
        places = np.arange(sizes[alike].max())
        at_once = max(1, _CANDIDATES_AT_ONCE // len(places))
        for start in range(0, len(alike), at_once):
            some = alike[start : start + at_once, None]
            yield rows.take(firsts[some] + places, mode="clip"), places >= sizes[some]


@lru_cache(maxsize=1 << 15)  # the languages of a sweep share most of their winners
def _conditions(tableau: Tableau, winner: int) -> tuple[Signs, int] | None:
    """The ERCs under which a candidate wins, and its number of twins. None if it cannot win."""
    marks = tableau.violations
    rivals = marks
    if len(marks) > SMALL_TABLEAU:
        if not tableau.contenders >> winner & 1:
            return None
        rivals = marks[list(members(tableau.contenders))]
    signs = np.sign(rivals - marks[winner]).astype(np.int8)
    twins = len(signs) - int(np.count_nonzero(signs.any(axis=1)))
    signs = signs[(signs < 0).any(axis=1)]
    if len(marks) > SMALL_TABLEAU and len(signs) <= _MOST_TO_REDUCE:
        columns = signs.T.copy()
        entails = (columns[:, :, None] <= columns[:, None, :]).all(axis=0)
        # Of two that entail each other, the first is kept.
        signs = signs[~(entails & ~np.tril(entails.T)).any(axis=0)]
    return signs, twins

"""Some candidates of a stack, whose chances are all that is wanted, as in scoring a grammar."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import members
from olsim.ot.grammars.stack import SMALL_TABLEAU, Floats, Ints, Stack
from olsim.ot.tableau import Tableau

Signs = NDArray[np.int8]
"""A row for each ERC: 1 for a W and -1 for an L."""

_WORD = 64
_MOST_TO_REDUCE = 256
"""Finding the ERCs that others entail takes time in the square of their number."""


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
        possible, twins, ls, neutral = self._packed
        undecided = np.tile(np.bitwise_or.reduce(ls), (len(rankings), 1, 1))
        failed = np.zeros_like(undecided)
        for constraints in rankings.T:
            failed |= undecided & ls.take(constraints, axis=0)
            undecided &= neutral.take(constraints, axis=0)
            if not undecided.max(initial=0):
                break
        losses = np.unpackbits(np.bitwise_or.reduce(failed, axis=1).view(np.uint8), axis=1)
        wins = np.zeros(len(self.rows))
        wins[possible] = (len(rankings) - losses.sum(axis=0, dtype=np.int32)[: len(twins)]) / twins
        return wins

    @cached_property
    def _packed(self) -> tuple[list[int], Ints, NDArray[np.uint64], NDArray[np.uint64]]:
        """The candidates that may win, their numbers of twins, and their ERCs' Ls and es.

        Bit `j` of `[c, i]` is for constraint `c` in the `i`th ERC of the `j`th such candidate.
        """
        stack = self.stack
        within = self.rows - stack.starts[self.tableaux]
        places = zip(self.tableaux.tolist(), within.tolist(), strict=True)
        found = [_conditions(stack.tableaux[tableau], winner) for tableau, winner in places]
        possible = {i: conditions for i, conditions in enumerate(found) if conditions}
        most = max((len(signs) for signs, _ in possible.values()), default=0)
        room = len(possible) + -len(possible) % _WORD
        table = np.zeros((stack.tableaux[0].violations.shape[1], most, room), np.int8)
        for j, (signs, _) in enumerate(possible.values()):
            table[:, : len(signs), j] = signs.T
        twins = np.array([twins for _, twins in possible.values()], np.int64)
        ls, neutral = (
            np.packbits(cells, axis=2).view(np.uint64) for cells in (table < 0, table == 0)
        )
        return list(possible), twins, ls, neutral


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
    if SMALL_TABLEAU // 2 < len(signs) <= _MOST_TO_REDUCE:
        columns = signs.T.copy()
        entails = (columns[:, :, None] <= columns[:, None, :]).all(axis=0)
        # Of two that entail each other, the first is kept.
        signs = signs[~(entails & ~np.tril(entails.T)).any(axis=0)]
    return signs, twins

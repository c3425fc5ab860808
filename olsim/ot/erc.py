"""Elementary ranking conditions (Prince 2002), singly and as a comparative tableau."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from olsim.ot.bits import members, pack, unpack


class Erc(NamedTuple):
    """Some constraint in `w` must dominate every constraint in `l`."""

    w: int
    l: int

    def holds(self, hierarchy: Iterable[int]) -> bool:
        """Whether every refinement of the hierarchy satisfies this ERC."""
        for stratum in hierarchy:
            if stratum & self.l:
                return False
            if stratum & self.w:
                break
        return True


class ErcTable:
    """ERCs stored by column, so that one operation on ints treats every row at once.

    `w[c]` is the set of rows in which constraint `c` prefers the winner, and `l[c]` the set in
    which it prefers the loser.
    """

    def __init__(self, w: Sequence[int], l: Sequence[int], size: int) -> None:
        self.w = w
        self.l = l
        self.size = size
        self.rows = (1 << size) - 1

    @classmethod
    def of(cls, ercs: Iterable[Erc], width: int) -> Self:
        rows = list(ercs)
        columns = pack(unpack([w | l << width for w, l in rows], 2 * width).T)
        table = cls(columns[:width], columns[width:], len(rows))
        table.ercs = rows
        return table

    @cached_property
    def ercs(self) -> list[Erc]:
        w, l = (pack(unpack(columns, self.size).T) for columns in (self.w, self.l))
        return list(map(Erc, w, l))

    def __add__(self, other: "ErcTable") -> "ErcTable":
        """The rows of this table, then those of the other."""
        if not other.size:
            return self
        size = self.size
        return ErcTable(
            [a | b << size for a, b in zip(self.w, other.w, strict=True)],
            [a | b << size for a, b in zip(self.l, other.l, strict=True)],
            size + other.size,
        )

    def including(self, erc: Erc) -> "ErcTable":
        """This table, whose rows are sorted, with one more in its place."""
        position = bisect_left(self.ercs, erc)
        row = 1 << position
        later = -row  # adding these rows to themselves moves them along by one
        w = [rows + (rows & later) for rows in self.w]
        l = [rows + (rows & later) for rows in self.l]
        for c in members(erc.w):
            w[c] |= row
        for c in members(erc.l):
            l[c] |= row
        table = ErcTable(w, l, self.size + 1)
        table.ercs = [*self.ercs[:position], erc, *self.ercs[position:]]
        return table

    def won(self, constraints: int) -> int:
        """The rows in which one of these constraints prefers the winner."""
        rows = 0
        w = self.w
        for c in members(constraints):
            rows |= w[c]
        return rows

    def lost(self, constraints: int) -> int:
        """The rows in which one of these constraints prefers the loser."""
        rows = 0
        l = self.l
        for c in members(constraints):
            rows |= l[c]
        return rows

    def unsatisfied(self, hierarchy: Iterable[int]) -> int:
        """The rows that some refinement of the hierarchy violates."""
        w = self.w
        l = self.l
        failing = 0
        undecided = self._contested
        for stratum in hierarchy:
            won = lost = 0
            for c in members(stratum):
                won |= w[c]
                lost |= l[c]
            failing |= undecided & lost
            undecided &= ~(won | lost)
            if not undecided:
                break
        return failing

    @cached_property
    def _contested(self) -> int:
        return self.lost((1 << len(self.l)) - 1)

"""Recursive Constraint Demotion, and what follows from it: consistency and entailment.

Every ranker is the one loop in `rank`, with its own bias for choosing the next stratum.
"""

from bisect import bisect_left
from collections.abc import Callable

from msgspec import Struct

from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import Hierarchy


class Stage(Struct, frozen=True, gc=False):
    """A ranking under way: the constraints still to place and the rows still to explain."""

    table: ErcTable
    unranked: int
    rows: int

    @classmethod
    def first(cls, table: ErcTable) -> "Stage":
        return cls(table, (1 << len(table.w)) - 1, table.rows)

    def rankable(self, among: int = -1) -> int:
        """The unranked constraints that prefer no remaining loser."""
        if not self.rows:
            return self.unranked & among
        l = self.table.l
        rows = self.rows
        found = 0
        for c in members(self.unranked & among):
            if not l[c] & rows:
                found |= 1 << c
        return found

    def active(self, among: int) -> int:
        """Those of the given constraints that prefer some remaining winner."""
        if not self.rows:
            return 0
        w = self.table.w
        rows = self.rows
        found = 0
        for c in members(among):
            if w[c] & rows:
                found |= 1 << c
        return found

    def with_rows(self, rows: int) -> "Stage":
        return Stage(self.table, self.unranked, rows)

    def place(self, stratum: int) -> "Stage":
        explained = self.table.won(stratum) if self.rows else 0
        return Stage(self.table, self.unranked & ~stratum, self.rows & ~explained)

    def exhaust(self, among: int = -1) -> "Stage":
        """Place as many of the given constraints as can be placed, and no others."""
        w = self.table.w
        l = self.table.l
        unranked = self.unranked
        rows = self.rows
        before = None
        while unranked != before:
            before = unranked
            for c in members(unranked & among):
                if not l[c] & rows:
                    unranked ^= 1 << c
                    rows &= ~w[c]
        return Stage(self.table, unranked, rows)


Bias = Callable[[Stage, int], int]
"""Given a stage and its rankable constraints, the non-empty subset to place next."""


def unbiased(stage: Stage, rankable: int) -> int:
    """RCD (Tesar & Smolensky 1998): rank every constraint as high as it will go."""
    return rankable


def rank(table: ErcTable, con: Con, bias: Bias = unbiased) -> Hierarchy | None:
    """A hierarchy that satisfies the ERCs and Con's fixed rankings, or None if there is none."""
    stage = Stage.first(table + con.fixed_table)
    strata = []
    while stage.unranked:
        rankable = stage.rankable()
        if not rankable:
            return None
        stratum = bias(stage, rankable)
        strata.append(stratum)
        stage = stage.place(stratum)
    return tuple(strata)


def consistent(table: ErcTable) -> bool:
    return not Stage.first(table).exhaust().unranked


def entails(table: ErcTable, erc: Erc) -> bool:
    """Whether every ranking that satisfies the table satisfies the ERC.

    It does when RCD, forbidden to place the ERC's Ws, never places one of its Ls.
    """
    stage = Stage.first(table).exhaust(~erc.w)
    return not erc.l & ~stage.unranked or bool(stage.exhaust().unranked)


def minimal_conflict(table: ErcTable, con: Con) -> list[int]:
    """Rows that cannot all hold, given the fixed rankings, though any fewer can.

    Empty if the table is consistent.
    """
    first = Stage.first(table + con.fixed_table)
    fixed = first.rows & ~table.rows
    suspects = first.exhaust().rows & table.rows
    kept = fixed
    found = []

    def conflicts(prefix: int) -> bool:
        rows = kept | suspects & (1 << prefix) - 1
        return bool(first.with_rows(rows).exhaust().unranked)

    # The row that ends the shortest conflicting prefix is needed. Keep it, and look before it.
    prefix = table.size
    while conflicts(prefix) and not conflicts(0):
        prefix = bisect_left(range(prefix + 1), True, key=conflicts) - 1
        kept |= 1 << prefix
        found.append(prefix)
    return found[::-1]

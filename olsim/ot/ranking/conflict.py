"""The smallest set of ERCs that shows a table to be inconsistent."""

from olsim.ot.bits import each, lowest, members
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.ranking.fusion import fuse
from olsim.ot.ranking.rcd import Stage, minimal_conflict

MAX_SETS_TRIED = 30_000
MAX_CELLS_VISITED = 5_000_000_000


def smallest_conflict(table: ErcTable, con: Con) -> list[int]:
    """The fewest rows that cannot all hold, given the fixed rankings. Empty if all can.

    If the search for them runs long, the rows are only minimal: none of them can be dropped.
    """
    minimal = minimal_conflict(table, con)
    search = _Search(table, con)
    for size in range(1, len(minimal)):
        if found := search.conflict(size):
            return sorted(found)
    return minimal


class _Search:
    """ERCs conflict when they fuse to an L and no W, so each W must be met by another's L."""

    def __init__(self, data: ErcTable, con: Con) -> None:
        self.table = data + con.fixed_table
        self.con = con
        self.tries = min(MAX_SETS_TRIED, MAX_CELLS_VISITED // (1 + data.size * len(con)))
        stuck = Stage.first(self.table).exhaust().rows & self.table.lost(con.all)
        self.suspects = stuck & data.rows
        self.fixed = stuck & ~data.rows
        self.outranked = fuse(con.fixed).l

    def conflict(self, size: int) -> list[int] | None:
        allowed = self.suspects if size > 1 else self._closing(self.suspects, Erc(0, 0))
        for row in each(allowed):
            allowed ^= 1 << row
            found = self._complete(self.table.ercs[row], allowed, size - 1)
            if found is not None:
                return [row, *found]
            if self.tries < 0:
                break
        return None

    def _complete(self, fusion: Erc, allowed: int, spare: int) -> list[int] | None:
        """At most `spare` allowed rows that, with any fixed ones, leave the fusion no W."""
        if not fusion.w:
            return []
        self.tries -= 1
        usable = allowed if spare > 1 else self._closing(allowed, fusion) if spare else 0
        for row in each((usable | self.fixed) & self.table.l[lowest(fusion.w)]):
            if self.tries < 0:
                break
            cost = allowed >> row & 1
            found = self._complete(fuse((fusion, self.table.ercs[row])), allowed, spare - cost)
            if found is not None:
                return [row] * cost + found
        return None

    def _closing(self, rows: int, fusion: Erc) -> int:
        """The rows that could come last: they meet every W left, and bring no new one."""
        for c in members(fusion.w & ~self.outranked):
            rows &= self.table.l[c]
        return rows and rows & ~self.table.won(self.con.all & ~fusion.l & ~self.outranked)

"""Factorial typology, found by ERCs rather than by trying rankings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple, Self

from olsim.ot.bits import each, lowest
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import TooLargeError
from olsim.ot.ranking.rcd import Stage
from olsim.ot.tableau import Tableau
from olsim.ot.universe import Universe, Winners

MAX_LANGUAGES = 20_000


class Language(NamedTuple):
    winners: Winners
    ercs: tuple[Erc, ...]
    """A ranking gives this language exactly when it satisfies these."""


class Contender(NamedTuple):
    """A possible optimum, with its twins, and the rows that make it win."""

    candidates: int
    rows: int


class RankingSpace:
    """Every ERC of some tableaux in one table, so that a set of rankings is one int of rows."""

    def __init__(self, con: Con, tableaux: Sequence[Tableau]) -> None:
        self._index: dict[Erc, int] = {}
        self.given = self._rows(con.fixed)
        self.contenders = [list(self._contenders(tableau)) for tableau in tableaux]
        self.table = ErcTable.of(self._index, len(con))
        self._all = con.all

    def within(self, ercs: ErcTable) -> Self:
        """The same space, with these ERCs among the given rows."""
        space = copy(self)
        space.table = self.table + ercs
        space.given = self.given | ercs.rows << self.table.size
        return space

    def consistent(self, rows: int) -> bool:
        return not Stage(self.table, self._all, rows).exhaust().unranked

    def viable(self, rows: int, contenders: Sequence[Contender]) -> list[Contender]:
        """Those of a tableau's contenders that win under some ranking that meets the rows."""
        for contender in contenders:
            if contender.rows & rows == contender.rows:
                return [contender]
        return [c for c in contenders if self.consistent(rows | c.rows)]

    def ercs(self, rows: int) -> tuple[Erc, ...]:
        return tuple([self.table.ercs[row] for row in each(rows)])

    def _contenders(self, tableau: Tableau) -> Iterator[Contender]:
        leaders = [x for x in each(tableau.contenders) if lowest(tableau.twins(x)) == x]
        for winner in leaders:
            ercs = tableau.ercs(winner).ercs
            yield Contender(tableau.twins(winner), self._rows([ercs[x] for x in leaders]))

    def _rows(self, ercs: Sequence[Erc]) -> int:
        index = self._index
        return sum({1 << index.setdefault(erc, len(index)) for erc in ercs if erc.l})


@lru_cache(maxsize=2)
def ranking_space(universe: Universe) -> RankingSpace:
    return RankingSpace(universe.con, universe.tableaux)


def typology(universe: Universe, given: Iterable[Erc] = ()) -> list[Language]:
    """Every language that meets the fixed rankings and given ERCs, in the order of its winners."""
    space = ranking_space(universe).within(ErcTable.of(given, len(universe.con)))
    partial: list[tuple[Winners, int]] = [((), space.given)]
    for contenders in space.contenders:
        extended = []
        for winners, rows in partial:
            viable = space.viable(rows, contenders)
            extended += [((*winners, c.candidates), rows | c.rows) for c in viable]
            if len(extended) > MAX_LANGUAGES:
                raise TooLargeError(
                    f"the typology has over {MAX_LANGUAGES:,} languages, which is the limit; "
                    "fix some rankings or use fewer tableaux"
                )
        partial = extended
    return [Language(winners, space.ercs(rows)) for winners, rows in partial]


def subsets(inventories: Sequence[frozenset[str]]) -> Iterator[tuple[int, int]]:
    """For each inventory, the set of those equal to it and the set of its proper supersets."""
    having: dict[str, int] = defaultdict(int)
    equal: dict[frozenset[str], int] = defaultdict(int)
    for i, inventory in enumerate(inventories):
        equal[inventory] |= 1 << i
        for form in inventory:
            having[form] |= 1 << i
    everyone = (1 << len(inventories)) - 1
    for inventory in inventories:
        supersets = reduce(and_, map(having.__getitem__, inventory), everyone)
        yield equal[inventory], supersets & ~equal[inventory]

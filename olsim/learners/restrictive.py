from functools import lru_cache

from olsim.learners.chance import Chance
from olsim.learners.error_driven import table_of
from olsim.learners.mrcd import Mrcd
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.restrictive import Restrictor
from olsim.ot.universe import Universe


class Restrictive(Mrcd):
    """Of the grammars that fit what it has heard, one with the smallest inventory.

    The goal that Prince & Tesar (1999, 1) set and BCD approximates by the r-measure; a yardstick,
    not a published learner. It is MRCD, but ranks a store by searching the rich base. A grammar
    that is smallest for the store and right on the data is smallest for the data, so errors are
    all that it need keep.
    """

    def __init__(self, universe: Universe, options: Mrcd.Options | None = None) -> None:
        super().__init__(universe, options)
        if not universe.tableaux:
            needed = "'inputs' to stand for the rich base" if universe.segments else "tableaux"
            raise OlsimError(f"it compares inventories, so it needs {needed}")

    def rank(self, store: frozenset[Erc], chance: Chance) -> Hierarchy | None:
        return _most_restrictive(self.universe, store)

    def merit(self, hierarchy: Hierarchy) -> int:
        candidates = sum(len(tableau.candidates) for tableau in self.universe.tableaux)
        return candidates - len(self.universe.inventory(self.universe.winners(hierarchy)))


_restrictor = lru_cache(maxsize=1)(Restrictor)


@lru_cache(maxsize=1 << 14)
def _most_restrictive(universe: Universe, store: frozenset[Erc]) -> Hierarchy | None:
    """Remembered across learners, since the languages of one system share many stores."""
    return _restrictor(universe).most_restrictive(table_of(store, universe.con))

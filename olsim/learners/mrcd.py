from collections.abc import Sequence

from olsim.learners.base import Events
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven, table_of
from olsim.learners.events.ranking import Started
from olsim.learners.options import OWN_START
from olsim.learners.state import State
from olsim.learners.storing import Storing
from olsim.ot.data import Datum
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.rcd import Bias, rank, unbiased
from olsim.ot.universe import Universe

_RANKINGS_KEPT = 100_000
_LARGEST_STORE_KEPT = 16
"""Two runs hardly ever reach the same larger store, and it takes much memory."""
_TABLES_KEPT = 10_000


class Mrcd(Storing):
    """Multi-Recursive Constraint Demotion: store each error, and rank the whole store again.

    From Tesar (1997), as described by Merchant (2008, 1.5). It starts from the ranking of an
    empty store, whatever the scenario's initial hierarchy. Of several readings it takes the first
    that fits its store, and does not go back on that.
    """

    def __init__(self, universe: Universe, options: ErrorDriven.Options | None = None) -> None:
        super().__init__(universe, options)
        self._certain: dict[frozenset[Erc], Hierarchy] = {}
        """Rankings that took no choice. Many paths lead to the same store."""
        self._tables: dict[frozenset[Erc], ErcTable] = {}
        """Each run's latest store as a table, to which the next error need only add its row."""

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        return super().ignored(data) | OWN_START

    def bias(self, chance: Chance) -> Bias:
        """How to choose each stratum."""
        return unbiased

    def merit(self, hierarchy: Hierarchy) -> int:
        """How much to prefer a reading that leads to this hierarchy."""
        return 0

    def start(self, chance: Chance) -> Events:
        hierarchy = self.rank(frozenset(), chance)
        assert hierarchy, "Con refuses contradictory fixed rankings"
        yield Started(hierarchy)

    def rank(self, store: frozenset[Erc], chance: Chance) -> Hierarchy | None:
        if store in self._certain:
            return self._certain[store]
        choices = chance.choices
        hierarchy = rank(self._table(store), self.con, self.bias(chance))
        if hierarchy and chance.choices == choices and len(store) <= _LARGEST_STORE_KEPT:
            if len(self._certain) >= _RANKINGS_KEPT:
                self._certain.clear()
            self._certain[store] = hierarchy
        return hierarchy

    def rerank(self, state: State, erc: Erc, chance: Chance) -> Hierarchy | None:
        store = state.ercs | {erc}
        if store not in self._certain and erc not in state.ercs:
            table = self._table(state.ercs).including(erc)
            self._tables.pop(state.ercs, None)
            if len(self._tables) >= _TABLES_KEPT:
                self._tables.clear()
            self._tables[store] = table
        return self.rank(store, chance)

    def best_reading(self, state: State, errors: Sequence[Error]) -> Error:
        def merit(error: Error) -> int:
            hierarchy = self.rerank(state, error.erc, Chance())
            return -1 if hierarchy is None else self.merit(hierarchy)

        return max(errors, key=merit)

    def _table(self, store: frozenset[Erc]) -> ErcTable:
        return self._tables.get(store) or table_of(store, self.con)

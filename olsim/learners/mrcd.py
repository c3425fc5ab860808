from collections.abc import Sequence

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven, table_of
from olsim.learners.events import fold
from olsim.learners.events.ranking import Contradicted, Failed, Started, Stored
from olsim.learners.options import OWN_START
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.rcd import Bias, minimal_conflict, rank, unbiased
from olsim.ot.universe import Universe

_RANKINGS_KEPT = 100_000


class Mrcd(ErrorDriven):
    """Multi-Recursive Constraint Demotion: store each error, and rank the whole store again.

    From Tesar (1997), as described by Merchant (2008, 1.5). It starts from the ranking of an
    empty store, whatever the scenario's initial hierarchy. Of several readings it takes the first
    that fits its store, and does not go back on that.
    """

    stores = True

    def __init__(self, universe: Universe, options: ErrorDriven.Options | None = None) -> None:
        super().__init__(universe, options)
        self._certain: dict[frozenset[Erc], Hierarchy] = {}
        """Rankings that took no choice. Many paths lead to the same store."""

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        return super().ignored(data) | OWN_START

    def bias(self, chance: Chance) -> Bias:
        """How to choose each stratum."""
        return unbiased

    def merit(self, hierarchy: Hierarchy) -> int:
        """How much to prefer a reading that leads to this hierarchy."""
        return 0

    def rank(self, store: frozenset[Erc], chance: Chance) -> Hierarchy | None:
        if (hierarchy := self._certain.get(store)) is None:
            choices = chance.choices
            hierarchy = rank(table_of(store, self.con), self.con, self.bias(chance))
            if len(self._certain) >= _RANKINGS_KEPT:
                self._certain.clear()
            if hierarchy and chance.choices == choices:
                self._certain[store] = hierarchy
        return hierarchy

    def start(self, chance: Chance) -> Events:
        hierarchy = self.rank(frozenset(), chance)
        assert hierarchy, "Con refuses contradictory fixed rankings"
        yield Started(hierarchy)

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        error = errors[0] if len(errors) == 1 else max(errors, key=lambda e: self._trial(state, e))
        while True:
            yield (stored := Stored(error.erc, error.pair, guessed=len(datum.readings) > 1))
            state = stored.apply(state)
            if (hierarchy := self.rank(state.ercs, chance)) is None:
                yield self.halt(state)
                return
            revised = list(revision(state.hierarchy, hierarchy, error.pair))
            yield from revised
            state = fold(state, revised)
            if not (again := self.error(state, error.reading, datum.parses)):
                return
            yield (error := again).event

    def halt(self, state: State) -> Contradicted | Failed:
        """The event for an inconsistent store."""
        certain = table_of(state.ercs - state.store.guesses, self.con)
        if rows := minimal_conflict(certain, self.con):
            return Contradicted(tuple(certain.ercs[row] for row in rows))
        return Failed("the readings that it chose for ambiguous data contradict each other")

    def _trial(self, state: State, error: Error) -> int:
        hierarchy = self.rank(state.ercs | {error.erc}, Chance())
        return -1 if hierarchy is None else self.merit(hierarchy)

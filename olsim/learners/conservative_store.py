from collections.abc import Sequence
from math import inf

from olsim.learners.chance import Chance
from olsim.learners.conservative import Conservative
from olsim.learners.error_driven import Error, table_of
from olsim.learners.state import State
from olsim.learners.storing import Storing
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.nearness import Distance, nearest


class ConservativeStore(Storing, Conservative):
    """Ranking conservatism with a memory: the nearest hierarchy that fits every error so far.

    A control of olsim's own, which has the bias of Itô & Mester (1999) and the store of MRCD
    (Tesar 1997). Unlike `conservative` it may move any number of constraints. A tie is drawn.
    Of several readings it takes the first of those that move it least.
    """

    def rerank(self, state: State, erc: Erc, chance: Chance) -> Hierarchy | None:
        found = self._nearest(state, erc, self._distance(state))
        if not found:
            return None
        return chance.pick("the nearest hierarchy", found, self.con.show_hierarchy)

    def best_reading(self, state: State, errors: Sequence[Error]) -> Error:
        distance = self._distance(state)

        def cost(error: Error) -> float:
            found = self._nearest(state, error.erc, distance)
            return distance.to(found[0]) if found else inf

        return min(errors, key=cost)

    def _distance(self, state: State) -> Distance:
        return Distance(state.hierarchy, self.con, self.options.nearness)

    def _nearest(self, state: State, erc: Erc, distance: Distance) -> list[Hierarchy]:
        return nearest(table_of(state.ercs | {erc}, self.con), self.con, distance)

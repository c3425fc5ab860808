from collections.abc import Sequence
from functools import lru_cache
from math import inf

from olsim.learners.chance import Chance
from olsim.learners.conservative import Conservative
from olsim.learners.error_driven import Error, table_of
from olsim.learners.state import State
from olsim.learners.storing import Storing
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.nearness import Distance, Nearness, nearest


class ConservativeStore(Storing, Conservative):
    """Ranking conservatism with a memory: the nearest hierarchy that fits every error so far.

    A control of olsim's own, which has the bias of Itô & Mester (1999) and the store of MRCD
    (Tesar 1997). Unlike `conservative` it may move any number of constraints. A tie is drawn.
    Of several readings it takes the first of those that move it least.
    """

    def rerank(self, state: State, erc: Erc, chance: Chance) -> Hierarchy | None:
        found = _nearest(state.hierarchy, state.ercs | {erc}, self.con, self.options.nearness)
        if not found:
            return None
        return chance.pick("the nearest hierarchy", found, self.con.show_hierarchy)

    def best_reading(self, state: State, errors: Sequence[Error]) -> Error:
        distance = Distance(state.hierarchy, self.con, self.options.nearness)

        def cost(error: Error) -> float:
            after = self.rerank(state, error.erc, Chance())
            return inf if after is None else distance.to(after)

        return min(errors, key=cost)


@lru_cache(maxsize=1 << 15)
def _nearest(
    origin: Hierarchy, store: frozenset[Erc], con: Con, nearness: Nearness
) -> list[Hierarchy]:
    """Remembered across learners, since the languages of one system begin alike."""
    if all(erc.holds(origin) for erc in store):
        return [origin]
    return nearest(table_of(store, con), con, Distance(origin, con, nearness))

from collections.abc import Iterator, Sequence
from itertools import accumulate

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven
from olsim.learners.state import State
from olsim.ot.bits import members
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, demote, enforce, stratify


class Conservative(ErrorDriven):
    """Ranking conservatism: the repair that loses the fewest dominance relations.

    From Itô & Mester (1999), as described by Prince & Tesar (1999, 4.4 and Appendix 1). They give
    a principle, not an algorithm. Here a repair lifts at most one W and lowers the offending Ls
    together; it loses the fewest dominance pairs, then adds the fewest; and a tie is drawn.
    """

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        before = state.hierarchy
        old, causes, costs = _dominance(before, len(self.con)), {}, {}
        fewest = len(self.con) ** 2
        for error in errors:
            for passed, lifted in _lifts(before, error.erc):
                if passed > fewest:  # the lift alone loses more than a repair already found
                    continue
                # Any place for the Ls but a new stratum just below the W loses more.
                after = enforce(demote(lifted, error.erc, apart=True), self.con.fixed, apart=True)
                if after not in causes and error.erc.holds(after):
                    causes[after] = error.pair
                    costs[after] = _cost(old, _dominance(after, len(self.con)))
                    fewest = min(fewest, costs[after][0])
        if not causes:
            return
        least = min(costs.values())
        cheapest = sorted(after for after, cost in costs.items() if cost == least)
        after = chance.pick("the cheapest repair", cheapest, self.con.show_hierarchy)
        yield from revision(before, after, causes[after])


def _lifts(hierarchy: Hierarchy, erc: Erc) -> Iterator[tuple[int, Hierarchy]]:
    """The hierarchy with at most one W lifted, and how many of its dominators that W has lost."""
    yield 0, hierarchy
    above = list(accumulate(map(int.bit_count, hierarchy), initial=0))
    ws = [(i, 1 << c) for i, stratum in enumerate(hierarchy) for c in members(stratum & erc.w)]
    for level, w in ws:
        rest = [stratum & ~w for stratum in hierarchy]
        for i in reversed(range(ws[0][0] + 1)):
            for lifted in ([w, rest[i]], [w | rest[i]]):
                yield above[level] - above[i], stratify([*rest[:i], *lifted, *rest[i + 1 :]])


def _dominance(hierarchy: Hierarchy, width: int) -> int:
    """The set of pairs in which one constraint dominates another."""
    pairs = above = 0
    for stratum in hierarchy:
        for c in members(stratum):
            pairs |= above << c * width
        above |= stratum
    return pairs


def _cost(old: int, new: int) -> tuple[int, int]:
    return (old & ~new).bit_count(), (new & ~old).bit_count()

"""How far one hierarchy is from another, and the nearest hierarchies that fit some ERCs."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Literal, NamedTuple

from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.erc import ErcTable
from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.rcd import Stage

Nearness = Literal["lost", "changed", "markedness"]
"""What is counted, among the pairs in which one constraint dominates another.

`lost`: the pairs lost and then, on a tie, those added.
`changed`: the two together, which is the distance of Kemeny & Snell.
`markedness`: the pairs of M >> F that are lost and then, on a tie, as `lost`.
"""

MAX_SEARCH_STEPS = 500_000


class Distance:
    """From one hierarchy. Each pair that is added costs 1, and each that is lost has a price."""

    def __init__(self, origin: Hierarchy, con: Con, nearness: Nearness) -> None:
        pairs = len(con) ** 2  # more than there are, so that a dearer kind always decides
        self.price = 1 if nearness == "changed" else pairs
        self._surcharge = pairs**2 if nearness == "markedness" else 0
        self._markedness = con.markedness
        self.above = [0] * len(con)
        """Each constraint's dominators in the origin."""
        self.peers = [0] * len(con)
        """Its stratum there."""
        higher = 0
        for stratum in origin:
            for c in members(stratum):
                self.above[c] = higher
                self.peers[c] = stratum
            higher |= stratum

    def to(self, hierarchy: Hierarchy) -> int:
        total = higher = 0
        for stratum in hierarchy:
            for c in members(stratum):
                if higher != self.above[c]:
                    total += self.loss(c, ~higher) + (higher & ~self.above[c]).bit_count()
            higher |= stratum
        return total

    def loss(self, c: int, others: int) -> int:
        """The price if none of the others dominates `c` any longer."""
        lost = self.above[c] & others
        price = self.price * lost.bit_count()
        if self._surcharge and not self._markedness >> c & 1:
            price += self._surcharge * (lost & self._markedness).bit_count()
        return price


class _Partial(NamedTuple):
    """Some strata, and part of the next one."""

    strata: Hierarchy
    stage: Stage
    stratum: int
    undecided: tuple[int, ...]
    """The rankable constraints that are yet to join the stratum or be passed over."""
    lost: int
    added: int
    least_lost: int
    """The price of the pairs that are lost already, and of those that must be."""


def nearest(table: ErcTable, con: Con, distance: Distance) -> list[Hierarchy]:
    """Every nearest hierarchy whose refinements all satisfy the ERCs and the fixed rankings."""
    first = Stage.first(table + con.fixed_table)
    if first.exhaust().unranked:
        return []
    return sorted(_Search(distance).hierarchies(first))


class _Search:
    """A*, which builds each stratum a constraint at a time. The problem is NP-hard."""

    def __init__(self, distance: Distance) -> None:
        self._distance = distance
        self._steps = count()
        self._least_losses: dict[int, int] = {0: 0}

    def hierarchies(self, first: Stage) -> Iterator[Hierarchy]:
        queue = [(0, 0, self._begun((), first, 0, 0))]
        cheapest: dict[int, int] = {}  # for each set of unranked constraints, the way to it
        while queue and queue[0][0] <= cheapest.get(0, queue[0][0]):
            partial = heappop(queue)[-1]
            if partial.undecided:
                following = self._decided(partial)
            else:
                stage = partial.stage.place(partial.stratum)
                cost = partial.lost + partial.added
                if not partial.stratum or cost > cheapest.get(stage.unranked, cost):
                    continue
                cheapest[stage.unranked] = cost
                strata = (*partial.strata, partial.stratum)
                if not stage.unranked:
                    yield strata
                    continue
                following = [self._begun(strata, stage, partial.lost, partial.added)]
            for after in following:
                heappush(queue, (after.least_lost + after.added, -self._step(), after))

    def _begun(self, strata: Hierarchy, stage: Stage, lost: int, added: int) -> _Partial:
        above = self._distance.above
        rankable = tuple(sorted(members(stage.rankable()), key=above.__getitem__))
        return _Partial(strata, stage, 0, rankable, lost, added, lost + self._least_loss(stage))

    def _decided(self, partial: _Partial) -> list[_Partial]:
        """With the highest undecided constraint passed over, and with it in the stratum."""
        strata, stage, stratum, (c, *rest), lost, added, least_lost = partial
        distance = self._distance
        undecided = tuple(rest)
        passed = stage.unranked & ~stratum & ~sum(1 << x for x in partial.undecided)
        added_if_out = (stratum & ~distance.above[c]).bit_count()
        added_if_in = (passed & (distance.above[c] | distance.peers[c])).bit_count()
        lost_if_in = lost + distance.loss(c, stage.unranked)
        return [
            _Partial(strata, stage, stratum, undecided, lost, added + added_if_out, least_lost),
            _Partial(
                strata,
                stage,
                stratum | 1 << c,
                undecided,
                lost_if_in,
                added + added_if_in,
                max(least_lost, lost_if_in),
            ),
        ]

    def _least_loss(self, start: Stage) -> int:
        """The least that ranking the rest can lose, by Dijkstra's search over total rankings."""
        queue = [(0, 0, start)]
        seen = set()
        while start.unranked not in self._least_losses:
            lost, _, stage = heappop(queue)
            stage = self._place_for_nothing(stage)
            if not stage.unranked:
                self._least_losses[start.unranked] = lost
            elif stage.unranked not in seen:
                seen.add(stage.unranked)
                for c in members(stage.rankable()):
                    price = self._distance.loss(c, stage.unranked)
                    heappush(queue, (lost + price, -self._step(), stage.place(1 << c)))
        return self._least_losses[start.unranked]

    def _place_for_nothing(self, stage: Stage) -> Stage:
        """A rankable constraint whose dominators are all placed gains nothing by waiting."""
        above = self._distance.above
        while True:
            highest = [1 << c for c in members(stage.unranked) if not above[c] & stage.unranked]
            free = stage.rankable(sum(highest))
            if not free:
                return stage
            stage = stage.place(free)

    def _step(self) -> int:
        step = next(self._steps)
        if step > MAX_SEARCH_STEPS:
            raise TooLargeError(
                f"the search for the nearest hierarchy is past its limit of {MAX_SEARCH_STEPS:,} "
                "steps; use fewer constraints"
            )
        return step

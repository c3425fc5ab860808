"""The join: what several sets of ERCs have in common (Merchant 2008).

The join of ERC sets is every ERC that each of them entails. Merchant closes the sets under fusion
and joins their rows, which takes exponential time. This finds the same ERCs from one fact: a set
entails "one of S dominates c" exactly when RCD, forbidden to place S, never places c.
"""

from collections.abc import Iterable, Iterator, Sequence

from olsim.ot.bits import members
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import TooLargeError
from olsim.ot.ranking.basis import skeletal_basis
from olsim.ot.ranking.rcd import Stage, consistent

MAX_WORK = 30_000_000
"""A unit is one look at a constraint in RCD, or at a route."""


def join(tables: Iterable[ErcTable]) -> list[Erc] | None:
    """A set that entails just the ERCs that all the tables entail, with nothing redundant.

    It is a Skeletal Basis, so it depends only on what the tables entail. An inconsistent table
    drops out, and if all do, the result is None.
    """
    stages = [Stage.first(table) for table in tables if consistent(table)]
    if len(stages) < 2:
        return sorted(skeletal_basis(stages[0].table.ercs)) if stages else None
    search = _Search(stages)
    dominated: dict[int, int] = {}
    for c in members(stages[0].unranked):
        for dominators in search.dominators(1 << c):
            dominated[dominators] = dominated.get(dominators, 0) | 1 << c
    return sorted(map(Erc._make, dominated.items()))


class _Search:
    """Finds the sets that hold a constraint down in every table.

    A set's *shadow* is itself and all that it holds down. If S and T both hold c down and T is in
    the shadow of S, then "S over c" follows from "T over c" and the rest of the join. So only the
    smallest shadows over c matter, and the search moves from shadow to shadow.
    """

    def __init__(self, stages: Sequence[Stage]) -> None:
        self.stages = stages
        self.work = 0
        self._shadows: dict[int, int] = {}

    def dominators(self, c: int) -> Iterator[int]:
        """The W sets of the join's ERCs that have an L for `c`, a set of one constraint."""
        routes: list[int] = []
        stack = [(0, 0)]
        while stack:
            shadow, excluded = stack.pop()
            if shadow & c:
                if tops := self._tops_if_smallest(shadow, c):
                    yield tops
                continue
            self._spend(len(routes))
            # To hold c down, a set must cut every route by which some table can place it.
            uncut = [route & ~excluded for route in routes if not route & shadow]
            if not uncut:
                routes.append(self._route(shadow, c))
                uncut = [routes[-1] & ~excluded]
            choices = [(self._shadow(shadow | 1 << x), 1 << x) for x in _fewest(uncut)]
            for larger, cut in sorted(choices):  # a shadow sorts after those inside it
                if not larger & excluded:
                    stack.append((larger, excluded))
                excluded |= cut

    def _shadow(self, forbidden: int) -> int:
        shadow = self._shadows.get(forbidden)
        if shadow is None:
            shadow = -1
            for stage in self.stages:
                shadow &= self._place(stage, ~forbidden).unranked
                if shadow == forbidden:
                    break
            self._shadows[forbidden] = shadow
        return shadow

    def _route(self, forbidden: int, c: int) -> int:
        """A minimal set of allowed constraints with which some table can place c."""
        stage = next(s for s in self.stages if not self._place(s, ~forbidden).unranked & c)
        route = stage.unranked & ~self._place(stage, ~forbidden).unranked
        for x in members(route & ~c):
            if route >> x & 1:
                left = self._place(stage, route ^ 1 << x).unranked
                if not left & c:
                    route &= ~left
        return route ^ c

    def _tops_if_smallest(self, shadow: int, c: int) -> int:
        """The members that nothing else in the shadow holds down, or 0 if c can do without one."""
        tops = 0
        for stage in self.stages:
            tops |= self._place(stage, ~shadow).rankable()
        spare = (self._shadow(shadow ^ c ^ 1 << x) & c for x in members(tops))
        return 0 if any(spare) else tops

    def _place(self, stage: Stage, allowed: int) -> Stage:
        self._spend((stage.unranked & allowed).bit_count())
        return stage.exhaust(allowed)

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise TooLargeError(
                f"the join gave up after {MAX_WORK:,} steps, which is the limit; "
                "join fewer sets, or sets over fewer constraints"
            )


def _fewest(sets: Iterable[int]) -> tuple[int, ...]:
    return members(min(sets, key=int.bit_count))

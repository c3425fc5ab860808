"""The most restrictive grammar that fits some ERCs, by branch and bound over the rich base."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from olsim.ot.bits import each, mask_of
from olsim.ot.erc import ErcTable
from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.rcd import rank
from olsim.ot.ranking.typology import Contender, RankingSpace, ranking_space
from olsim.ot.universe import Universe

MAX_WORK = 1_000_000_000
"""Candidates tested, times the ERCs of the rich base."""
_LEAST_ROWS = 2_000
"""Testing against fewer ERCs than this is no quicker."""


class _Node(NamedTuple):
    """A set of rankings, the forms that they all admit, and the tableaux that they leave open."""

    rows: int
    forms: int
    open: list[tuple[int, list[Contender]]]


class Restrictor:
    def __init__(self, universe: Universe) -> None:
        self._con = universe.con
        self._space = ranking_space(universe)
        numbers: dict[str, int] = {}
        self._forms = [
            {
                contender: mask_of(
                    numbers.setdefault(form, len(numbers))
                    for form in universe.measured(
                        tableau.overt[x] for x in each(contender.candidates)
                    )
                )
                for contender in contenders
            }
            for tableau, contenders in zip(universe.tableaux, self._space.contenders, strict=True)
        ]

    def most_restrictive(self, ercs: ErcTable) -> Hierarchy | None:
        """A hierarchy whose refinements all satisfy the ERCs and give one smallest inventory."""
        space = self._space.within(ercs)
        if not space.consistent(space.given):
            return None
        stack = [_Node(space.given, 0, list(enumerate(space.contenders)))]
        best = space.given
        smallest = float("inf")
        work = 0
        while stack:
            node = stack.pop()
            if self._bound(node) >= smallest:
                continue
            work += sum(len(open) for _, open in node.open) * max(space.table.size, _LEAST_ROWS)
            if work > MAX_WORK:
                raise TooLargeError(
                    "the search for the smallest inventory is past its limit; use fewer "
                    "constraints or tableaux, or let bcd or lfcd approximate it"
                )
            node = self._narrowed(node, space)
            if self._bound(node) >= smallest:
                continue
            if node.open:
                stack += self._children(node)
            else:
                best = node.rows
                smallest = node.forms.bit_count()
        return rank(ErcTable.of(space.ercs(best), len(self._con)), self._con, bcd(self._con))

    def _narrowed(self, node: _Node, space: RankingSpace) -> _Node:
        """Drop the contenders that can no longer win, and close each tableau that has one left."""
        rows = node.rows
        forms = node.forms
        open = []
        for i, contenders in node.open:
            viable = space.viable(rows, contenders)
            if len(viable) > 1:
                open.append((i, viable))
            else:
                rows |= viable[0].rows
                forms |= self._forms[i][viable[0]]
        return _Node(rows, forms, open)

    def _bound(self, node: _Node) -> int:
        """The forms so far, and one for each tableau whose forms are all unlike any before."""
        size = node.forms.bit_count()
        seen = node.forms
        for i, contenders in node.open:
            forms = [self._forms[i][contender] for contender in contenders]
            possible = reduce(or_, forms)
            if all(forms) and not possible & seen:  # a winner may have no form that is measured
                size += 1
                seen |= possible
        return size

    def _children(self, node: _Node) -> Iterator[_Node]:
        """Branch where the fewest winners add nothing. The most promising child comes last."""

        def added(i: int, contender: Contender) -> int:
            return (self._forms[i][contender] & ~node.forms).bit_count()

        i, contenders = min(node.open, key=lambda t: sum(not added(t[0], c) for c in t[1]))
        rest = [tableau for tableau in node.open if tableau[0] != i]
        for contender in sorted(contenders, key=lambda c: added(i, c))[::-1]:
            yield _Node(node.rows | contender.rows, node.forms | self._forms[i][contender], rest)

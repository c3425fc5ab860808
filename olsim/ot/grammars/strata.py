"""Optimality Theory with a stratified hierarchy."""

from collections import defaultdict
from typing import ClassVar

import numpy as np

from olsim.ot.bits import each
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.eliminations import eliminators
from olsim.ot.grammars.stack import Floats, Stack
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau


class Stratified(Grammar, frozen=True):
    """Marks are `pooled` within a stratum, or else each refinement is as likely as any other."""

    hierarchy: Hierarchy = ()
    pooled: bool = False

    strategy: ClassVar[None] = None
    values: ClassVar[tuple[float, ...]] = ()
    noise: ClassVar[float] = 0.0

    def with_hierarchy(self, hierarchy: Hierarchy) -> "Stratified":
        return Stratified(hierarchy, self.pooled)

    def optima(self, tableau: Tableau) -> int:
        return tableau.best(self.hierarchy, self.pooled)

    def satisfies(self, bare: BareErc) -> bool:
        return not bare.rivals(self.hierarchy, self.pooled)

    def shares(self, stack: Stack) -> Floats:
        shares = np.zeros(len(stack))
        for tableau, own in zip(stack.tableaux, stack.split(shares), strict=True):
            for tied, chance in self._outcomes(tableau).items():
                own[list(each(tied))] += chance / tied.bit_count()
        return shares

    def _outcomes(self, tableau: Tableau) -> dict[int, float]:
        """Each set of candidates that can be left at the end, and its chance."""
        chances = {self.optima(tableau): 1.0}
        if not self.pooled:
            for stratum in self.hierarchy:
                chances = _refine(tableau, stratum, chances)
        return chances


def _refine(tableau: Tableau, stratum: int, chances: dict[int, float]) -> dict[int, float]:
    """In a random order of a stratum, any constraint that can act is as likely to act first."""
    waiting = defaultdict(float, chances)
    settled = {}
    while waiting:
        alive = max(waiting, key=int.bit_count)  # no other waiting set leads to it
        chance = waiting.pop(alive)
        options = eliminators(tableau, alive, stratum)
        for kept in options.values():
            waiting[kept] += chance / len(options)
        if not options:
            settled[alive] = chance
    return settled

"""Stochastic Optimality Theory (Boersma 1997)."""

from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.chosen import Chosen
from olsim.ot.grammars.noise import at_once, disharmonies
from olsim.ot.grammars.stack import Floats, Stack
from olsim.ot.grammars.strata import Stratified
from olsim.ot.hierarchy import Hierarchy, by_value
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau

_AT_ONCE = 500
"""So many evaluations of the chosen candidates stay in the processor's cache."""


class Stochastic(Grammar, frozen=True):
    """Constraints are ranked by their values, each with normal noise of this standard deviation.

    Without noise, equal values form a stratum, whose marks may be `pooled`.
    """

    values: tuple[float, ...] = ()
    noise: float = 0.0
    pooled: bool = False

    strategy: ClassVar[Literal["OptimalityTheory"]] = "OptimalityTheory"

    @property
    def hierarchy(self) -> Hierarchy:
        return by_value(self.values)

    @property
    def probabilistic(self) -> bool:
        return self.noise > 0

    def optima(self, tableau: Tableau) -> int:
        return self.noiseless().optima(tableau)

    def satisfies(self, bare: BareErc) -> bool:
        return self.noiseless().satisfies(bare)

    def noiseless(self) -> Stratified:
        return Stratified(self.hierarchy, self.pooled)

    def exact(self, stack: Stack) -> bool:
        return not self.noise or stack.eliminations is not None

    def shares(self, stack: Stack) -> Floats:
        if not self.noise:
            return self.noiseless().shares(stack)
        if stack.eliminations:
            return stack.eliminations.shares(np.array(self.values) / self.noise)
        wins = np.zeros(len(stack))
        for block in disharmonies(self.values, self.noise, stack.evaluations, at_once(stack)):
            rankings = np.argsort(-block, axis=1)
            for rows in stack.contenders:
                wins[rows] += _wins(stack.violations[rows].T, rankings)
        return wins / stack.evaluations

    def chances(self, chosen: Chosen) -> Floats:
        if self.exact(chosen.stack):
            return super().chances(chosen)
        wins = np.zeros(len(chosen.rows))
        for block in disharmonies(self.values, self.noise, chosen.stack.evaluations, _AT_ONCE):
            wins += chosen.wins(np.argsort(-block, axis=1))
        return wins / chosen.stack.evaluations


def _wins(marks: Floats, rankings: NDArray[np.intp]) -> Floats:
    """How many of some total rankings each candidate wins, given a row of marks a constraint."""
    alive = np.ones((len(rankings), marks.shape[1]), np.bool_)
    undecided = np.arange(len(rankings))
    for constraints in rankings.T:
        incurred = np.where(alive[undecided], marks[constraints[undecided]], np.inf)
        best = incurred == incurred.min(axis=1, keepdims=True)
        alive[undecided] = best
        undecided = undecided[best.sum(axis=1) > 1]
        if not len(undecided):
            break
    wins: Floats = (1 / alive.sum(axis=1)) @ alive
    return wins

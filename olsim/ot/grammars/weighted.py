"""Harmonic Grammar and MaxEnt, under the names of Praat's decision strategies."""

from typing import Literal

import numpy as np

from olsim.ot.bits import each, pack
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.noise import at_once, disharmonies
from olsim.ot.grammars.stack import Floats, Stack
from olsim.ot.hierarchy import Hierarchy, by_value
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau

Weighting = Literal[
    "HarmonicGrammar",
    "LinearOT",
    "PositiveHG",
    "ExponentialHG",
    "MaximumEntropy",
    "ExponentialMaximumEntropy",
]

FLOORS: dict[Weighting, float] = {"LinearOT": 0.0, "PositiveHG": 1.0}
EXPONENTIAL: tuple[Weighting, ...] = ("ExponentialHG", "ExponentialMaximumEntropy")
MAXENT: tuple[Weighting, ...] = ("MaximumEntropy", "ExponentialMaximumEntropy")

TIE = 1e-12
"""Penalties that differ by less than this share of their size differ only by rounding."""
LARGEST_EXPONENT = 600.0
"""Past this a weight, or a sum of weights, would overflow."""


class Weighted(Grammar, frozen=True):
    """A candidate's penalty is its weighted sum of marks. The least wins, except in MaxEnt, where
    a candidate's chance is proportional to exp(-penalty).

    Normal noise of this standard deviation is added to each value before it becomes a weight.
    """

    values: tuple[float, ...] = ()
    strategy: Weighting = "HarmonicGrammar"
    noise: float = 0.0

    @property
    def hierarchy(self) -> Hierarchy:
        return by_value(self.values)

    @property
    def probabilistic(self) -> bool:
        return self.noise > 0 or self.strategy in MAXENT

    @property
    def weights(self) -> Floats:
        """With no noise."""
        return self._weigh(np.array(self.values))

    def penalties(self, tableau: Tableau) -> Floats:
        """For each candidate, with no noise. Its harmony is the negative of this."""
        penalties: Floats = tableau.violations @ self.weights
        return penalties

    def optima(self, tableau: Tableau) -> int:
        penalties = self.penalties(tableau)
        least = penalties.min()
        return pack(np.atleast_2d(penalties - least <= TIE * abs(least)))[0]

    def satisfies(self, bare: BareErc) -> bool:
        """Each W or L counts as one mark."""
        for_winner, for_loser = (self.weights[list(each(side))].sum() for side in bare.erc)
        return bool(for_winner - for_loser > TIE * abs(for_loser)) or not any(bare.erc)

    def exact(self, stack: Stack) -> bool:
        return not self.noise

    def shares(self, stack: Stack) -> Floats:
        if not self.noise:
            return self._total_shares(stack, np.array([self.values]))
        blocks = disharmonies(self.values, self.noise, stack.evaluations, at_once(stack))
        totals: Floats = np.sum([self._total_shares(stack, block) for block in blocks], axis=0)
        return totals / stack.evaluations

    def _weigh(self, values: Floats) -> Floats:
        if self.strategy in EXPONENTIAL:
            return np.exp(np.minimum(values, LARGEST_EXPONENT))
        return np.maximum(values, FLOORS.get(self.strategy, -np.inf))

    def _total_shares(self, stack: Stack, values: Floats) -> Floats:
        """Each candidate's chances, summed over evaluations that have a row of values each."""
        penalties = stack.violations @ self._weigh(values).T
        least = np.minimum.reduceat(penalties, stack.starts).repeat(stack.sizes, axis=0)
        excess = penalties - least
        odds = np.exp(-excess) if self.strategy in MAXENT else 1.0 * (excess <= TIE * abs(least))
        totals = np.add.reduceat(odds, stack.starts).repeat(stack.sizes, axis=0)
        shares: Floats = (odds / totals).sum(axis=1)
        return shares

"""Harmonic Grammar and MaxEnt, under the names of Praat's decision strategies."""

from math import log
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import each, mask_of
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.chosen import Chosen, contests
from olsim.ot.grammars.noise import disharmonies
from olsim.ot.grammars.product import product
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
_RARE = 0.1
"""A candidate is left out of sampled evaluations if it would win fewer times than this."""
_AT_ONCE = 500
"""Evaluations. So few stay in the processor's cache."""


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
        least = penalties.item(penalties.argmin())  # several times quicker than min
        return mask_of((penalties <= least + TIE * abs(least)).nonzero()[0].tolist())

    def satisfies(self, bare: BareErc) -> bool:
        """Each W or L counts as one mark."""
        for_winner, for_loser = (self.weights[list(each(side))].sum() for side in bare.erc)
        return bool(for_winner - for_loser > TIE * abs(for_loser)) or not any(bare.erc)

    def exact(self, stack: Stack) -> bool:
        return not self.noise

    def shares(self, stack: Stack) -> Floats:
        if self.noise:
            return self.chances(Chosen(stack, np.arange(len(stack))))
        penalties = np.einsum("ij,j->i", stack.violations, self.weights)
        least = np.minimum.reduceat(penalties, stack.starts).repeat(stack.sizes)
        odds = self._odds(penalties, least)
        shares: Floats = odds / np.add.reduceat(odds, stack.starts, dtype=float).repeat(stack.sizes)
        return shares

    def chances(self, chosen: Chosen) -> Floats:
        if not self.noise:
            return super().chances(chosen)
        stack = chosen.stack
        noisy = disharmonies(self.values, self.noise, stack.evaluations, _AT_ONCE)
        weights = [self._weigh(block.T.copy()) for block in noisy]
        totals = np.zeros(len(stack))
        wanted = np.zeros(len(stack), np.bool_)
        wanted[chosen.rows] = True
        for rows, padding in contests(stack, self._in_reach(stack, weights), wanted):
            marks = stack.violations.take(rows.ravel(), axis=0)
            tableaux, places = np.nonzero(wanted[rows] & ~padding)
            counter = np.min_scalar_type(rows.shape[1])  # bytes add up many times faster
            own = np.zeros(len(tableaux))
            for block in weights:
                penalties = product(marks, block).reshape(*rows.shape, -1)
                penalties[padding] = np.inf
                odds = self._odds(penalties, penalties.min(axis=1, keepdims=True))
                all_odds = odds.sum(axis=1, dtype=np.promote_types(odds.dtype, counter))
                own += (odds[tableaux, places] / all_odds[tableaux]).sum(axis=1)
            totals[rows[tableaux, places]] = own
        return totals[chosen.rows] / stack.evaluations

    def _in_reach(self, stack: Stack, weights: list[Floats]) -> NDArray[np.bool_]:
        """The candidates that noise might lift past the best, in so many evaluations."""
        if self.strategy in MAXENT + EXPONENTIAL:
            return np.ones(len(stack), np.bool_)
        sample = np.concatenate(weights, axis=1)
        marks = stack.violations
        penalties = product(marks, sample.mean(axis=1, keepdims=True)).ravel()
        least = np.minimum.reduceat(penalties, stack.starts).repeat(stack.sizes)
        tied = np.flatnonzero(penalties == least)
        best = tied[np.searchsorted(tied, stack.starts)].repeat(stack.sizes)

        reach = np.ones(len(stack), np.bool_)
        if self.strategy in FLOORS:  # a bounded candidate needs weights of 0, even to tie
            zeros = np.count_nonzero(sample == 0, axis=1) / stack.evaluations
            surprise = -np.log(np.maximum(zeros, _RARE / stack.evaluations / 2))
            surprises = product(stack.excesses, surprise[:, None]).ravel()
            reach = surprises < log(stack.evaluations / _RARE)
        rows = np.flatnonzero(reach)
        margins = marks.take(rows, axis=0) - marks.take(best[rows], axis=0)
        spread = self.noise * np.sqrt(np.einsum("ij,ij->i", margins, margins))
        rarely = -NormalDist().inv_cdf(_RARE / stack.evaluations)
        reach[rows] = penalties[rows] - least[rows] <= rarely * spread
        reach[best] = True
        return reach

    def _odds(self, penalties: Floats, least: Floats) -> NDArray[Any]:
        """In proportion to each candidate's chance."""
        if self.strategy in MAXENT:
            return np.exp(least - penalties)
        return (penalties <= least + TIE * abs(least)).view(np.uint8)

    def _weigh(self, values: Floats) -> Floats:
        if self.strategy in EXPONENTIAL:
            return np.exp(np.minimum(values, LARGEST_EXPONENT))
        return np.maximum(values, FLOORS.get(self.strategy, -np.inf))

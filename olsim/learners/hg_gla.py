from collections.abc import Sequence
from typing import ClassVar

from olsim.learners.gla import Gla
from olsim.learners.loop.shifting import GAP
from olsim.ot.grammars.strategies import Strategy
from olsim.ot.hierarchy import levels


class HgGla(Gla):
    """The GLA in Noisy Harmonic Grammar: a weight moves by the loser's marks less the winner's.

    From Boersma & Pater (2016). By default a noisy weight is cut off at 0, as in Praat's LinearOT.
    Unlike Praat's, its updates stop at 0 too. Candidates that tie are drawn at random.
    """

    strategies: ClassVar[tuple[Strategy, ...]] = (
        "LinearOT",
        "HarmonicGrammar",
        "PositiveHG",
        "ExponentialHG",
    )
    least_weight = 0.0
    first_weight: ClassVar[float] = 10.0
    """That of the lowest stratum, clear of where noise is cut off."""

    def first_values(self) -> Sequence[float]:
        level = levels(self.initial)
        lowest = max(level.values())
        spaced = [self.first_weight + GAP * (lowest - level[c]) for c in sorted(level)]
        return self.given_values(self.first_weight) or spaced

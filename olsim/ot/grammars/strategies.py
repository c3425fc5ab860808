"""Grammars by the name of their decision strategy."""

from collections.abc import Iterable
from typing import Literal

from olsim.ot.grammars.stochastic import Stochastic
from olsim.ot.grammars.weighted import Weighted, Weighting

Strategy = Literal["OptimalityTheory", Weighting]
"""Praat's seven."""


def with_values(
    strategy: Strategy, values: Iterable[float], noise: float, *, pooled: bool = False
) -> Stochastic | Weighted:
    if strategy == "OptimalityTheory":
        return Stochastic(tuple(values), noise, pooled)
    return Weighted(tuple(values), strategy, noise)

"""Grammars by the name of their decision strategy."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.stochastic import Stochastic
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.weighted import Weighted, Weighting

Strategy = Literal["OptimalityTheory", Weighting]
"""Praat's seven."""


def with_values(
    strategy: Strategy, values: Iterable[float], noise: float, *, pooled: bool = False
) -> Stochastic | Weighted:
    if strategy == "OptimalityTheory":
        return Stochastic(tuple(values), noise, pooled)
    return Weighted(tuple(values), strategy, noise)


def revalued(grammar: Grammar, values: tuple[float, ...]) -> Grammar:
    """The same kind of grammar with other values. Strata become ranking values with no noise."""
    if isinstance(grammar, Stratified):
        return Stochastic(values, pooled=grammar.pooled)
    return replace(grammar, values=values)

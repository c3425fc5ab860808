"""The interface of every grammar."""

from abc import abstractmethod
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from olsim.ot.grammars.chosen import Chosen
from olsim.ot.grammars.stack import Floats, Stack
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau


class Grammar(Struct, frozen=True, gc=False):
    """Gives outputs. Scoring, prediction, speakers and export ask a grammar, never a hierarchy."""

    if TYPE_CHECKING:  # each kind has these, as a field or worked out from its fields

        @property
        def hierarchy(self) -> Hierarchy:
            """Its strata, or the order of its values."""

        @property
        def values(self) -> tuple[float, ...]:
            """A ranking value or a weight for each constraint. Strata have none."""

        @property
        def strategy(self) -> str | None:
            """How its values decide, by Praat's name for that."""

        @property
        def noise(self) -> float:
            """The standard deviation of the noise that each evaluation adds to each value."""

    def with_hierarchy(self, hierarchy: Hierarchy) -> "Grammar":
        """A grammar with values stays as it is, since its hierarchy only reports their order."""
        return self

    @property
    def probabilistic(self) -> bool:
        """Whether it is meant to vary, and so is judged by its distribution of outputs."""
        return False

    def noiseless(self) -> "Grammar":
        """The simplest grammar that has this one's optima."""
        return self

    @abstractmethod
    def optima(self, tableau: Tableau) -> int:
        """The candidates that can win when there is no noise."""

    @abstractmethod
    def satisfies(self, bare: BareErc) -> bool:
        """Whether the winner of an ERC beats its loser when there is no noise."""

    @abstractmethod
    def shares(self, stack: Stack) -> Floats:
        """The chance of each candidate of each tableau. Candidates that tie share alike."""

    def chances(self, chosen: Chosen) -> Floats:
        """The shares of some candidates, which may cost less than those of all."""
        return self.shares(chosen.stack)[chosen.rows]

    def exact(self, stack: Stack) -> bool:
        """Whether `shares` are worked out, rather than estimated from sampled evaluations."""
        return True

    def distribution(self, tableau: Tableau) -> Floats:
        """The chance of each candidate."""
        return self.shares(Stack([tableau]))

    def sample(self, tableau: Tableau, draws: Floats) -> list[int]:
        """An output for each draw from [0, 1)."""
        totals = self.distribution(tableau).cumsum()
        outputs: list[int] = np.searchsorted(totals / totals[-1], draws, side="right").tolist()
        return outputs

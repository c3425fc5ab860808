"""The result of exploring a learner exactly."""

from dataclasses import dataclass
from typing import NamedTuple

from olsim.ot.hierarchy import Hierarchy

_DIGITS = 12


class ExploredState(NamedTuple):
    hierarchy: Hierarchy
    lexicon: str | None
    stored_ercs: int
    start: bool
    trap: bool
    """Whether convergence cannot be reached from it."""
    outcome: str | None
    """How a run that ends here ends. With no budget, `exhausted` marks an endless round."""
    probability: float
    """That a run ends here. An endless round's is shared by the time spent in each state."""
    overgenerated: int | None
    """This and the next two are those of a run's score, for the states at which runs end."""
    extra_forms: tuple[str, ...] | None
    same_mapping: bool | None


class Edge(NamedTuple):
    """The data that can take a learner from one state to another. None are heard in concluding."""

    source: int
    target: int
    forms: tuple[str, ...]


class Witness(NamedTuple):
    """A shortest sequence of data into a trap, and a seed whose choices follow it."""

    forms: tuple[str, ...]
    rest: tuple[str, ...]
    """Forms that finish the pass, or the opening, which those have begun."""
    seed: int


@dataclass(frozen=True)
class Exploration:
    states: list[ExploredState]
    edges: list[Edge]
    outcomes: dict[str, float]
    expected_forms: float | None
    """Among the runs that converge."""
    witness: Witness | None
    budget: int | None
    """None if runs were followed for ever."""

    @property
    def p_converge(self) -> float:
        return self.outcomes.get("converged", 0.0)

    @property
    def p_overgenerate(self) -> float | None:
        """Of converging on a grammar that lets in extra forms. None if that is not measured."""
        measured = [state for state in self.states if state.overgenerated is not None]
        guilty = [
            state for state in measured if state.outcome == "converged" and state.overgenerated
        ]
        return tidy(sum(state.probability for state in guilty)) if measured else None


def tidy(probability: float) -> float:
    """Without the solver's rounding error."""
    return float(f"{probability:.{_DIGITS}g}")

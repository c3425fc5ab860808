"""The rules for when a run ends, and how. The simulator and the explorer both follow them."""

from enum import Enum, auto
from typing import Any

from olsim.scenario.condition import Condition
from olsim.sim.run.automaton import Automaton
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.scorer import fits


class Checkpoint(Enum):
    """The moments at which a run may be found to have converged."""

    EVERY_STEP = auto()
    QUIET_PASS = auto()
    """The end of a pass in which no step was busy."""
    END_OF_BUDGET = auto()


class Rules:
    """A run ends when its learner halts, has converged at a checkpoint, cycles, or has no budget.

    The learner then concludes, and may yet halt in doing so.
    """

    def __init__(self, condition: Condition, automaton: Automaton) -> None:
        self.condition = condition
        self.automaton = automaton
        self.budget = condition.budget
        if not condition.stop_early:
            self.checkpoint = Checkpoint.END_OF_BUDGET
        elif condition.order == "sampled":
            self.checkpoint = Checkpoint.EVERY_STEP
        else:
            self.checkpoint = Checkpoint.QUIET_PASS
        self.noisy = condition.community.noisy
        repeating = condition.order != "reshuffled" and not self.noisy
        self.may_cycle = self.checkpoint is Checkpoint.QUIET_PASS and repeating
        """Whether the data repeat exactly, so that a state which recurs will do so for ever."""

    def converged(self, state: int) -> bool:
        """Whether a learner that is in this state at a checkpoint has converged."""
        if self.condition.tolerance is not None:
            return fits(self.automaton.states[state].grammar, self.condition)
        if self.checkpoint is Checkpoint.QUIET_PASS and not self.noisy:
            return True  # the pass has shown it, unless noise hid the form that it has wrong
        return self.automaton.at_rest(state)

    def ending(self, state: int, *, at_checkpoint: bool) -> Outcome | None:
        """How a run ends in this state, or None if only a cycle or the budget could end it."""
        if self.automaton.halted[state]:
            return self.concluded(state, Outcome.failed)
        return Outcome.converged if at_checkpoint and self.converged(state) else None

    def concluded(self, state: int, outcome: Outcome) -> Outcome:
        """The outcome of a run that had ended so, once concluding has led to this state."""
        halted = self.automaton.states[state].halted
        return Outcome[halted] if halted else outcome


def is_busy(erred: Any, before: Any, after: Any) -> Any:
    """Whether a step had an error or a change. It takes numbers, or arrays of them."""
    return erred | (before != after)

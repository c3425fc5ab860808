"""The Markov chain of a learner: every state that it can reach, over all data and all choices."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from olsim.learners.chance import Chance
from olsim.ot.errors import OlsimError
from olsim.scenario.condition import Condition
from olsim.sim.explore import limits
from olsim.sim.explore.clocks import Clock, Reshuffled, Sampled, Tick
from olsim.sim.run.automaton import BLANK, Automaton
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.rules import Checkpoint, Rules, is_busy


class Node(NamedTuple):
    state: int
    position: int
    """The clock's."""
    quiet: bool
    """Whether a pass is under way, or has just ended, with no busy step."""


class Branch(NamedTuple):
    """What one sequence of the learner's choices makes of a datum."""

    state: int
    busy: bool
    probability: float


class Ending(NamedTuple):
    outcome: Outcome
    state: int
    probability: float


class Chain:
    """Nodes are numbered breadth first, so following `parents` gives a shortest way to one."""

    def __init__(
        self,
        condition: Condition,
        automaton: Automaton | None = None,
        most_states: int | None = None,
        horizon: float = inf,
    ) -> None:
        """An automaton that is given must number the data as the condition's community does.

        Nothing is followed past `horizon` forms.
        """
        if condition.learner.continuous:
            raise OlsimError(
                "a gradual learner's ranking values and noise are continuous, so its states "
                "cannot be listed; sample them with olsim sweep"
            )
        self._most_states = most_states or limits.MAX_STATES
        community = condition.community
        self.automaton = automaton or Automaton(
            condition.learner, community.data, len(community.meant)
        )
        self.rules = Rules(condition, self.automaton)
        self.clock: Clock = (Reshuffled if condition.order == "reshuffled" else Sampled)(community)

        self.nodes: list[Node] = []
        self.parents: list[tuple[int, int] | None] = []
        """The node and the datum by which each node was first reached."""
        self.depths = array("q")
        """The fewest forms that lead to each."""
        self.ended: dict[int, Outcome] = {}
        """The nodes at which a run ends, whatever budget it has left."""
        self.starts: dict[int, float] = defaultdict(float)

        # A row for each transition.
        self.sources = array("q")
        self.targets = array("q")
        self.data = array("q")
        self.probabilities = array("d")

        self._numbers: dict[tuple[int, int, bool], int] = {}
        self._branches: dict[tuple[int, int], list[Branch]] = {}
        self._ticks: dict[int, list[Tick]] = {}
        for branch in self.branches(BLANK, self.automaton.START):
            self.starts[self._number((branch.state, 0, False), None)] += branch.probability
        for number, node in enumerate(self.nodes):  # which grows as it is walked
            if self.depths[number] < horizon:
                self._expand(number, node)

    @cached_property
    def moves(self) -> csr_array:
        """The probability of going from each node, a row, to each other in one step."""
        where = np.array(self.sources), np.array(self.targets)
        return csr_array((np.array(self.probabilities), where), shape=(len(self.nodes),) * 2)

    def endings(self, number: int) -> list[Ending]:
        """What comes of a run that hears no more than took it to this node, once it concludes."""
        state = self.nodes[number].state
        judged = self.rules.checkpoint is Checkpoint.END_OF_BUDGET
        outcome = self.ended.get(number, self.rules.ending(state, at_checkpoint=judged))
        if outcome is None:
            outcome = Outcome.exhausted
        return [
            Ending(self.rules.concluded(final, outcome), final, probability)
            for final, _, probability in self.branches(state, self.automaton.CONCLUDE)
        ]

    def branches(self, state: int, datum: int) -> list[Branch]:
        if (state, datum) not in self._branches:
            found = []
            scripts = [_Script([])]
            while scripts:
                script = scripts.pop()
                after, reaction = self.automaton.move(state, datum, script)
                busy = is_busy(self.automaton.erred[reaction], state, after)
                found.append(Branch(after, busy, script.probability))
                scripts += script.others
                if len(found) + len(scripts) > self._most_states:
                    raise limits.too_large()
            self._branches[state, datum] = found
        return self._branches[state, datum]

    def _expand(self, number: int, node: Node) -> None:
        checkpoint = self.rules.checkpoint
        between_passes = checkpoint is Checkpoint.QUIET_PASS and self.clock.is_fresh(node.position)
        at_checkpoint = checkpoint is Checkpoint.EVERY_STEP or (between_passes and node.quiet)
        outcome = self.rules.ending(node.state, at_checkpoint=at_checkpoint)
        if outcome is not None:
            self.ended[number] = outcome
            return
        if node.position not in self._ticks:
            self._ticks[node.position] = list(self.clock.ticks(node.position))
        quiet = between_passes or node.quiet
        for datum, heard, position in self._ticks[node.position]:
            for state, busy, drawn in self.branches(node.state, datum):
                target = self._number((state, position, quiet and not busy), (number, datum))
                self.sources.append(number)
                self.targets.append(target)
                self.data.append(datum)
                self.probabilities.append(heard * drawn)
        if (
            len(self.automaton.states) > self._most_states
            or len(self.nodes) > limits.MAX_NODES
            or len(self.sources) > limits.MAX_TRANSITIONS
        ):
            raise limits.too_large()

    def _number(self, node: tuple[int, int, bool], parent: tuple[int, int] | None) -> int:
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(Node(*node))
            self.parents.append(parent)
            self.depths.append(self.depths[parent[0]] + 1 if parent else 0)
        return number


class _Script(Chance):
    """Makes the given choices, then first choices, and notes the scripts that it passes over."""

    def __init__(self, script: list[int], probability: float = 1.0) -> None:
        super().__init__()
        self.script = script
        self.probability = probability
        self.others: list[_Script] = []

    def draw(self, count: int, earlier: int) -> int:
        return self.draw_weighted([1 / count] * count, earlier)

    def draw_weighted(self, chances: Sequence[float], earlier: int) -> int:
        if earlier == len(self.script):
            self.others += [
                _Script([*self.script, i], self.probability * chances[i])
                for i in range(1, len(chances))
            ]
            self.probability *= chances[0]
            self.script.append(0)
        return self.script[earlier]

    def uniform(self) -> float:
        raise _not_listed("uniform")

    def noise(self, count: int, deviation: float) -> None:
        if deviation:
            raise _not_listed("noise")


def _not_listed(draw: str) -> OlsimError:
    return OlsimError(
        f"this learner draws continuous numbers (chance.{draw}), whose results cannot be listed; "
        "draw with chance.pick, which takes weights, or sample with olsim sweep"
    )

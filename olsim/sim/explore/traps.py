"""The states from which a learner can no longer converge, and a shortest way into one."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph

from olsim.ot.errors import TooLargeError
from olsim.sim.explore.chain import Chain
from olsim.sim.explore.exploration import Witness
from olsim.sim.run.automaton import BLANK
from olsim.sim.run.draws import Dice
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.rules import Checkpoint

_SEEDS_TRIED = 200_000


class Traps:
    """A state is a trap if it is doomed when the data start afresh, or else wherever it is met.

    In reshuffled order a state may be met only within a pass, and be doomed by what is left of it.
    """

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._doomed = _doomed(chain).tolist()
        hopeful = set()
        doomed_afresh = set()
        for node, doomed in zip(chain.nodes, self._doomed, strict=True):
            if not doomed:
                hopeful.add(node.state)
            elif chain.clock.is_fresh(node.position):
                doomed_afresh.add(node.state)
        self.states = doomed_afresh | ({node.state for node in chain.nodes} - hopeful)

    def witness(self, first_seed: int) -> Witness | None:
        chain = self._chain
        ways_in = (
            number
            for number, node in enumerate(chain.nodes)
            if self._doomed[number] and node.state in self.states
        )
        entry = next(ways_in, None)
        if entry is None:
            return None
        way = self._way_to(entry)
        return Witness(
            forms=self._labels(way),
            rest=self._labels(self._rest_of_pass(entry)),
            seed=self._seed(way, chain.nodes[entry].state, first_seed),
        )

    def _way_to(self, number: int) -> list[int]:
        data = []
        while parent := self._chain.parents[number]:
            number, datum = parent
            data.append(datum)
        return data[::-1]

    def _rest_of_pass(self, number: int) -> list[int]:
        clock = self._chain.clock
        position = self._chain.nodes[number].position
        data = []
        while not clock.is_fresh(position) and number not in self._chain.ended:
            datum, _, position = next(clock.ticks(position))
            data.append(datum)
        return data

    def _seed(self, data: list[int], trap: int, first: int) -> int:
        automaton = self._chain.automaton
        for seed in range(first, first + _SEEDS_TRIED):
            dice = Dice(seed, np.zeros(1, np.int64))
            state = BLANK
            for step, datum in enumerate([automaton.START, *data]):
                dice.step = step
                state, _ = automaton.move(state, datum, dice)
            if state == trap:
                return seed
        raise TooLargeError(f"none of {_SEEDS_TRIED:,} seeds makes the choices that enter the trap")

    def _labels(self, data: list[int]) -> tuple[str, ...]:
        return tuple(self._chain.automaton.data[datum].label for datum in data)


def _doomed(chain: Chain) -> NDArray[np.bool_]:
    """For each node, whether no data lead from it to convergence, however long the budget."""
    rules = chain.rules
    ends = list(chain.ended)
    if rules.checkpoint is Checkpoint.END_OF_BUDGET:
        ends = [number for number, node in enumerate(chain.nodes) if rules.converged(node.state)]
    goals = [
        number
        for number in ends
        if any(ending.outcome is Outcome.converged for ending in chain.endings(number))
    ]
    if not goals:
        return np.ones(len(chain.nodes), np.bool_)
    distances = csgraph.dijkstra(chain.moves.T, indices=goals, unweighted=True, min_only=True)
    doomed: NDArray[np.bool_] = np.isinf(distances)
    return doomed

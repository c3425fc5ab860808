"""Exact probabilities, traps and witnesses, from a learner's Markov chain."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph, csr_array
from scipy.sparse.linalg import splu

from olsim.ot.errors import TooLargeError
from olsim.scenario.condition import Condition
from olsim.sim.explore.chain import Chain
from olsim.sim.explore.exploration import Edge, Exploration, ExploredState, Witness
from olsim.sim.run.automaton import BLANK
from olsim.sim.run.draws import Dice
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.score import show_lexicon

Floats = NDArray[np.float64]

_SEEDS_TRIED = 200_000
_DIGITS = 13
"""Probabilities are rounded to this many, which takes off the solver's rounding error."""


def explore(condition: Condition) -> Exploration:
    chain = Chain(condition)
    moves, automaton = _matrix(chain), chain.automaton
    start, converges = np.zeros((2, len(chain.nodes)))
    for node, p in chain.starts:
        start[node] += p
    for node, endings in chain.endings.items():
        converges[node] = sum(e.probability for e in endings if e.outcome == Outcome.converged)
    final, forms = _absorb(moves, start, converges)

    outcomes: dict[str, float] = defaultdict(float)
    ends: dict[int, float] = defaultdict(float)
    verdicts: dict[int, str] = {}
    for node in np.flatnonzero(final).tolist():
        endless = (Outcome.exhausted, chain.nodes[node][0], 1.0)
        for outcome, state, p in chain.endings.get(node, [endless]):
            outcomes[outcome.name] += final[node] * p
            ends[state] += final[node] * p
            verdicts[state] = outcome.name

    traps, starts = _traps(chain, moves), {chain.nodes[node][0] for node, _ in chain.starts}
    reached = dict.fromkeys([*(state for state, _ in chain.nodes), *ends])
    numbers = {state: number for number, state in enumerate(reached)}
    states = [
        ExploredState(
            (known := automaton.states[state]).hierarchy,
            show_lexicon(known),
            stored_ercs=len(known.ercs),
            start=state in starts,
            trap=state in traps or known.halted is not None,
            outcome=verdicts.get(state),
            probability=_tidy(ends.get(state, 0.0)),
        )
        for state in reached
    ]
    p_converge = outcomes.get("converged")
    return Exploration(
        states,
        _edges(chain, numbers),
        {o.name: _tidy(outcomes[o.name]) for o in Outcome if o.name in outcomes},
        expected_forms=_tidy(forms / p_converge) if p_converge else None,
        witness=_witness(chain, traps, condition.seed),
    )


def find_witness(condition: Condition) -> Witness | None:
    """The witness alone, without the cost of the probabilities."""
    chain = Chain(condition)
    return _witness(chain, _traps(chain, _matrix(chain)), condition.seed)


def _matrix(chain: Chain) -> csr_array:
    where = np.array(chain.sources), np.array(chain.targets)
    return csr_array((np.array(chain.probabilities), where), shape=(len(chain.nodes),) * 2)


def _absorb(moves: csr_array, start: Floats, converges: Floats) -> tuple[Floats, float]:
    """Where runs end up, and the expected forms heard, counting only runs that converge."""
    _, component = csgraph.connected_components(moves, connection="strong")
    sources, targets = moves.nonzero()
    transient = np.isin(component, component[sources[component[sources] != component[targets]]])
    final, forms = np.where(transient, 0, start), 0.0
    if transient.any():
        leaving = moves[transient]
        solver = splu(sparse.csc_array(sparse.eye_array(leaving.shape[0]) - leaving[:, transient]))
        visits = solver.solve(start[transient], trans="T")
        final += np.where(transient, 0, visits @ leaving)
        forms = float(visits @ solver.solve(leaving @ converges))
    sizes = np.bincount(component)
    for closed in np.unique(component[~transient & (sizes[component] > 1)]):
        inside = component == closed
        final[inside] = final[inside].sum() * _stationary(moves[inside][:, inside])
    return final, forms


def _stationary(moves: csr_array) -> Floats:
    """The share of time spent in each node, from the visits between returns to the first."""
    rest = sparse.csc_array(sparse.eye_array(moves.shape[0] - 1) - moves[1:, 1:])
    visits = np.append(1.0, splu(rest).solve(moves[[0], 1:].toarray()[0], trans="T"))
    shares: Floats = visits / visits.sum()
    return shares


def _traps(chain: Chain, moves: csr_array) -> set[int]:
    goals = [
        n for n, ends in chain.endings.items() if any(e.outcome == Outcome.converged for e in ends)
    ]
    doomed = np.ones(len(chain.nodes), np.bool_)
    if goals:
        doomed = np.isinf(csgraph.dijkstra(moves.T, indices=goals, unweighted=True, min_only=True))
    nodes = (chain.nodes[node] for node in np.flatnonzero(doomed).tolist())
    return {s for s, now in nodes if chain.clock.is_fresh(now) or chain.automaton.halted[s]}


def _witness(chain: Chain, traps: set[int], first_seed: int) -> Witness | None:
    node = next((node for node, (state, _) in enumerate(chain.nodes) if state in traps), None)
    if node is None:
        return None
    automaton, path = chain.automaton, list[int]()
    while parent := chain.parents[node]:
        node, datum = parent
        path.insert(0, datum)
    for seed in range(first_seed, first_seed + _SEEDS_TRIED):
        dice, state = Dice(seed, np.zeros(1, np.int64)), BLANK
        for dice.step, datum in enumerate([automaton.START, *path]):
            state, _ = automaton.move(state, datum, dice)
        if state in traps:
            return Witness(tuple(automaton.data[datum].label for datum in path), seed)
    raise TooLargeError(f"none of {_SEEDS_TRIED:,} seeds makes the choices that enter the trap")


def _edges(chain: Chain, numbers: dict[int, int]) -> list[Edge]:
    state = [numbers[state] for state, _ in chain.nodes]
    forms: dict[tuple[int, int], set[int]] = defaultdict(set)
    for source, target, datum in zip(chain.sources, chain.targets, chain.data, strict=True):
        forms[state[source], state[target]].add(datum)
    for node, endings in chain.endings.items():
        for ending in endings:
            forms.setdefault((state[node], numbers[ending.state]), set())
    data = chain.automaton.data
    return [
        Edge(source, target, tuple(data[datum].label for datum in sorted(heard)))
        for (source, target), heard in forms.items()
        if source != target
    ]


def _tidy(number: float) -> float:
    return float(f"{number:.{_DIGITS}g}")

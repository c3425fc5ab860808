"""Exact probabilities, traps and witnesses, from a learner's Markov chain."""

from bisect import bisect_right
from collections import defaultdict
from math import inf

import numpy as np

from olsim.scenario.condition import Condition
from olsim.sim.explore import solving
from olsim.sim.explore.chain import Chain, Ending
from olsim.sim.explore.exploration import Edge, Exploration, ExploredState, Witness, tidy
from olsim.sim.explore.traps import Traps
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.scorer import Scorer, show_lexicon


def explore(
    condition: Condition, *, budgeted: bool = False, most_states: int | None = None
) -> Exploration:
    """Runs that may stop early have no budget, unless `budgeted`. The others hear all of theirs."""
    chain = Chain(condition, most_states=most_states)
    budget = condition.budget if budgeted or not condition.stop_early else None
    solution = solving.within_budget(chain, budget) if budget else solving.without_budget(chain)
    endings = {
        node: chain.endings(node)
        if budget or node in chain.ended
        else [Ending(Outcome.exhausted, chain.nodes[node].state, 1.0)]
        for node in np.flatnonzero(solution.final).tolist()
    }

    outcomes: dict[Outcome, float] = defaultdict(float)
    ends: dict[tuple[int, Outcome], float] = defaultdict(float)
    forms = 0.0
    for node, theirs in endings.items():
        for outcome, state, probability in theirs:
            outcomes[outcome] += solution.final[node] * probability
            ends[state, outcome] += solution.final[node] * probability
            if outcome is Outcome.converged:
                forms += solution.forms[node] * probability

    reached = chain.nodes[: bisect_right(chain.depths, budget or inf)]
    rows = _rows([node.state for node in reached], ends)
    traps = Traps(chain)
    witness = traps.witness(condition.seed)
    converged = outcomes.get(Outcome.converged)
    return Exploration(
        _states(chain, condition, rows, traps.states),
        _edges(chain, [state for state, _, _ in rows], endings),
        {outcome.name: tidy(outcomes[outcome]) for outcome in sorted(outcomes)},
        expected_forms=tidy(forms / converged) if converged else None,
        witness=witness if witness and len(witness.forms) <= (budget or inf) else None,
        budget=budget,
    )


def find_witness(condition: Condition) -> Witness | None:
    """The witness alone, without the cost of the probabilities."""
    return Traps(Chain(condition)).witness(condition.seed)


_Row = tuple[int, Outcome | None, float]


def _rows(reached: list[int], ends: dict[tuple[int, Outcome], float]) -> list[_Row]:
    """Each state with how runs end there, if they do. One with two outcomes has a second row."""
    first: dict[int, _Row] = {state: (state, None, 0.0) for state in reached}
    second: list[_Row] = []
    for (state, outcome), probability in sorted(ends.items(), key=lambda end: end[0][1]):
        if state in first and first[state][1] is not None:
            second.append((state, outcome, probability))
        else:
            first[state] = state, outcome, probability
    return [*first.values(), *second]


def _states(
    chain: Chain, condition: Condition, rows: list[_Row], traps: set[int]
) -> list[ExploredState]:
    scorer = Scorer(condition)
    starts = {chain.nodes[node].state for node in chain.starts}
    explored = []
    for number, outcome, probability in rows:
        state = chain.automaton.states[number]
        score = None if outcome is None else scorer(state)
        explored.append(
            ExploredState(
                state.hierarchy,
                show_lexicon(state),
                stored_ercs=len(state.ercs),
                start=number in starts,
                trap=number in traps or state.halted is not None,
                outcome=None if outcome is None else outcome.name,
                probability=tidy(probability),
                overgenerated=score.overgenerated if score else None,
                extra_forms=score.extra_forms if score else None,
                same_mapping=score.same_mapping if score else None,
            )
        )
    return explored


def _edges(chain: Chain, states: list[int], endings: dict[int, list[Ending]]) -> list[Edge]:
    places: dict[int, int] = {}
    for place, state in enumerate(states):
        places.setdefault(state, place)
    state_at = [node.state for node in chain.nodes]
    data: dict[tuple[int, int], set[int]] = defaultdict(set)
    for source, target, datum in zip(chain.sources, chain.targets, chain.data, strict=True):
        data[state_at[source], state_at[target]].add(datum)
    for node, theirs in endings.items():
        for ending in theirs:
            data.setdefault((state_at[node], ending.state), set())
    labels = [datum.label for datum in chain.automaton.data]
    return [
        Edge(places[source], places[target], tuple(labels[datum] for datum in sorted(heard)))
        for (source, target), heard in data.items()
        if source != target and source in places and target in places
    ]

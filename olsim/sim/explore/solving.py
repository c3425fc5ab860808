"""Where the runs of a chain end: with no budget, or within one."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, csr_array
from scipy.sparse.linalg import splu

from olsim.ot.errors import TooLargeError
from olsim.sim.explore.chain import Chain
from olsim.sim.run.chunk import Floats

NEGLIGIBLE = 1e-15
"""A probability that is taken to be 0."""
_ROUNDING = 1e-14

_MOST_WORK = 5_000_000_000
"""Steps of a budget times transitions, which is some ten seconds."""
_WORK_OF_A_STEP = 5_000
"""What a step costs however few the transitions are."""


class Solution(NamedTuple):
    final: Floats
    """For each node, the probability that a run ends there."""
    forms: Floats
    """The same, each run weighted by the forms that it has heard."""


def without_budget(chain: Chain) -> Solution:
    """A round that never ends shares its probability by the time spent in each of its nodes."""
    moves = chain.moves
    start = _start(chain)
    _, component = csgraph.connected_components(moves, connection="strong")
    sources, targets = moves.nonzero()
    transient = np.isin(component, component[sources[component[sources] != component[targets]]])
    final = np.where(transient, 0, start)
    forms = np.zeros_like(final)
    if transient.any():
        leaving = moves[transient]
        solver = splu(sparse.csc_array(sparse.eye_array(leaving.shape[0]) - leaving[:, transient]))
        visits = solver.solve(start[transient], trans="T")
        final += np.where(transient, 0, visits @ leaving)
        forms += np.where(transient, 0, solver.solve(visits, trans="T") @ leaving)
    sizes = np.bincount(component)
    for closed in np.unique(component[~transient & (sizes[component] > 1)]):
        inside = component == closed
        final[inside] = final[inside].sum() * _stationary(moves[inside][:, inside])
    return Solution(final, forms)


def within_budget(chain: Chain, budget: int) -> Solution:
    """Follow the runs a step at a time, skipping whole periods once these change nothing."""
    forward = csr_array(chain.moves.T)
    ends = np.array(list(chain.ended), np.int64)
    period = chain.clock.period
    most_steps = _MOST_WORK // (forward.nnz + _WORK_OF_A_STEP)
    going = _start(chain)
    ended = going[ends]
    forms_of_ended = np.zeros(len(ends))
    a_period_ago = going
    step = 0
    while step < budget:
        going = forward @ going
        step += 1
        ended += going[ends]
        forms_of_ended += step * going[ends]
        if step % period == 0:
            if np.allclose(going, a_period_ago, rtol=_ROUNDING, atol=NEGLIGIBLE / budget):
                step += (budget - step) // period * period
            elif step > most_steps:
                raise TooLargeError(
                    f"the probabilities are still changing after {step:,} forms, and the budget "
                    "is too long to follow exactly; lower it, or sample with olsim sweep"
                )
            a_period_ago = going

    final = going.copy()
    final[ends] = ended
    forms = going * budget
    forms[ends] = forms_of_ended
    return Solution(np.where(final < NEGLIGIBLE, 0, final), forms)


def _start(chain: Chain) -> Floats:
    start = np.zeros(len(chain.nodes))
    start[list(chain.starts)] = list(chain.starts.values())
    return start


def _stationary(moves: csr_array) -> Floats:
    """The share of time spent in each node, from the visits between returns to the first."""
    rest = sparse.csc_array(sparse.eye_array(moves.shape[0] - 1) - moves[1:, 1:])
    visits = np.append(1.0, splu(rest).solve(moves[[0], 1:].toarray()[0], trans="T"))
    shares: Floats = visits / visits.sum()
    return shares

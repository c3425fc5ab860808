"""Proving that runs on repeating data will go round for ever.

A run has cycled when a state recurs at the same position in the speakers' period, with a revision
and no random choice in between.
"""

import numpy as np

from olsim.sim.run.automaton import Automaton
from olsim.sim.run.chunk import Ints
from olsim.sim.run.history import History
from olsim.sim.run.schedule import Schedule

NEVER = np.iinfo(np.int64).max
NO_CYCLE = -1


def find(
    history: History, runs: Ints, schedule: Schedule, automaton: Automaton
) -> tuple[Ints, Ints]:
    """For some columns, the steps that open and close the first cycle, or NO_CYCLE and NEVER."""
    start = np.full(len(runs), NO_CYCLE)
    end = np.full(len(runs), NEVER)
    period = schedule.period
    if schedule.steady is None or history.last < max(schedule.steady, history.first) + period:
        return start, end
    history = history.since(max(schedule.steady, history.first))

    # A cycle, once closed, is never left, so the last state must be one that has recurred.
    at_same_position = history.states[:-period][::-period]
    suspects = np.flatnonzero((at_same_position == history.states[-1]).any(axis=0)[runs])
    if not len(suspects):
        return start, end
    states = history.states[:, runs[suspects]]
    reactions = history.reactions[:, runs[suspects]]
    choices = np.array(automaton.chose, np.int64)[reactions].cumsum(axis=0)
    revisions = np.array(automaton.revisions, np.int64)[reactions].cumsum(axis=0)
    positions = np.broadcast_to(np.arange(len(states))[:, None] % period, states.shape)

    # Sorting puts the steps that agree in all three next to each other, in order of time.
    rows = np.lexsort((states, positions, choices), axis=0)
    recurs = np.diff(np.take_along_axis(revisions, rows, axis=0), axis=0) > 0
    for key in (states, positions, choices):
        ordered = np.take_along_axis(key, rows, axis=0)
        recurs &= ordered[1:] == ordered[:-1]
    earliest = np.where(recurs, rows[1:], NEVER).argmin(axis=0)
    closed = np.flatnonzero(recurs.any(axis=0))
    start[suspects[closed]] = history.first + rows[earliest[closed], closed]
    end[suspects[closed]] = history.first + rows[earliest[closed] + 1, closed]
    return start, end


def earliest_start(history: History, schedule: Schedule, automaton: Automaton) -> int:
    """The first step at which a cycle that has not yet been found could have opened."""
    chose = np.array(automaton.chose, np.bool_)[history.reactions]
    latest_choice = np.where(chose, history.steps[:, None], history.first).max(axis=0)
    # A run whose state has stood for a whole period will stay so until its next choice.
    last_period = history.since(max(history.last - schedule.period, history.first))
    stuck = (last_period.states == history.states[-1]).all(axis=0)
    return int(np.where(stuck, last_period.first, latest_choice).min())

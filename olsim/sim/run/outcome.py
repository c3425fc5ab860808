"""When a run ends, and how. The rules work on many runs at once."""

from bisect import bisect_left, bisect_right
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.scenario.condition import Condition
from olsim.sim.run.automaton import Automaton, Ids
from olsim.sim.run.runs import Ints
from olsim.sim.run.schedule import Schedule

NEVER = np.iinfo(np.int64).max


class Outcome(IntEnum):
    converged = 0
    cycled = 1
    inconsistent = 2
    failed = 3
    exhausted = 4


class History(NamedTuple):
    """A row for each step, from step 0, and a column for each run."""

    data: Ids
    states: Ids
    reactions: Ids


class Verdicts(NamedTuple):
    end: Ints
    """The last step of each run, or NEVER if it goes on."""
    outcome: Ints
    cycle_start: Ints
    """The earlier step whose state recurs at the end, or -1."""


def judge(
    history: History, since: int, condition: Condition, schedule: Schedule, automaton: Automaton
) -> Verdicts:
    """Look at the steps after `since`, which is the end of a pass, for the end of each run.

    A halted learner is given as `failed` here; its state says whether it is `inconsistent`.
    """
    states, step = history.states, len(history.states) - 1
    end, outcome, cycle_start = (
        np.full(states.shape[1], x) for x in (NEVER, Outcome.exhausted, -1)
    )

    def propose(steps: Ints, verdict: Outcome) -> None:
        outcome[steps < end] = verdict
        np.minimum(end, steps, out=end)

    if (halted := np.array(automaton.halted, np.bool_))[states[-1]].any():
        propose(_first(halted[states[since:]], np.arange(since, step + 1)), Outcome.failed)
    noisy = condition.community.noisy
    if condition.stop_early and condition.order == "sampled":
        # Without noise a state at rest is never left, so the last one tells.
        resting = _resting(automaton, states[since:] if noisy else states[-1])
        propose(_first(resting[states[since:]], np.arange(since, step + 1)), Outcome.converged)
    elif condition.stop_early:
        propose(_quiet_pass(history, since, schedule, automaton, noisy), Outcome.converged)
        if condition.order != "reshuffled" and not noisy:
            going = np.flatnonzero(end == NEVER)
            cycle_start[going], end[going] = _cycle(history, going, schedule, automaton)
            outcome[cycle_start >= 0] = Outcome.cycled
    if step >= condition.budget:
        if not condition.stop_early:
            resting = _resting(automaton, states[-1])[states[-1]]
            propose(np.where(resting, step, NEVER), Outcome.converged)
        propose(np.full_like(end, step), Outcome.exhausted)
    return Verdicts(end, outcome, cycle_start)


def _first(found: NDArray[np.bool_], steps: Ints) -> Ints:
    """For each column, the step of its first true row."""
    return np.where(found.any(axis=0), steps[found.argmax(axis=0)], NEVER)


def _resting(automaton: Automaton, among: Ids) -> NDArray[np.bool_]:
    resting = np.zeros(len(automaton.states), np.bool_)
    resting[among] = True
    resting[resting] = [automaton.at_rest(state) for state in np.flatnonzero(resting).tolist()]
    return resting


def _quiet_pass(
    history: History, since: int, schedule: Schedule, automaton: Automaton, noisy: bool
) -> Ints:
    """The end of the first pass with no error and no change."""
    _, states, reactions = history
    passes = schedule.passes
    bounds = np.array(passes[bisect_left(passes, since) : bisect_right(passes, len(states) - 1)])
    if len(bounds) < 2:
        return np.full(states.shape[1], NEVER)
    first, last = bounds[0], bounds[-1]
    busy = np.array(automaton.erred, np.bool_).take(reactions[first + 1 : last + 1])
    busy |= states[first + 1 : last + 1] != states[first:last]
    quiet = ~np.logical_or.reduceat(busy, bounds[:-1] - first)
    if noisy:  # noise may have hidden the very form that the learner has wrong
        ends = states[bounds[1:]]
        quiet &= _resting(automaton, ends[quiet])[ends]
    return _first(quiet, bounds[1:])


def _cycle(
    history: History, runs: Ints, schedule: Schedule, automaton: Automaton
) -> tuple[Ints, Ints]:
    """The first two steps with one state and position, a revision between them and no choice."""
    start, end = np.full(len(runs), -1), np.full(len(runs), NEVER)
    steady, period, step = schedule.steady, schedule.period, len(history.states) - 1
    if steady is None or step < steady + period:
        return start, end
    # A cycle, once closed, is never left, so the last state must be one that has recurred.
    earlier = history.states[steady : step - period + 1][::-period]
    suspects = np.flatnonzero((earlier == history.states[-1]).any(axis=0)[runs])
    if not len(suspects):
        return start, end
    states, reactions = (array[steady:, runs[suspects]] for array in history[1:])
    choices = np.array(automaton.chose, np.int64)[reactions].cumsum(axis=0)
    revisions = np.array(automaton.revisions, np.int64)[reactions].cumsum(axis=0)
    positions = np.broadcast_to(np.arange(len(states))[:, None] % period, states.shape)
    order = np.lexsort((states, positions, choices), axis=0)
    keys = [np.take_along_axis(key, order, axis=0) for key in (states, positions, choices)]
    recurs = np.logical_and.reduce([key[1:] == key[:-1] for key in keys])
    recurs &= np.diff(np.take_along_axis(revisions, order, axis=0), axis=0) > 0
    pair, column = np.where(recurs, order[1:], NEVER).argmin(axis=0), np.arange(len(suspects))
    closed = recurs[pair, column]
    start[suspects[closed]] = steady + order[pair, column][closed]
    end[suspects[closed]] = steady + order[pair + 1, column][closed]
    return start, end

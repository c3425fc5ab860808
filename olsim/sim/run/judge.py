"""Finding where the rules end each of many runs, in their history."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.sim.run import cycles
from olsim.sim.run.automaton import Ids
from olsim.sim.run.chunk import Ints
from olsim.sim.run.cycles import NEVER, NO_CYCLE
from olsim.sim.run.history import History
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.rules import Checkpoint, Rules, is_busy
from olsim.sim.run.schedule import Schedule


class Verdicts(NamedTuple):
    end: Ints
    """The last step of each run, or NEVER if it goes on."""
    outcome: Ints
    """If the learner has halted, its state overrules this."""
    cycle_start: Ints
    """The earlier step whose state recurs at the end, or NO_CYCLE."""


def judge(history: History, since: int, rules: Rules, schedule: Schedule) -> Verdicts:
    """Look for the end of each run from step `since` on. If passes count, one ends there."""
    recent = history.since(since)
    converged = _first_converged(recent, rules, schedule)
    end = np.minimum(converged, _first_halted(recent, rules))
    outcome = np.where(converged < NEVER, Outcome.converged, Outcome.exhausted)
    cycle_start = np.full(history.width, NO_CYCLE)
    if rules.may_cycle:
        going = np.flatnonzero(end == NEVER)
        cycle_start[going], end[going] = cycles.find(history, going, schedule, rules.automaton)
        outcome[cycle_start != NO_CYCLE] = Outcome.cycled
    if history.last >= rules.budget:
        end = np.minimum(end, history.last)
    return Verdicts(end, outcome, cycle_start)


def _first_halted(recent: History, rules: Rules) -> Ints:
    halted = np.array(rules.automaton.halted, np.bool_)
    if not halted[recent.states[-1]].any():
        return np.full(recent.width, NEVER)
    return _first(halted[recent.states], recent.steps)


def _first_converged(recent: History, rules: Rules, schedule: Schedule) -> Ints:
    states = recent.states
    if rules.checkpoint is Checkpoint.EVERY_STEP:
        # Without noise a state at rest is never left, so the last one tells.
        converged = _converged(rules, among=states if rules.noisy else states[-1])
        return _first(converged[states], recent.steps)
    if rules.checkpoint is Checkpoint.QUIET_PASS:
        return _first_quiet_pass(recent, rules, schedule)
    if recent.last < rules.budget:
        return np.full(recent.width, NEVER)
    return np.where(_converged(rules, among=states[-1])[states[-1]], recent.last, NEVER)


def _first_quiet_pass(recent: History, rules: Rules, schedule: Schedule) -> Ints:
    bounds = schedule.passes(recent.first, recent.last)
    if len(bounds) < 2:
        return np.full(recent.width, NEVER)
    passes = recent.between(bounds[0], bounds[-1])
    rows = bounds - bounds[0]
    erred = np.array(rules.automaton.erred, np.bool_).take(passes.reactions[1:])
    busy = is_busy(erred, passes.states[:-1], passes.states[1:])
    quiet = ~np.logical_or.reduceat(busy, rows[:-1])
    states = passes.states[rows[1:]]
    return _first(quiet & _converged(rules, among=states[quiet])[states], bounds[1:])


def _converged(rules: Rules, among: Ids) -> NDArray[np.bool_]:
    """For each state, whether it is among those given and converges at a checkpoint."""
    found = np.zeros(len(rules.automaton.states), np.bool_)
    found[among] = True
    endings = (rules.ending(state, at_checkpoint=True) for state in np.flatnonzero(found).tolist())
    found[found] = [ending is Outcome.converged for ending in endings]
    return found


def _first(found: NDArray[np.bool_], steps: Ints) -> Ints:
    """For each column, the step of its first true row."""
    return np.where(found.any(axis=0), steps[found.argmax(axis=0)], NEVER)

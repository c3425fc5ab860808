"""Runs of one condition that hear their data in step, a block of steps at a time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from olsim.learners.state import State
from olsim.scenario.condition import Condition
from olsim.sim.run import cycles
from olsim.sim.run.automaton import BLANK, Automaton
from olsim.sim.run.chunk import NOTHING, Chunk, Ints, LastChunk
from olsim.sim.run.cycles import NEVER
from olsim.sim.run.draws import Dice
from olsim.sim.run.history import History
from olsim.sim.run.judge import Verdicts, judge
from olsim.sim.run.recorder import Recorder
from olsim.sim.run.rules import Checkpoint, Rules
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.scorer import Scorer
from olsim.sim.run.track import Track, adopt

_LONGEST_BLOCK = 1 << 15


class Cohort:
    """A run may be walked past its end, which is harmless: a learner has no side effects."""

    def __init__(
        self,
        condition: Condition,
        automaton: Automaton,
        scorer: Scorer,
        schedule: Schedule,
        runs: Ints,
        *,
        steps: bool,
        probe: bool,
    ) -> None:
        self.live = np.arange(len(runs))
        """The positions, among `runs`, of those that have not ended."""
        self._condition = condition
        self._schedule = schedule
        self._rules = Rules(condition, automaton)
        self._dice = Dice(condition.seed, runs)
        self._recorder = Recorder(
            self._rules, scorer, schedule, self._dice, len(runs), steps=steps, probe=probe
        )
        blank = np.full(len(runs), BLANK, np.int32)
        start = np.full((1, len(runs)), automaton.START)
        states, reactions = automaton.walk(
            blank, start, self._dice, self.live, 0, wanted=np.zeros(1, np.int64)
        )
        self._history = History(0, np.full(start.shape, NOTHING, np.int32), states, reactions)

    @property
    def step(self) -> int:
        """How many forms each live run has heard."""
        return self._history.last

    @property
    def states(self) -> list[State]:
        """For each score of the last chunk, a state that has it."""
        return self._recorder.states

    @property
    def full(self) -> bool:
        """Whether a chunk should be cut, to keep memory flat."""
        return bool(len(self.live)) and self.step - self._recorder.first_step + 1 >= self._room()

    def next_stop(self) -> int:
        """The step at which the next block should end."""
        budget = self._condition.budget
        length = self._room()
        may_halt = not isinstance(self._rules.automaton, Track)
        if self._condition.stop_early or may_halt:
            # Most runs end early, so blocks start short and grow.
            length = min(length, self.step // 2 + 1)
        if self._rules.checkpoint is Checkpoint.END_OF_BUDGET:
            return min(self.step + length, budget)
        return self._schedule.end_of_pass(self.step + length, budget)

    def hear(self, data: Ints) -> None:
        """Take a row of data for each step, with a column for each live run."""
        since = self.step
        probed = self._recorder.wanted(since + 1, since + len(data))
        wanted = np.append(probed - since - 1, len(data) - 1)
        with _without_gc():
            states, reactions = self._rules.automaton.walk(
                self._history.states[-1], data, self._dice, self.live, since + 1, wanted
            )
            history = self._history.extended(data.astype(np.int32), states, reactions)
            verdicts = judge(history, since, self._rules, self._schedule)
            ended = verdicts.end < NEVER
            if ended.any():
                runs = self.live[ended]
                theirs = Verdicts(*(column[ended] for column in verdicts))
                self._recorder.finish(runs, history.of(ended), theirs)
                self.live = self.live[~ended]
                history = history.of(~ended)
        self._history = history

    def cut(self) -> Chunk:
        """Hand over the steps so far, and keep only those that the rules may still look at."""
        chunk = self._recorder.cut(self.live, self._history)
        needed = self.step
        if self._rules.may_cycle:
            needed = cycles.earliest_start(self._history, self._schedule, self._rules.automaton)
        self._history = self._history.since(needed)
        return chunk

    def last_chunk(self) -> LastChunk:
        return self._recorder.last_chunk()

    def move_to(self, automaton: Automaton, scorer: Scorer) -> None:
        """Just after a cut, go on with another automaton, so that the old one can be freed."""
        old = self._rules.automaton
        if automaton is old:
            return
        history = self._history
        distinct, places = np.unique(history.states.ravel(), return_inverse=True)
        adopted = np.array(adopt(automaton, old, distinct.tolist()), np.int32)
        states = adopted[places].reshape(history.states.shape)
        reactions = history.reactions
        if self._rules.may_cycle:  # nothing else looks at a reaction that has been recorded
            facts = (np.array(of).take(reactions) for of in (old.erred, old.chose, old.revisions))
            reactions = automaton.number_reactions(*facts).reshape(reactions.shape)
        self._history = history._replace(states=states, reactions=reactions)
        self._rules.automaton = automaton
        self._recorder.scorer = scorer

    def _room(self) -> int:
        """How many steps of the live runs fit in memory."""
        return max(1, min(_LONGEST_BLOCK, self._rules.automaton.steps_at_once // len(self.live)))


@contextmanager
def _without_gc() -> Iterator[None]:
    """States and events are many and never cyclic, so looking for cycles only wastes time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled and not gc.get_freeze_count():
            # This counts them all as old. As young objects they would be searched at once.
            gc.freeze()
            gc.unfreeze()
        if enabled:
            gc.enable()

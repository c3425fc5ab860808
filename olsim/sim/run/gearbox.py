"""Which way to walk a condition's runs: through a table of transitions, or the inner loop.

Both give the same events. The table is quicker where runs share states, and needs no compiler.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from time import thread_time

from olsim.learners.loop.learner import Loop, RuleDriven
from olsim.scenario.condition import Condition
from olsim.sim.run.automaton import Automaton
from olsim.sim.run.track import StrataTrack, Track, ValuesTrack

# A table is given up once it has this many states, and this share of its steps were new to it.
_MANY_STATES = 500
_MANY_MISSES = 0.05

# Nor does a table pay for fewer runs than it looks up at once, if they have many states to be in.
_FEW_RUNS = 32
_MANY_CONSTRAINTS = 10


class Gearbox:
    def __init__(self, condition: Condition, planned: int) -> None:
        learner = condition.learner
        self.condition = condition
        self.planned = planned
        """How many runs like these the whole job has."""
        self.looping = learner.continuous
        """Whether it has done with tables, and will use the loop if the learner has one."""
        self._routine = learner.routine if isinstance(learner, RuleDriven) else None
        self._few = False
        self._runs = 0
        self._forms = 0
        self._seconds = 0.0

    @cached_property
    def loop(self) -> Loop | None:
        learner = self.condition.learner
        if not isinstance(learner, RuleDriven):
            return None
        return learner.loop(self.condition.community.data)

    def automaton(self, *, steps: bool) -> Automaton:
        """A new one. Without `steps`, no one will ask it for the events of a reaction."""
        condition = self.condition
        community = condition.community
        if self._prefers_loop() and self.loop:
            track = ValuesTrack if condition.learner.continuous else StrataTrack
            return track(condition, self.loop, steps=steps, forms_ahead=self._forms_ahead())
        return Automaton(condition.learner, community.data, len(community.meant))

    def keeps(self, automaton: Automaton, runs: int) -> bool:
        """Whether an automaton is of any use for the coming steps of so many runs."""
        self._few = runs < _FEW_RUNS and len(automaton.learner.con) >= _MANY_CONSTRAINTS
        if isinstance(automaton, Track):
            return False
        if not self.looping and self._outgrown(automaton) and self.loop:
            # A table gains speed as errors thin out, so its pace so far overstates the rest.
            self.loop.hear.expect(self._seconds / self._forms * self._forms_ahead(), rough=True)
            self.looping = self.loop.hear.compiled
        return not (self.looping or (self._prefers_loop() and self.loop))

    @contextmanager
    def timing(self, forms: int) -> Iterator[None]:
        """Put this round the hearing of some forms."""
        began = thread_time()
        yield
        seconds = thread_time() - began
        self._seconds += seconds
        self._forms += forms
        if self._few and self._routine and self.planned > 1 and not self.looping:
            self._routine.charge(seconds)

    def finished(self, runs: int) -> None:
        self._runs += runs

    def _prefers_loop(self) -> bool:
        return self.looping or bool(self._few and self._routine and self._routine.compiled)

    def _outgrown(self, table: Automaton) -> bool:
        return len(table.states) > _MANY_STATES and len(table) > _MANY_MISSES * self._forms > 0

    def _forms_ahead(self) -> int:
        each = self.condition.budget
        if self.condition.stop_early and self._runs:
            each = self._forms // self._runs
        return max(self.planned * each - self._forms, 0)

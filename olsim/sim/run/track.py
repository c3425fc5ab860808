"""Walking runs through a learner's inner loop, where a table of its transitions would not pay."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from time import thread_time

import numpy as np
from msgspec.structs import replace

from olsim.learners.loop.hearing import QUIET, REVISED, UNPARSED, UPDATED, Listeners, Memo, Record
from olsim.learners.loop.learner import Loop
from olsim.learners.state import State
from olsim.ot.hierarchy import as_values, by_value
from olsim.ot.values import Floats
from olsim.scenario.condition import Condition
from olsim.sim.run.automaton import BLANK, Automaton, Ids
from olsim.sim.run.chunk import Integers, Ints
from olsim.sim.run.draws import Dice
from olsim.sim.run.transcript import Reactions, Transcript

_STEPS_AT_ONCE = 1 << 20
_VALUES_AT_ONCE = 1 << 23
"""Any step may leave a value for each constraint. This many fill 64 MB."""
_FIRST_STEPS = 64
"""The interpreter starts with this many steps, of all runs together, and doubles that."""
_SECONDS_TO_JUDGE = 0.03
"""It is timed for this long before its pace is taken as a guide to the rest."""


class Track(Automaton):
    """Only the start is asked of the learner. Without `steps`, no events are kept.

    `forms_ahead` is how many forms the whole job will hear, and so whether to compile the loop.
    """

    def __init__(self, condition: Condition, loop: Loop, *, steps: bool, forms_ahead: int) -> None:
        community = condition.community
        super().__init__(condition.learner, community.data, len(community.meant))
        width = len(self.learner.con)
        self.loop = loop
        self.steps_at_once = min(_STEPS_AT_ONCE, _VALUES_AT_ONCE // width)
        self._forms_ahead = forms_ahead
        self._forms_heard = 0
        self._seconds = 0.0
        self._transcript = Transcript(self.data, loop.forms) if steps else None
        self._results = self.number_results(np.array([QUIET, UNPARSED, UPDATED, REVISED]))

    def walk(
        self, states: Ids, data: Ints, dice: Dice, runs: Ints, step: int, wanted: Ints
    ) -> tuple[Ids, Ids]:
        if step == 0:
            return super().walk(states, data, dice, runs, step, wanted)
        values = self._values_of(states)
        keys = dice.noise_keys[runs], dice.sample_keys[runs]
        # The loop follows one run at a time, so here a run is a row.
        after = np.full(data.T.shape, BLANK, np.int32)
        reactions = np.empty(data.T.shape, np.int32)
        wanted = np.unique(wanted) if self.learner.continuous else wanted[:0]
        for start, stop in self._stretches(*data.shape):
            heard = np.ascontiguousarray(data[start:stop].T, np.int32)
            within = wanted[(start <= wanted) & (wanted < stop)] - start
            snapshots = np.empty((len(runs), len(within), values.shape[1]))
            resting = np.zeros(len(runs), np.bool_)
            batch = Listeners(heard, values, *keys, within, snapshots, resting)
            record = self._hear(batch, step + start)
            self._number_states(batch, record, out=after[:, start:stop])
            if self._transcript:
                reactions[:, start:stop] = self._transcript.add(heard, record, self.number_results)
            else:
                reactions[:, start:stop] = self._results.take(record.results)
        if self.loop.settings.strict:
            self._resting.update(zip(after[:, -1].tolist(), resting.tolist(), strict=True))
        return after.T, reactions.T

    def events(self, reactions: Integers) -> Reactions:
        assert self._transcript is not None
        return self._transcript.of(reactions, self.reactions)

    def number_results(self, results: Integers) -> Ids:
        """A new reaction for each of some results of steps."""
        chose = np.full(len(results), not self.loop.settings.strict)
        return self.number_reactions(results != QUIET, chose, results == REVISED)

    @abstractmethod
    def _values_of(self, states: Ids) -> Floats:
        """A row for each state."""

    @abstractmethod
    def _number_states(self, batch: Listeners, record: Record, out: Ids) -> None:
        """Give the states after the steps of a stretch, or at least those that are wanted."""

    @abstractmethod
    def _record(self, runs: int, steps: int) -> Record:
        """Room for what the loop must write down."""

    def _stretches(self, steps: int, runs: int) -> Iterator[tuple[int, int]]:
        """The steps to hear at once. They are few while the interpreter is being timed."""
        start = 0
        while start < steps:
            length = max(1, max(_FIRST_STEPS, self._forms_heard) // runs)
            stop = steps if self.loop.hear.compiled else min(steps, start + length)
            yield start, stop
            start = stop

    def _hear(self, batch: Listeners, first_step: int) -> Record:
        hear, forms, settings, work, callback = self.loop
        record = self._record(*batch.heard.shape)
        memo = Memo.of(len(self.data))
        began = thread_time()
        met = hear(forms, settings, work, memo, batch, first_step, len(self._meant), record)
        if callback:
            callback.check()
        self._seconds += thread_time() - began
        self._forms_heard += batch.heard.size
        if self._seconds > _SECONDS_TO_JUDGE:
            left = max(self._forms_ahead - self._forms_heard, 0)
            hear.expect(self._seconds / self._forms_heard * left)
        return record._replace(values=record.values[:met], levels=record.levels[:met])


class ValuesTrack(Track):
    """For a learner with continuous values. No state recurs, so only those wanted are made."""

    def _values_of(self, states: Ids) -> Floats:
        return np.array([self.states[state].values for state in states.tolist()], np.float64)

    def _number_states(self, batch: Listeners, record: Record, out: Ids) -> None:
        blank = self.states[BLANK].grammar
        first = len(self.states)
        rows = batch.snapshots.reshape(-1, len(self.learner.con)).tolist()
        self.states += [State(replace(blank, values=tuple(values))) for values in rows]
        self.halted.frombytes(bytes(len(rows)))
        out[:, batch.wanted] = np.arange(first, len(self.states)).reshape(len(out), -1)

    def _record(self, runs: int, steps: int) -> Record:
        kept = self._transcript is not None
        return Record.of(runs, steps, len(self.learner.con), values=kept, levels=kept)


class StrataTrack(Track):
    """For a learner of hierarchies. Each gets a number, so that a cycle can be found."""

    def __init__(self, condition: Condition, loop: Loop, *, steps: bool, forms_ahead: int) -> None:
        self._hierarchies = _Hierarchies(condition.learner.blank())
        super().__init__(condition, loop, steps=steps, forms_ahead=forms_ahead)
        self.states = self._hierarchies  # type: ignore[assignment]

    def state_id(self, state: State) -> int:
        levels = -np.array(as_values(state.hierarchy))
        return self._numbered([levels.astype(np.int16).tobytes()])[0]

    def _values_of(self, states: Ids) -> Floats:
        levels = b"".join([self._hierarchies.keys[state] for state in states.tolist()])
        return -np.frombuffer(levels, np.int16).reshape(len(states), -1).astype(np.float64)

    def _number_states(self, batch: Listeners, record: Record, out: Ids) -> None:
        rows = record.levels.view(f"V{record.levels[0].nbytes}").ravel()
        out[:] = np.array(self._numbered(rows.tolist()), np.int32).take(record.grammars)

    def _record(self, runs: int, steps: int) -> Record:
        return Record.of(runs, steps, len(self.learner.con), values=False, levels=True)

    def _numbered(self, keys: list[bytes]) -> list[int]:
        numbers = self._hierarchies.number(keys)
        self.halted.frombytes(bytes(len(self._hierarchies) - len(self.halted)))
        return numbers


def adopt(new: Automaton, old: Automaton, states: list[int]) -> list[int]:
    """One automaton's numbers for some states of another."""
    if isinstance(new, StrataTrack) and isinstance(old, StrataTrack):
        return new._numbered([old._hierarchies.keys[state] for state in states])
    return [new.state_id(old.states[state]) for state in states]


class _Hierarchies:
    """States by number, kept as the bytes of their levels, since few are ever looked at."""

    def __init__(self, blank: State) -> None:
        self.keys: list[bytes] = []
        self._blank = blank
        self._numbers: dict[bytes, int] = {}

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, number: int) -> State:
        hierarchy = by_value((-np.frombuffer(self.keys[number], np.int16)).tolist())
        return replace(self._blank, grammar=self._blank.grammar.with_hierarchy(hierarchy))

    def number(self, keys: Sequence[bytes]) -> list[int]:
        numbers = self._numbers
        new = [key for key in dict.fromkeys(keys) if key not in numbers]
        numbers.update(zip(new, range(len(numbers), len(numbers) + len(new)), strict=True))
        self.keys += new
        return list(map(numbers.__getitem__, keys))

"""A learner as a table of transitions, filled in only where some run goes.

States and reactions (the events of one step) are numbered as they are met. A learner is pure, so
it is asked once for each state, datum and sequence of choices, however many runs come that way.
"""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from olsim.learners.base import Learner
from olsim.learners.chance import Chance
from olsim.learners.events import Event, fold
from olsim.learners.events.ranking import Chose, Erred, Parsed, Revised
from olsim.learners.screen import Screen
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.sim.run.chunk import Integers, Ints
from olsim.sim.run.draws import Dice

Ids = NDArray[np.int32]
Move = tuple[int, int]
"""The next state and the reaction."""

BLANK = 0
"""The state before the start."""
SILENCE = 0
"""The reaction with no events."""

_INERT = frozenset({Chose, Erred, Parsed})
"""The commonest events that leave a state as it is, and so need no fold."""
_UNKNOWN = -1

# Looking up the moves of all runs at once pays only for many runs, and needs a dense table.
_FEWEST_RUNS_IN_STEP = 32
_MOST_DATA_IN_STEP = 510
_DATA_SCREENED_IN_A_STEP = 100
"""Screening this many data takes about as long as asking the learner about one."""

# Continuous values make a new state and new events at each error, which take more memory.
_STEPS_AT_ONCE = 1 << 21
_CONTINUOUS_STEPS_AT_ONCE = 1 << 16


@dataclass
class _Fork:
    """A random choice, and what follows each option that has been drawn so far."""

    count: int
    chances: tuple[float, ...]
    options: dict[int, "Move | _Fork"] = field(default_factory=dict)


class Automaton:
    """Data are given by position. The first `meant` of them are those that are not noise."""

    def __init__(self, learner: Learner, data: Sequence[Datum], meant: int) -> None:
        self.learner = learner
        self.data = data
        self.START = len(data)
        self.CONCLUDE = len(data) + 1
        self.steps_at_once = _CONTINUOUS_STEPS_AT_ONCE if learner.continuous else _STEPS_AT_ONCE
        """How many steps, of all runs together, may be held in memory."""

        # Facts about each state and each reaction are kept in arrays, for NumPy to read at once.
        self.states: list[State] = []
        self.halted = array("b")
        self.reactions: list[tuple[Event, ...]] = []
        self.erred = array("b")
        self.chose = array("b")
        self.revisions = array("i")

        self._width = len(data) + 2
        self._meant = list(range(meant))
        self._inert: dict[int, bool] = {}
        self._state_ids: dict[State, int] = {}
        self._reaction_ids: dict[bool, dict[tuple[Event, ...], int]] = {False: {}, True: {}}
        self._moves: dict[int, Move | _Fork] = {}
        self._resting: dict[int, bool] = {}
        self._table = np.full((0, 2), _UNKNOWN, np.int32)
        self._screened = BLANK + 1
        self._silent: dict[int, bytes] = {}
        self.state_id(learner.blank())
        self.reaction_id(())

    def __len__(self) -> int:
        return len(self._moves) + len(self.states)

    def state_id(self, state: State) -> int:
        number = self._state_ids.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.halted.append(state.halted is not None)
        return number

    def reaction_id(self, events: tuple[Event, ...], *, sampled: bool = False) -> int:
        """A step that `sampled` owes something to chance, though no event says so."""
        number = self._reaction_ids[sampled].setdefault(events, len(self.reactions))
        if number == len(self.reactions):
            kinds = list(map(type, events))
            self.learner.require_declared(kinds)
            self.reactions.append(events)
            self.erred.append(Erred in kinds)
            self.chose.append(sampled or Chose in kinds)
            self.revisions.append(kinds.count(Revised))
            self._inert[number] = _INERT.issuperset(kinds)
        return number

    def number_reactions(self, erred: ArrayLike, chose: ArrayLike, revisions: ArrayLike) -> Ids:
        """New reactions of which only these facts are kept, and not the events."""
        first = len(self.reactions)
        self.erred.frombytes(np.asarray(erred, np.int8).tobytes())
        self.chose.frombytes(np.asarray(chose, np.int8).tobytes())
        self.revisions.frombytes(np.asarray(revisions, np.intc).tobytes())
        self.reactions += [()] * (len(self.erred) - first)
        return np.arange(first, len(self.reactions), dtype=np.int32)

    def events(self, reactions: Integers) -> Mapping[int, tuple[Event, ...]]:
        """The events of each of some distinct reactions."""
        return {reaction: self.reactions[reaction] for reaction in reactions.tolist()}

    def move(self, state: int, datum: int, chance: Chance) -> Move:
        """Where a datum, or START or CONCLUDE, takes the learner."""
        cell = state * self._width + datum
        known = self._moves.get(cell)
        draws = 0
        while known is not None:
            if isinstance(known, tuple):
                return known
            known = known.options.get(chance.choose(known.count, known.chances, draws))
            draws += 1

        before = self.states[state]
        chance.begin()
        if before.halted:
            events: tuple[Event, ...] = ()
        elif datum < self.START:
            events = chance.collect(self.learner.step(before, self.data[datum], chance))
        elif datum == self.START:
            events = chance.collect(self.learner.start(chance))
        else:
            events = chance.collect(self.learner.conclude(before, chance))
        reaction = self.reaction_id(events, sampled=chance.sampled)
        after = state if self._inert[reaction] else self.state_id(fold(before, events))
        move = after, reaction
        if not (chance.sampled or self.learner.continuous):
            self._remember(cell, events, move)
        return move

    def ignores(self, state: int, datum: int) -> bool:
        """Whether a datum would cause no error and no change."""
        if self._moves.get(state * self._width + datum) == (state, SILENCE):
            return True
        return self.learner.at_rest(self.states[state], self.data[datum])

    def at_rest(self, state: int) -> bool:
        """Whether the learner would ignore all that the speakers mean to say."""
        if state not in self._resting:
            self._resting[state] = not self.halted[state] and self._ignores_all(state)
        return self._resting[state]

    def walk(
        self, states: Ids, data: Ints, dice: Dice, runs: Ints, step: int, wanted: Ints
    ) -> tuple[Ids, Ids]:
        """The states and reactions that follow data, which have a row a step and a column a run.

        The first row is heard at `step`. Where runs hear their whole budget, only the states in
        the `wanted` rows are looked at, and a subclass may leave the others BLANK.
        """
        moves = np.empty((*data.shape, 2), np.int32)
        in_step = len(runs) >= _FEWEST_RUNS_IN_STEP and len(self.data) <= _MOST_DATA_IN_STEP
        if in_step and not self.learner.continuous:
            for row, heard in enumerate(data):
                dice.step = step + row
                self._advance(states, heard, dice, runs, out=moves[row])
                states = moves[row, :, 0]
        else:
            for column, state in enumerate(states.tolist()):
                dice.run = runs.item(column)
                moves[:, column] = self._follow(state, data[:, column].tolist(), dice, step)
        return np.ascontiguousarray(moves[..., 0]), np.ascontiguousarray(moves[..., 1])

    def _follow(self, state: int, data: list[int], dice: Dice, first_step: int) -> Ints:
        """Many steps of one run."""
        path: list[int] = []
        quiet = 0
        silent = b""
        patience = 2 + len(self.data) // _DATA_SCREENED_IN_A_STEP
        for step, datum in enumerate(data, first_step):
            if silent and silent[datum]:
                path += state, SILENCE
                continue
            dice.step = step
            move = self.move(state, datum, dice)
            path += move
            if move[0] != state:
                state = move[0]
                quiet = 0
                silent = b""
            elif move[1] == SILENCE:
                quiet += 1
                if quiet == patience:  # the state is lasting, so screening it is likely to pay
                    silent = self._silent_data(state)
        return np.reshape(path, (-1, 2))

    def _silent_data(self, state: int) -> bytes:
        """For each datum, whether it is sure to be silent. Empty if nothing can tell."""
        if self._screen and state not in self._silent:
            self._silent[state] = self._screen.passes([self.states[state].hierarchy]).tobytes()
        return self._silent.get(state, b"")

    def _advance(self, states: Ids, data: Ints, dice: Dice, runs: Ints, out: Ids) -> None:
        """One step of many runs, by looking up in an array the moves that involve no choice."""
        needed = len(self.states) * self._width
        if len(self._table) < needed:
            grown = np.full((needed + needed // 2, 2), _UNKNOWN, np.int32)
            grown[: len(self._table)] = self._table
            self._table = grown
        self._screen_new_states()
        cells = states.astype(np.int64) * self._width + data
        self._table.take(cells, axis=0, out=out, mode="clip")
        unknown = np.flatnonzero(out[:, 0] == _UNKNOWN)
        if not len(unknown):
            return
        found: list[int] = []
        for run, cell in zip(runs[unknown].tolist(), cells[unknown].tolist(), strict=True):
            dice.run = run
            found += self.move(cell // self._width, cell % self._width, dice)
        out[unknown] = np.reshape(found, (-1, 2))
        certain = unknown[~np.frombuffer(self.chose, np.bool_)[out[unknown, 1]]]
        self._table[cells[certain]] = out[certain]

    @cached_property
    def _screen(self) -> Screen | None:
        return self.learner.screen(self.data)

    def _screen_new_states(self) -> None:
        """Fill in the moves that are sure to be silent, without asking the learner about each."""
        first = self._screened
        self._screened = len(self.states)
        if first < self._screened and self._screen:
            silent = self._screen.passes([state.hierarchy for state in self.states[first:]])
            rows = self._table[first * self._width : self._screened * self._width]
            moves = rows.reshape(-1, self._width, 2)[:, : self.START]
            moves[..., 0] = np.where(silent, np.arange(first, self._screened)[:, None], _UNKNOWN)
            moves[..., 1] = SILENCE

    def _ignores_all(self, state: int) -> bool:
        for position, datum in enumerate(self._meant):
            if not self.ignores(state, datum):
                # The next state is likely to be wrong on the same datum, so try it first.
                self._meant.insert(0, self._meant.pop(position))
                return False
        return True

    def _remember(self, cell: int, events: tuple[Event, ...], move: Move) -> None:
        options = self._moves
        key = cell
        for event in events:
            if isinstance(event, Chose):
                fork = options.setdefault(key, _Fork(event.count, event.chances))
                assert isinstance(fork, _Fork), "a learner must be a pure function"
                options = fork.options
                key = event.chosen
        options[key] = move

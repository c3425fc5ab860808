"""A learner as a table of transitions, filled in only where some run goes.

States and reactions (the events of one step) are numbered as they are met. A learner is pure, so
it is asked once for each state, datum and sequence of choices, however many runs come that way.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from olsim.learners.base import Learner
from olsim.learners.chance import Chance
from olsim.learners.events import EVENTS, Event, fold
from olsim.learners.events.ranking import Chose, Erred, Revised
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.sim.run.draws import Dice

Ids = NDArray[np.int32]
Move = tuple[int, int]
"""The next state and the reaction."""

BLANK, SILENCE = 0, 0
"""The state before the start, and the reaction with no events."""

_INERT = frozenset(kind for kind in EVENTS if kind.apply is Event.apply)
_FEWEST_RUNS_IN_STEP, _MOST_DATA_IN_STEP = 32, 510


@dataclass
class _Fork:
    """A random choice, and what follows each option that has been drawn so far."""

    count: int
    options: dict[int, "Move | _Fork"] = field(default_factory=dict)


class Automaton:
    def __init__(self, learner: Learner, data: Sequence[Datum], meant: int) -> None:
        self.learner, self.data, self._meant = learner, data, list(range(meant))
        self.START, self.CONCLUDE, self._width = len(data), len(data) + 1, len(data) + 2
        self.states: list[State] = []
        self.reactions: list[tuple[Event, ...]] = []
        # For each state, and for each reaction, in a form that NumPy reads at once.
        self.halted = array("b")
        self.erred, self.chose, self.revisions = array("b"), array("b"), array("i")
        self._changes: list[bool] = []
        self._state_ids: dict[State, int] = {}
        self._reaction_ids: dict[tuple[Event, ...], int] = {}
        self._moves: dict[int, Move | _Fork] = {}
        self._resting: dict[int, bool] = {}
        self._table = np.full((0, 2), -1, np.int32)
        self.state_id(State())
        self.reaction_id(())

    def __len__(self) -> int:
        return len(self._moves) + len(self.states)

    def state_id(self, state: State) -> int:
        number = self._state_ids.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.halted.append(state.halted is not None)
        return number

    def reaction_id(self, events: tuple[Event, ...]) -> int:
        number = self._reaction_ids.setdefault(events, len(self.reactions))
        if number == len(self.reactions):
            kinds = list(map(type, events))
            self.reactions.append(events)
            self._changes.append(not _INERT.issuperset(kinds))
            self.erred.append(Erred in kinds)
            self.chose.append(Chose in kinds)
            self.revisions.append(kinds.count(Revised))
        return number

    def move(self, state: int, datum: int, chance: Chance) -> Move:
        """Where a datum, or START or CONCLUDE, takes the learner."""
        cell = state * self._width + datum
        known, draws = self._moves.get(cell), 0
        while known is not None:
            if isinstance(known, tuple):
                return known
            known, draws = known.options.get(chance.draw(known.count, draws)), draws + 1
        before, learner = self.states[state], self.learner
        if before.halted:
            events: tuple[Event, ...] = ()
        elif datum < self.START:
            events = chance.collect(learner.step(before, self.data[datum], chance))
        elif datum == self.START:
            events = chance.collect(learner.start(chance))
        else:
            events = chance.collect(learner.conclude(before, chance))
        reaction = self.reaction_id(events)
        move = self.state_id(fold(before, events)) if self._changes[reaction] else state, reaction
        if not learner.gradual:
            self._remember(cell, events, move)
        return move

    def at_rest(self, state: int) -> bool:
        """Whether nothing that the speakers mean to say would cause an error or a change."""
        if (resting := self._resting.get(state)) is None:
            resting = not self.halted[state]
            for i, datum in enumerate(self._meant if resting else ()):
                if self._moves.get(state * self._width + datum) == (state, SILENCE):
                    continue
                if not self.learner.at_rest(self.states[state], self.data[datum]):
                    # The next state is likely to be wrong on the same datum, so try it first.
                    self._meant.insert(0, self._meant.pop(i))
                    resting = False
                    break
            self._resting[state] = resting
        return resting

    def walk(
        self, states: Ids, data: NDArray[np.int64], dice: Dice, runs: NDArray[np.int64], step: int
    ) -> tuple[Ids, Ids]:
        """The states and reactions that follow, given a row of data a step and a column a run."""
        moves = np.empty((*data.shape, 2), np.int32)
        in_step = len(runs) >= _FEWEST_RUNS_IN_STEP and len(self.data) <= _MOST_DATA_IN_STEP
        if in_step and not self.learner.gradual:
            for row, heard in enumerate(data):
                dice.step = step + row
                self._advance(states, heard, dice, runs, moves[row])
                states = moves[row, :, 0]
        else:
            for column, (dice.run, state) in enumerate(
                zip(runs.tolist(), states.tolist(), strict=True)
            ):
                path: list[int] = []
                for dice.step, datum in enumerate(data[:, column].tolist(), step):
                    path += (move := self.move(state, datum, dice))
                    state = move[0]
                moves[:, column] = np.reshape(path, (-1, 2))
        return np.ascontiguousarray(moves[..., 0]), np.ascontiguousarray(moves[..., 1])

    def _advance(
        self, states: Ids, data: NDArray[np.int64], dice: Dice, runs: NDArray[np.int64], out: Ids
    ) -> None:
        """One step of many runs, by looking up in an array the moves that involve no choice."""
        if len(self._table) < len(self.states) * self._width:
            grown = np.full((len(self.states) * self._width * 3 // 2, 2), -1, np.int32)
            grown[: len(self._table)] = self._table
            self._table = grown
        cells = states.astype(np.int64) * self._width + data
        self._table.take(cells, axis=0, out=out, mode="clip")
        if len(unknown := np.flatnonzero(out[:, 0] < 0)):
            found: list[int] = []
            for dice.run, cell in zip(runs[unknown].tolist(), cells[unknown].tolist(), strict=True):
                found += self.move(cell // self._width, cell % self._width, dice)
            out[unknown] = np.reshape(found, (-1, 2))
            certain = unknown[np.frombuffer(self.chose, np.bool_)[out[unknown, 1]] == 0]
            self._table[cells[certain]] = out[certain]

    def _remember(self, cell: int, events: tuple[Event, ...], move: Move) -> None:
        options, key = self._moves, cell
        for event in events:
            if isinstance(event, Chose):
                fork = options.setdefault(key, _Fork(event.count))
                assert isinstance(fork, _Fork), "a learner must be a pure function"
                options, key = fork.options, event.chosen
        options[key] = move

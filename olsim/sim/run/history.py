"""The latest steps of runs that are going on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.sim.run.automaton import Ids
from olsim.sim.run.chunk import Ints


class History(NamedTuple):
    """Each array has a row for each step from `first` on, and a column for each run."""

    first: int
    data: Ids
    states: Ids
    reactions: Ids

    @property
    def last(self) -> int:
        return self.first + len(self.states) - 1

    @property
    def width(self) -> int:
        return int(self.states.shape[1])

    @property
    def steps(self) -> Ints:
        return np.arange(self.first, self.last + 1)

    def between(self, first: int, last: int) -> "History":
        rows = slice(first - self.first, last + 1 - self.first)
        return History(first, self.data[rows], self.states[rows], self.reactions[rows])

    def since(self, step: int) -> "History":
        return self.between(step, self.last)

    def of(self, runs: NDArray[np.bool_]) -> "History":
        arrays = self.data, self.states, self.reactions
        return History(self.first, *(array.compress(runs, axis=1) for array in arrays))

    def extended(self, data: Ids, states: Ids, reactions: Ids) -> "History":
        return History(
            self.first,
            np.concatenate([self.data, data]),
            np.concatenate([self.states, states]),
            np.concatenate([self.reactions, reactions]),
        )

"""The living adults of some chains, and their utterances, drawn by Walker's alias method."""

from array import array
from typing import NamedTuple

import numpy as np

from olsim.sim.evolve.idiolects import Idiolect
from olsim.sim.run.chunk import Integers, Ints
from olsim.sim.run.draws import Words

_HALF = 32
"""One half of a random word picks a column, and the other one of its two data."""


class Aliases(NamedTuple):
    """Equally likely columns. Each has two data, and the chance of the first out of 2³²."""

    cuts: list[int]
    pairs: list[int]

    @classmethod
    def of(cls, idiolect: Idiolect) -> "Aliases":
        data = idiolect.data.tolist()
        heights = (idiolect.chances * len(data)).tolist()
        seconds = list(data)
        short = [column for column, height in enumerate(heights) if height < 1]
        tall = [column for column, height in enumerate(heights) if height >= 1]
        while short and tall:
            filled = short.pop()
            giver = tall.pop()
            seconds[filled] = data[giver]
            heights[giver] -= 1 - heights[filled]
            (short if heights[giver] < 1 else tall).append(giver)
        cuts = [int(height * (1 << _HALF)) for height in heights]
        return cls(cuts, [datum for pair in zip(data, seconds, strict=True) for datum in pair])


class Adults:
    """They grow up and die in the order of their birth."""

    def __init__(self, most: int, chains: int) -> None:
        self.alive = range(0)
        # A row for each adult, which a younger one takes over, and a column for each chain.
        self._starts = np.zeros((most + 1, chains), np.int64)
        self._sizes = np.zeros((most + 1, chains), np.int64)
        # The columns of every idiolect, one after another.
        self._cuts = array("q")
        self._pairs = array("q")

    def welcome(self, idiolects: list[Aliases], chosen: Integers) -> None:
        """Add the next adult, who has in each chain the idiolect that is `chosen` for it."""
        sizes = np.array([len(aliases.cuts) for aliases in idiolects])
        row = self.alive.stop % len(self._starts)
        self._sizes[row] = sizes[chosen]
        self._starts[row] = (len(self._cuts) + sizes.cumsum() - sizes)[chosen]
        for aliases in idiolects:
            self._cuts.extend(aliases.cuts)
            self._pairs.extend(aliases.pairs)
        self.alive = range(self.alive.start, self.alive.stop + 1)

    def lose_oldest(self) -> None:
        self.alive = self.alive[1:]

    def say(self, agents: Integers, chains: Integers, draws: Words) -> Ints:
        """A datum for each draw, from the agent and chain that broadcast to its place."""
        rows = agents % len(self._starts)
        columns = (draws >> _HALF).view(np.int64)
        columns *= self._sizes[rows, chains]
        columns >>= _HALF
        columns += self._starts[rows, chains]
        second = draws.astype(np.uint32) >= np.frombuffer(self._cuts, np.int64).take(columns)
        columns *= 2
        columns += second
        return np.frombuffer(self._pairs, np.int64).take(columns)

"""What is said at each turn, in many runs at once: the orders, and noise."""

from functools import cached_property
from itertools import chain
from math import factorial

import numpy as np
from numpy.typing import NDArray

from olsim.scenario.condition import Community, Order
from olsim.sim.run.chunk import Chunk, Integers, Ints
from olsim.sim.run.draws import Stream, keys, uniform, word
from olsim.sim.run.schedule import Schedule

_BINS_PER_BOUND = 16
_UNSETTLED = -1


class Speech:
    """The data of some runs, given by their indices. Speakers are given by their positions."""

    def __init__(
        self, community: Community, order: Order, seed: int, schedule: Schedule, runs: Ints
    ) -> None:
        self.community = community
        self.order = order
        self.seed = seed
        self.schedule = schedule
        self.runs = runs
        self._repeated: dict[int, Ints] = {}

    def block(self, start: int, stop: int, live: Ints) -> Ints:
        """The data after step `start` up to `stop`: a row a step, a column for each live run."""
        speakers, turns = self.schedule.turns(start, stop)
        if len(self.community.speakers) == 1 and turns[0] >= 0:
            return self._said(0, turns, live)
        data = np.empty((stop - start, len(live)), np.int64)
        for who, speaker in enumerate(self.community.speakers):
            opening = (speakers == who) & (turns < 0)
            if opening.any():
                data[opening] = np.array(speaker.opening)[turns[opening], None]
            own = (speakers == who) & (turns >= 0)
            if own.any():
                data[own] = self._said(who, turns[own], live)
        return data

    def said_by(self, chunk: Chunk) -> Integers | None:
        """For each row of a chunk's steps, its speaker, if that is not the same in every run."""
        return None

    def _said(self, who: int, turns: Ints, live: Ints) -> Ints:
        meant = self._meant(who, turns, live)
        if self.community.speakers[who].noise:
            return self._noisy(who, turns, live, meant)
        return meant

    def _meant(self, who: int, turns: Ints, live: Ints) -> Ints:
        speaker = self.community.speakers[who]
        forms = np.array(speaker.forms)
        size = len(forms)
        match self.order:
            case "listed":
                return np.tile(forms[turns % size, None], len(live))
            case "sampled":
                total = np.cumsum(speaker.frequencies)
                draws = uniform(keys(self.seed, self.runs[live], Stream.ORDER, who), turns)
                return forms.take(_intervals(total[:-1] / total[-1], draws))
            case "reshuffled":
                passes = range(turns[0] // size, turns[-1] // size + 1)
                positions = self._shuffles(who, passes, size, self.runs[live])
                return forms[positions[turns - passes.start * size]]
        if who not in self._repeated:
            if self.order == "shuffled":
                self._repeated[who] = forms[self._shuffles(who, range(1), size, self.runs)]
            else:
                self._repeated[who] = forms[self._permutations(who)]
        return self._repeated[who].take(live, axis=1).take(turns % size, axis=0)

    def _shuffles(self, who: int, passes: range, size: int, runs: Ints) -> Ints:
        """Positions in a list of this size: a row for each turn of these passes, a column a run."""
        turns = np.arange(passes.start * size, passes.stop * size, dtype=np.uint64)
        draws = word(keys(self.seed, runs, Stream.ORDER, who)[:, None], turns)
        # Sorting draws whose low bits are positions is several times quicker than argsort.
        low_bits = np.uint64((1 << size.bit_length()) - 1)
        draws &= ~low_bits
        draws |= turns % size
        draws.reshape(-1, size).sort()
        return np.ascontiguousarray((draws & low_bits).T).view(np.int64)

    def _permutations(self, who: int) -> Ints:
        """Decode each run's index, in lexicographic order and with the first speaker fastest."""
        sizes = [len(speaker.forms) for speaker in self.community.speakers]
        numbers = self.runs
        for size in sizes[:who]:
            numbers = numbers // factorial(size)
        order = np.zeros((sizes[who], len(numbers)), np.int64)
        for radix, position in enumerate(reversed(range(sizes[who])), 1):
            numbers, order[position] = np.divmod(numbers, radix)
            order[position + 1 :] += order[position + 1 :] >= order[position]
        return order

    def _noisy(self, who: int, turns: Ints, live: Ints, meant: Ints) -> Ints:
        runs = self.runs[live]
        slips, firsts, counts = self._slips
        which = uniform(keys(self.seed, runs, Stream.SLIP, who), turns) * counts[meant]
        slipped = slips[firsts[meant] + which.astype(np.int64)]
        draws = uniform(keys(self.seed, runs, Stream.NOISE, who), turns)
        return np.where(draws < self.community.speakers[who].noise, slipped, meant)

    @cached_property
    def _slips(self) -> tuple[Ints, Ints, Ints]:
        """The slips of all data in a row, and for each datum where its own start, and how many."""
        counts = np.array([len(options) for options in self.community.slips])
        slips = np.fromiter(chain(*self.community.slips), np.int64)
        return slips, np.cumsum(counts) - counts, counts


def _intervals(bounds: NDArray[np.float64], draws: NDArray[np.float64]) -> Ints:
    """How many of some ascending bounds each draw from [0, 1) has reached.

    Most draws are settled by their first bits, which is several times quicker than a search.
    """
    bins = 1 << (_BINS_PER_BOUND * len(bounds)).bit_length()
    if draws.size < bins:
        return np.searchsorted(bounds, draws, side="right")
    at_edges = np.searchsorted(bounds, np.arange(bins + 1) / bins, side="right")
    settled = np.where(at_edges[:-1] == at_edges[1:], at_edges[:-1], _UNSETTLED)
    found: Ints = settled.take((draws * bins).astype(np.int64))
    unsettled = np.flatnonzero(found == _UNSETTLED)
    found.put(unsettled, np.searchsorted(bounds, draws.take(unsettled), side="right"))
    return found

"""What is said at each turn, in many runs at once: the orders, and noise."""

from itertools import chain
from math import factorial

import numpy as np

from olsim.scenario.condition import Community, Order
from olsim.sim.run.draws import Stream, keys, uniform, word
from olsim.sim.run.runs import Ints
from olsim.sim.run.schedule import Schedule


class Speech:
    """The data of some runs, given by their indices."""

    def __init__(
        self, community: Community, order: Order, seed: int, schedule: Schedule, runs: Ints
    ) -> None:
        self.community, self.order, self.seed = community, order, seed
        self.schedule, self.runs = schedule, runs
        self._repeated: dict[int, Ints] = {}

    def block(self, start: int, stop: int, live: Ints) -> Ints:
        """The data after step `start` up to `stop`: a row a step, a column for each live run."""
        self.schedule.reach(stop)
        speakers, turns = (
            np.array(a[start:stop]) for a in (self.schedule.speaker, self.schedule.turn)
        )
        data = np.empty((stop - start, len(live)), np.int64)
        for i, speaker in enumerate(self.community.speakers):
            if (opening := (speakers == i) & (turns < 0)).any():
                data[opening] = np.array(speaker.opening)[turns[opening], None]
            if (own := (speakers == i) & (turns >= 0)).any():
                meant = self._meant(i, turns[own], live)
                data[own] = self._noisy(i, turns[own], live, meant) if speaker.noise else meant
        return data

    def _meant(self, i: int, turns: Ints, live: Ints) -> Ints:
        speaker = self.community.speakers[i]
        forms, size = np.array(speaker.forms), len(speaker.forms)
        match self.order:
            case "listed":
                return forms[turns % size, None]
            case "sampled":
                total = np.cumsum(speaker.frequencies)
                draws = uniform(keys(self.seed, self.runs[live], Stream.ORDER, i), turns)
                return forms[np.searchsorted(total[:-1] / total[-1], draws, side="right")]
            case "reshuffled":
                passes = range(turns[0] // size, turns[-1] // size + 1)
                return forms[self._shuffles(i, passes, self.runs[live])[turns - passes[0] * size]]
        if i not in self._repeated:
            shuffled = self.order == "shuffled"
            once = self._shuffles(i, range(1), self.runs) if shuffled else self._permutations(i)
            self._repeated[i] = forms[once]
        return self._repeated[i].take(live, axis=1).take(turns % size, axis=0)

    def _shuffles(self, i: int, passes: range, runs: Ints) -> Ints:
        size = len(self.community.speakers[i].forms)
        numbers = np.arange(passes.start * size, passes.stop * size, dtype=np.uint64)
        draws = word(keys(self.seed, runs, Stream.ORDER, i)[:, None], numbers)
        # Sorting draws whose low bits are positions is several times quicker than argsort.
        low = np.uint64((1 << size.bit_length()) - 1)
        draws &= ~low
        draws |= numbers % size
        draws.reshape(-1, size).sort()
        return np.ascontiguousarray((draws & low).T).view(np.int64)

    def _permutations(self, i: int) -> Ints:
        """Decode each run's index, in lexicographic order and with the first speaker fastest."""
        sizes = [len(speaker.forms) for speaker in self.community.speakers]
        numbers = self.runs
        for size in sizes[:i]:
            numbers = numbers // factorial(size)
        order = np.zeros((sizes[i], len(numbers)), np.int64)
        for radix, position in enumerate(reversed(range(sizes[i])), 1):
            numbers, order[position] = np.divmod(numbers, radix)
            order[position + 1 :] += order[position + 1 :] >= order[position]
        return order

    def _noisy(self, i: int, turns: Ints, live: Ints, meant: Ints) -> Ints:
        community, seed, runs = self.community, self.seed, self.runs[live]
        slips = np.fromiter(chain(*community.slips), np.int64)
        counts = np.array([len(options) for options in community.slips])
        which = uniform(keys(seed, runs, Stream.SLIP, i), turns) * counts[meant]
        slipped = slips[(np.cumsum(counts) - counts)[meant] + which.astype(np.int64)]
        slip = uniform(keys(seed, runs, Stream.NOISE, i), turns) < community.speakers[i].noise
        return np.where(slip, slipped, meant)

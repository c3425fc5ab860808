"""Hearing a stream: its tokens once each, in their order or shuffled within windows."""

import numpy as np

from olsim.scenario.condition import Community, Order, TokenStream, Voice
from olsim.sim.run.chunk import NOTHING, Chunk, Floats, Integers, Ints
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.speech import Speech


class StreamSchedule(Schedule):
    """The stream's own speakers and times. With no times, a token takes one unit."""

    def __init__(self, stream: TokenStream) -> None:
        super().__init__([Voice(forms=1, opening=0, rate=1.0, onset=0.0)])
        self._stream = stream

    def turns(self, start: int, stop: int) -> tuple[Ints, Ints]:
        return self._stream.speakers[start:stop].astype(np.int64), np.arange(start, stop)

    def times(self, start: int, stop: int) -> Floats:
        if self._stream.times is None:
            return super().times(start, stop)
        return self._stream.times.take(np.arange(start, stop), mode="clip")


class Recital(Speech):
    """A shuffled token keeps its speaker, and takes the time of the place that it lands in."""

    def __init__(
        self, community: Community, order: Order, seed: int, schedule: Schedule, runs: Ints
    ) -> None:
        super().__init__(community, order, seed, schedule, runs)
        assert community.stream
        self._stream = community.stream
        self._first = 0
        self._shuffled: Integers = np.zeros((0, len(runs)), np.int32)
        """The token of each step after the first, for some whole windows, in each run."""

    def block(self, start: int, stop: int, live: Ints) -> Ints:
        tokens = self._tokens(start, stop).take(live, axis=1)
        meant = self._stream.data[tokens].astype(np.int64)
        if self.community.noisy:
            return self._noisy(0, np.arange(start, stop), live, meant)
        return meant

    def said_by(self, chunk: Chunk) -> Integers | None:
        turns = chunk.turns.step
        if (
            not (chunk.steps and len(turns))
            or self.order == "listed"
            or len(self._stream.names) < 2
        ):
            return None
        tokens = self._tokens(turns[0] - 1, turns[-1])
        heard = chunk.steps.datum != NOTHING
        said_by = np.full(len(heard), NOTHING, np.int32)
        places = chunk.steps.step[heard] - turns[0], chunk.steps.run[heard]
        said_by[heard] = self._stream.speakers[tokens[places]]
        return said_by

    def _tokens(self, start: int, stop: int) -> Integers:
        """The token of each step after `start` up to `stop`, with a column for each run."""
        if self.order == "listed":
            return np.broadcast_to(np.arange(start, stop)[:, None], (stop - start, len(self.runs)))
        if not self._first <= start < stop <= self._first + len(self._shuffled):
            self._shuffle(start, stop)
        return self._shuffled[start - self._first : stop - self._first]

    def _shuffle(self, start: int, stop: int) -> None:
        length = len(self._stream.data)
        size = min(self._stream.window or length, length)
        windows = range(start // size, (stop - 1) // size + 1)
        tokens = self._shuffles(0, windows, size, self.runs).astype(np.int32)
        tokens += (np.array(windows, np.int32) * size).repeat(size)[:, None]
        if windows.stop * size > length:  # the last window is short, so take out what it lacks
            tokens = tokens.T[length > tokens.T].reshape(len(self.runs), -1).T
        self._first = windows.start * size
        self._shuffled = tokens


def speech_of(
    community: Community, order: Order, seed: int, schedule: Schedule, runs: Ints
) -> Speech:
    kind = Recital if community.stream else Speech
    return kind(community, order, seed, schedule, runs)

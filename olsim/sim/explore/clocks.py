"""What, besides the learner's state, decides the data to come: one clock for each order."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from olsim.ot.bits import each
from olsim.ot.errors import OlsimError
from olsim.scenario.condition import Community
from olsim.sim.explore import limits
from olsim.sim.run.schedule import Schedule


class Tick(NamedTuple):
    """A datum that may come next, and the clock's position after it."""

    datum: int
    probability: float
    position: int


class Clock(Protocol):
    """A run starts at position 0."""

    period: int
    """After how many steps the clock may be where it was."""

    def ticks(self, position: int) -> Iterator[Tick]:
        """What is meant comes before the slips that noise makes of it."""

    def is_fresh(self, position: int) -> bool:
        """Whether the data to come owe nothing to those just heard."""


class Sampled:
    """The position is the step, in the speakers' repeating sequence of turns."""

    def __init__(self, community: Community) -> None:
        schedule = Schedule([voice._replace(forms=1) for voice in community.voices])
        schedule.end_of_pass(1, limits.MAX_NODES)
        if schedule.steady is None or schedule.steady + schedule.period > limits.MAX_NODES:
            raise limits.too_large()
        self.period = schedule.period
        self._community = community
        self._steady = schedule.steady
        self._speakers, self._turns = schedule.turns(0, schedule.steady + schedule.period)

    def ticks(self, position: int) -> Iterator[Tick]:
        speaker = self._community.speakers[self._speakers[position]]
        turn = self._turns[position]
        later = position + 1 if position + 1 < len(self._turns) else self._steady
        if turn < 0:
            yield Tick(speaker.opening[turn], 1.0, later)
            return
        total = sum(speaker.frequencies)
        for form, frequency in zip(speaker.forms, speaker.frequencies, strict=True):
            for datum, probability in _heard(self._community, form, speaker.noise):
                yield Tick(datum, probability * frequency / total, later)

    def is_fresh(self, position: int) -> bool:
        return position >= self._steady


class Reshuffled:
    """The position is the set of forms that are left in this pass."""

    def __init__(self, community: Community) -> None:
        if len(community.speakers) > 1 or community.speakers[0].opening:
            raise OlsimError("reshuffled order can be explored for one speaker with no opening")
        self._community = community
        self._speaker = community.speakers[0]
        self.period = len(self._speaker.forms)
        if 1 << self.period > limits.MAX_NODES:
            raise limits.too_large()

    def ticks(self, position: int) -> Iterator[Tick]:
        left = position or (1 << self.period) - 1
        for place in each(left):
            form = self._speaker.forms[place]
            for datum, probability in _heard(self._community, form, self._speaker.noise):
                yield Tick(datum, probability / left.bit_count(), left ^ 1 << place)

    def is_fresh(self, position: int) -> bool:
        return position == 0


def _heard(community: Community, form: int, noise: float) -> list[tuple[int, float]]:
    slips = community.slips[form]
    options = [(form, 1 - noise), *((slip, noise / len(slips)) for slip in slips)]
    return [(datum, probability) for datum, probability in options if probability]

"""One learner among its speakers: everything that a run depends on but its index."""

from dataclasses import dataclass
from functools import cached_property
from math import factorial, prod
from typing import Literal, NamedTuple

from olsim.learners.base import Learner
from olsim.ot.data import Datum, satisfiable
from olsim.ot.ranking.rcd import minimal_conflict
from olsim.ot.readings import comparisons
from olsim.ot.universe import Universe, Winners

Order = Literal["listed", "shuffled", "reshuffled", "sampled", "permuted"]
"""In `permuted`, run number `i` repeats the `i`th permutation of the list."""


class Voice(NamedTuple):
    """All that a schedule needs to know of a speaker."""

    forms: int
    opening: int
    rate: float
    onset: float


@dataclass(frozen=True)
class Speaker:
    """Forms are positions in the community's data."""

    name: str
    forms: tuple[int, ...]
    frequencies: tuple[float, ...]
    rate: float
    onset: float
    noise: float
    opening: tuple[int, ...] = ()
    """Forms said once, before the others."""


@dataclass(frozen=True, eq=False)
class Community:
    universe: Universe
    speakers: tuple[Speaker, ...]
    data: tuple[Datum, ...]
    """What the speakers mean to say, then what only noise makes them say."""
    slips: tuple[tuple[int, ...], ...]
    """For each datum that is meant, those that noise may put in its place."""
    target: Winners | None

    @property
    def meant(self) -> tuple[Datum, ...]:
        return self.data[: len(self.slips)]

    @property
    def voices(self) -> tuple[Voice, ...]:
        return tuple(Voice(len(s.forms), len(s.opening), s.rate, s.onset) for s in self.speakers)

    @property
    def noisy(self) -> bool:
        return any(speaker.noise for speaker in self.speakers)

    @property
    def permutations(self) -> int:
        return prod(factorial(len(speaker.forms)) for speaker in self.speakers)

    @cached_property
    def consistent(self) -> bool | None:
        """Whether some grammar is right on all that is meant. None if that is not known."""
        if any(datum.word for datum in self.meant):
            return True if self.target else None
        return satisfiable(self.meant, self.universe.con)

    @cached_property
    def conflict(self) -> list[str] | None:
        """If the data are inconsistent, a minimal set of winner-loser pairs that shows it."""
        if self.consistent is not False:
            return None
        con = self.universe.con
        certain = [datum.readings[0] for datum in self.meant if len(datum.readings) == 1]
        rows = [(reading, rival) for reading in certain for rival in range(reading.size)]
        found = minimal_conflict(comparisons(certain, len(con)), con)
        return [reading.pair(rival) for reading, rival in map(rows.__getitem__, found)]

    @cached_property
    def inventory(self) -> frozenset[str]:
        """The target's overt forms or, with no target, those of the data."""
        if self.target:
            return self.universe.inventory(self.target)
        return frozenset(datum.output for datum in self.meant if datum.output is not None)


@dataclass(frozen=True, eq=False)
class Condition:
    learner: Learner
    community: Community
    budget: int
    order: Order
    seed: int
    stop_early: bool
    """Whether a run ends as soon as it has converged or cycled."""
    probe_every: float | None

    @property
    def ties(self) -> str | None:
        """The tie policy, if the learner has one."""
        return getattr(self.learner.options, "ties", None)

"""One learner among its speakers: everything that a run depends on but its index."""

from dataclasses import dataclass
from functools import cached_property
from math import factorial, prod
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.learners.base import Learner
from olsim.ot.data import Datum, satisfiable
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.ranking.rcd import minimal_conflict
from olsim.ot.readings import comparisons
from olsim.ot.universe import Universe, Winners
from olsim.scenario.held_out import Item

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
    rate: float = 1.0
    onset: float = 0.0
    noise: float = 0.0
    opening: tuple[int, ...] = ()
    """Forms said once, before the others."""


@dataclass(frozen=True, eq=False)
class TokenStream:
    """A corpus, which is heard once. Each array has an entry for each token."""

    data: NDArray[np.int32]
    """Positions in the community's data."""
    speakers: NDArray[np.signedinteger[Any]]
    names: tuple[str, ...]
    """Of the speakers."""
    times: NDArray[np.float64] | None
    window: int | None
    """How many consecutive tokens are shuffled together, if not all."""


@dataclass(frozen=True, eq=False)
class Community:
    universe: Universe
    speakers: tuple[Speaker, ...]
    data: tuple[Datum, ...]
    """What the speakers mean to say, then what only noise makes them say."""
    slips: tuple[tuple[int, ...], ...]
    """For each datum that is meant, those that noise may put in its place."""
    target: Winners | None
    test: tuple[Item, ...] = ()
    """What is scored and never heard."""
    stream: TokenStream | None = None
    mappings: tuple[tuple[Datum, float], ...] = ()
    """Where only outputs are heard, the mappings that give them, with their frequencies."""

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
    def frequencies(self) -> list[float]:
        """Of each datum that is meant: one speaker's own, or several speakers' by their rates."""
        tokens = sum(sum(speaker.frequencies) for speaker in self.speakers)
        rates = sum(speaker.rate for speaker in self.speakers)
        found = [0.0] * len(self.meant)
        for speaker in self.speakers:
            scale = (speaker.rate / rates) * (tokens / sum(speaker.frequencies))
            for form, frequency in zip(speaker.forms, speaker.frequencies, strict=True):
                found[form] += scale * frequency
        return found

    @property
    def skewed(self) -> bool:
        """Whether saying each entry of a speaker's list once would lose its frequencies."""
        uneven = (len(set(speaker.frequencies)) > 1 for speaker in self.speakers)
        return self.stream is None and any(uneven)

    @property
    def varies(self) -> bool:
        """Whether some input is meant to have several outputs."""
        inputs = [datum.input for datum in self.meant if datum.input is not None]
        return len(set(inputs)) < len(inputs)

    @cached_property
    def answers(self) -> dict[Datum, float]:
        """The right outputs of the test items, where they are known, with their frequencies."""
        return {datum: f for item in self.test for datum, f in item.answers.items()}

    @cached_property
    def leaves_inputs_to_test(self) -> bool:
        """False for a plain table all of whose inputs are heard: it cannot show overgeneration."""
        heard = {datum.mappings[0].tableau for datum in self.meant if datum.mappings}
        return self.universe.system is not None or not heard.issuperset(self.universe.tableaux)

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
        """The target's overt forms or, with no target, those of the data and the test's answers."""
        if self.target:
            return self.universe.inventory(self.target)
        data = [*self.meant, *self.answers]
        return self.universe.measured(datum.output for datum in data if datum.output is not None)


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
    tolerance: float | None
    """How far a grammar's distribution may be from the data's. None if it is judged by optima."""

    @property
    def consistent(self) -> bool | None:
        """Whether one ranking fits the data. None where this learner does not need one to."""
        weighted = isinstance(self.learner.blank().grammar, Weighted)
        if weighted or (self.tolerance is not None and self.community.varies):
            return None
        return self.community.consistent

    @property
    def ties(self) -> str | None:
        """The tie policy, if the learner has one."""
        return getattr(self.learner.options, "ties", None)

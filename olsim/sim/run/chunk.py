"""What the simulator hands over: the steps and results of some runs, in columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.learners.events import Event
from olsim.ot.data import Datum
from olsim.sim.run.score import Score

Ints = NDArray[np.int64]
Integers = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]

NOTHING = -1
"""The datum of a step at which nothing is heard: step 0, and concluding steps."""


class Steps(NamedTuple):
    """A row for each step of each run. Within a run they are in order."""

    run: Integers
    step: Integers
    datum: Integers
    reaction: Integers


class Turns(NamedTuple):
    """Who speaks when, which is the same in every run."""

    step: Ints
    time: Floats
    speaker: Ints


class Probes(NamedTuple):
    run: Ints
    step: Ints
    time: Floats
    score: Ints


class Summaries(NamedTuple):
    """A row for each run, in order."""

    outcome: Ints
    forms: Ints
    steps: Ints
    errors: Ints
    revisions: Ints
    choices: Ints
    """The number of steps with a random choice."""
    cycle_start: Ints
    settled_at: Ints
    """For a run that converged on hearing its whole budget, the step since which it was right."""
    score: Ints


class Teachers(NamedTuple):
    """A row for each adult that a run listened to."""

    run: Ints
    lag: Ints
    """By how much the adult's run number is lower."""


class Saying(NamedTuple):
    """What a language makes of an input."""

    language: str
    original: bool
    """Whether it is the scenario's language."""
    input: str
    output: str
    form: str
    """The label of what a listener gets."""


_NONE = np.zeros(0, np.int64)
NO_PROBES = Probes(_NONE, _NONE, np.zeros(0), _NONE)
NO_TURNS = Turns(_NONE, np.zeros(0), _NONE)


@dataclass(frozen=True)
class Chunk:
    """A stretch of steps of some consecutive runs. `run` counts from the first of them.

    Reactions and scores are numbered within the chunk, so it needs no other to be understood.
    """

    summaries: Summaries | None
    """Only the last chunk has them, for all the runs."""
    scores: list[Score]
    probes: Probes
    turns: Turns
    steps: Steps | None
    """None if only summaries were asked for."""
    reactions: Mapping[int, tuple[Event, ...]]
    said_by: Integers | None = None
    """For each row of `steps`, its speaker or NOTHING, where runs differ from `turns` in that.

    An adult is given by its lag, as in `Teachers`.
    """
    data: Mapping[int, Datum] = field(default_factory=dict)
    """Those of the data in `steps` that the condition's community lacks."""
    teachers: Teachers | None = None
    sayings: Sequence[Saying] = ()


@dataclass(frozen=True)
class LastChunk(Chunk):
    """The chunk with which the runs are whole."""

    summaries: Summaries


class Part(NamedTuple):
    """A chunk, and where its runs belong among those of a batch."""

    later: int
    """How many conditions after the batch's own is theirs."""
    start: int
    """Which of that condition's runs is the chunk's first."""
    chunk: Chunk


def distinct(numbers: Integers) -> Ints:
    """In order. Unless it is asked for more, `np.unique` takes long to import masked arrays."""
    found, _ = np.unique(numbers, return_counts=True)
    return found.astype(np.int64)

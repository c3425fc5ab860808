"""The results of simulating runs, in columns."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.learners.events import Event
from olsim.sim.run.score import Score

Ints = NDArray[np.int64]
Integers = NDArray[np.signedinteger[Any]]

NOTHING = -1
"""The datum of a step at which nothing is heard: step 0, and concluding steps."""


class Steps(NamedTuple):
    """A row for each step of each run. Within a run they are in order."""

    run: Integers
    step: Integers
    datum: Integers
    reaction: Integers


class Turns(NamedTuple):
    """Who speaks when, which is the same in every run. Row `i` is for step `i + 1`."""

    time: NDArray[np.float64]
    speaker: Ints


class Probes(NamedTuple):
    run: Ints
    step: Ints
    time: NDArray[np.float64]
    score: Ints


class Summaries(NamedTuple):
    """A row for each run, in order."""

    outcome: Ints
    forms: Ints
    steps: Ints
    errors: Ints
    revisions: Ints
    cycle_start: Ints
    score: Ints


@dataclass(frozen=True)
class Runs:
    """Consecutive runs of one condition. `run` counts from the first of them."""

    summaries: Summaries
    scores: list[Score]
    probes: Probes
    turns: Turns
    steps: Steps | None
    """None if only summaries were asked for."""
    reactions: dict[int, tuple[Event, ...]]

"""The moments at which a run's grammar is scored on the way."""

from math import ceil, floor
from typing import NamedTuple

import numpy as np

from olsim.ot.errors import TooLargeError
from olsim.sim.run.chunk import Floats, Ints
from olsim.sim.run.schedule import Schedule, exact

MAX_PROBES = 1_000_000


class Moments(NamedTuple):
    steps: Ints
    times: Floats


def doubling(schedule: Schedule, first: int, last: int) -> Moments:
    """Those of steps 0, 1, 2, 4, 8 and so on that lie from `first` to `last`."""
    powers = [1 << power for power in range(last.bit_length())]
    steps = [step for step in (0, *powers) if step >= first]
    times = [schedule.times(step - 1, step)[0] if step else 0.0 for step in steps]
    return Moments(np.array(steps, np.int64), np.array(times, np.float64))


def regular(schedule: Schedule, first: int, last: int, every: float) -> Moments:
    """The multiples of `every` at which the latest step is from `first` to `last`."""
    before = max(first - 1, 0)
    turns = schedule.times(before, last + 1)
    interval = exact(every)
    lowest = floor(turns[0] / interval) if first else 0
    highest = ceil(turns[-1] / interval)
    if highest > MAX_PROBES:
        raise TooLargeError(f"a run may have at most {MAX_PROBES:,} probes; raise probe_every")
    times = np.arange(lowest, highest + 1.0) * interval.numerator / interval.denominator
    steps = before + turns.searchsorted(times, side="right")
    within = (first <= steps) & (steps <= last)
    return Moments(steps[within], times[within])

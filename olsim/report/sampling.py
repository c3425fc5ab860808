"""Choosing a few of many, so that a page or a figure stays small."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from olsim.learners.events.lexical import Assigned, Retracted
from olsim.learners.events.ranking import Revised
from olsim.log.trajectory import Trajectory
from olsim.study.verdict import eventful

REVISIONS = (Revised, Assigned, Retracted)
"""The events that change the order of the constraints, or the lexicon's settings."""

_OPENING = 10
"""How many steps in a row, from the start, come before any others."""


def evenly(numbers: Sequence[int], most: int) -> list[int]:
    """All the numbers, or `most` of them evenly spaced from the first to the last."""
    places = np.linspace(0, len(numbers) - 1, min(most, len(numbers))).round().astype(int)
    return [numbers[place] for place in places.tolist()]


def steps_by_interest(trajectories: Sequence[Trajectory], most: int) -> list[int]:
    """Steps of runs that stand side by side, in an order that can be cut short anywhere.

    First come the start, the ends and the opening. Then early and evenly spread revisions and
    other events take turns, and last come the steps at which nothing happened.
    """
    last = max(trajectory.last for trajectory in trajectories)
    ends = [0, *(t.last for t in trajectories), *(t.run["cycle_start"] or 0 for t in trajectories)]
    busy = [steps for t in trajectories for steps in (t.having(*REVISIONS), eventful(t))]
    every = range(last + 1)
    ranked = chain(
        ends,
        every[:_OPENING],
        _in_turns(order for steps in busy for order in (steps[:most], _finer(steps, most))),
        _in_turns([every[:most], _finer(every, most)]),
    )
    return list(islice(dict.fromkeys(ranked), most))


def _finer(numbers: Sequence[int], most: int) -> Iterator[int]:
    """The ends, then the middle, then the quarters, and so on."""
    for halvings in range(most.bit_length()):
        yield from evenly(numbers, 2**halvings + 1)


def _in_turns(orders: Iterable[Iterable[int]]) -> Iterator[int]:
    turns = zip_longest(*map(dict.fromkeys, orders))
    return (number for turn in turns for number in turn if number is not None)

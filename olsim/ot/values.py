"""A hierarchy as a number for each constraint: higher dominates, and equals share a stratum.

These are kernels (see `compiled.py`). In them an ERC is its `margins`: for each constraint, the
loser's marks less the winner's, so that a W is above zero and an L below.
"""

from math import inf
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from olsim.ot.compiled import kernel

Floats: TypeAlias = Any
"""Floats by index: a NumPy array if compiled, and any array or view if interpreted."""
Positions = NDArray[np.uint32]
Levels = NDArray[np.int16]
"""Each constraint's stratum, counting from 0 at the top."""


@kernel
def highest_w(values: Floats, margins: Floats) -> float:
    """The value of the highest W, or minus infinity if there is none."""
    highest = -inf
    for c in range(len(values)):
        if values[c] > highest and margins[c] > 0:
            highest = values[c]
    return highest


@kernel
def next_below(values: Floats, ceiling: float) -> float:
    """The highest value under a ceiling, or minus infinity if there is none."""
    highest = -inf
    for value in values:
        if highest < value < ceiling:
            highest = value
    return highest


@kernel
def demote_values(values: Floats, margins: Floats, apart: bool) -> bool:
    """Move each L at or above the highest W to just below that W, and say whether any moved.

    They join the stratum that is there, or with `apart` get one of their own. An ERC with no W
    changes nothing.
    """
    pivot = highest_w(values, margins)
    if pivot == -inf:
        return False
    below = next_below(values, pivot)
    new_stratum = apart or below == -inf
    moved = False
    for c in range(len(values)):
        if values[c] >= pivot and margins[c] < 0:
            values[c] = pivot - 1 if new_stratum else below
            moved = True
        elif new_stratum and values[c] < pivot:
            values[c] -= 1  # to make room
    return moved


@kernel
def enforce_values(values: Floats, fixed: Floats, margins: Floats, apart: bool) -> None:
    """Demote until the fixed rankings, a row of margins each, all hold. `margins` is scratch."""
    row = 0
    while row < len(fixed):
        for c in range(len(values)):
            margins[c] = fixed[row, c]
        row = 0 if demote_values(values, margins, apart) else row + 1


@kernel
def stratify_values(values: Floats, order: Positions, levels: Levels) -> bool:
    """Bring the constraints' order and levels up to date, and say whether the levels changed."""
    for position in range(1, len(order)):  # by insertion, since few are ever out of place
        c = order[position]
        place = position
        while place > 0 and values[order[place - 1]] < values[c]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = c
    changed = False
    level = 0
    above = values[order[0]]
    for c in order:
        level += values[c] < above
        above = values[c]
        changed |= levels[c] != level
        levels[c] = level
    return changed

"""A gradual update: what every gradual rule does once it has said how far each value moves."""

import numpy as np

from olsim.learners.loop.arrays import Settings, Work
from olsim.ot.compiled import kernel
from olsim.ot.values import Floats

GAP = 10.0
"""The drop in first values from each stratum to the next."""
LARGEST_VALUE = 1e15
"""Past this, rounding would swallow a change of 1."""
_GRID = 1e9
"""Values are rounded to this, or those that should tie would be ranked by rounding errors."""


@kernel
def plasticity_at(settings: Settings, step: int) -> float:
    stages = len(settings.stages)
    plasticity: float = settings.stages[
        min(max(step - 1, 0) * stages // settings.budget, stages - 1)
    ]
    return plasticity


@kernel
def shift(settings: Settings, work: Work, values: Floats, plasticity: float) -> None:
    """Make `work.moves`, as Praat does. A weight's move is multiplied by its margin of marks."""
    total = 0.0
    for c in range(len(values)):
        if work.moves[c] != 0:
            change = plasticity * work.moves[c] * settings.plasticities[c]
            if settings.weighted:
                change *= abs(work.margins[c])
            change -= abs(change) * values[c] * settings.leak
            value = np.rint(values[c] * _GRID + change * _GRID) / _GRID
            values[c] = min(max(value, -LARGEST_VALUE), LARGEST_VALUE)
        total += values[c]
    if settings.centred:
        for c in range(len(values)):
            values[c] -= total / len(values)
    respect_fixed(settings, values, plasticity if plasticity > 0 else GAP)


@kernel
def ask_and_shift(settings: Settings, work: Work, values: Floats, plasticity: float) -> None:
    """The rule of a plug-in that has its own `shifts`."""
    work.ask()
    shift(settings, work, values, plasticity)


@kernel
def respect_fixed(settings: Settings, values: Floats, drop: float) -> None:
    """Lower, by whole drops, each value that a fixed ranking puts below another.

    Where that would go below the least value, the higher one rises instead.
    """
    for rising in (False, True):
        settled = False
        while not settled:
            settled = True
            for row in range(len(settings.fixed)):
                high = 0
                for c in range(len(values)):
                    if settings.fixed[row, c] > 0:
                        high = c
                for low in range(len(values)):
                    if settings.fixed[row, low] < 0 and values[low] >= values[high]:
                        settled = False
                        if rising:
                            values[high] = -_lowered(settings, -values[high], -values[low], drop)
                        else:
                            values[low] = _lowered(settings, values[low], values[high], drop)
        for c in range(len(values)):
            if values[c] < settings.least_value:
                values[c] = settings.least_value


@kernel
def _lowered(settings: Settings, value: float, ceiling: float, drop: float) -> float:
    if settings.fixed_in_evaluations:
        lowered = ceiling - drop
    else:
        drops = np.floor((value - ceiling + 0.5 / _GRID) / drop) + 1
        lowered = np.rint((value - drops * drop) * _GRID) / _GRID
    # A drop too small to tell would never end the search.
    return lowered if lowered < ceiling else ceiling - max(abs(ceiling), 1.0) / _GRID

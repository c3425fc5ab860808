"""Stratified hierarchies, their measures, and constraint demotion."""

from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated

import numpy as np

from olsim.ot.bits import members
from olsim.ot.erc import Erc
from olsim.ot.values import Floats, demote_values, enforce_values

# The annotations let the log store these ints under the constraints' names.
Constraints = Annotated[int, "constraints"]
Hierarchy = Annotated[tuple[int, ...], "hierarchy"]
"""Non-empty sets of constraints, highest first."""


def stratify(strata: Iterable[int]) -> Hierarchy:
    return tuple(filter(None, strata))


def by_value(values: Sequence[float]) -> Hierarchy:
    """The hierarchy that ranking values describe: highest first, equal values together."""
    strata: list[int] = []
    last = None
    for c in sorted(range(len(values)), key=values.__getitem__, reverse=True):
        if values[c] == last:
            strata[-1] |= 1 << c
        else:
            strata.append(1 << c)
            last = values[c]
    return tuple(strata)


def levels(hierarchy: Hierarchy) -> dict[int, int]:
    """Each constraint's stratum, counting from 0 at the top."""
    return {c: level for level, stratum in enumerate(hierarchy) for c in members(stratum)}


def r_measure(hierarchy: Hierarchy, faithfulness: int) -> int:
    """The pairs in which markedness dominates faithfulness (Prince & Tesar 1999, section 2)."""
    total = above = 0
    for stratum in hierarchy:
        total += above * (stratum & faithfulness).bit_count()
        above += (stratum & ~faithfulness).bit_count()
    return total


def s_measure(hierarchy: Hierarchy, faithfulness: int) -> int:
    """The strata above each faithfulness constraint, summed (Prince & Tesar 1999, section 2)."""
    return sum(i * (stratum & faithfulness).bit_count() for i, stratum in enumerate(hierarchy))


def offenders(hierarchy: Hierarchy, erc: Erc) -> int:
    """The Ls that no W dominates."""
    found = 0
    for stratum in hierarchy:
        found |= stratum & erc.l
        if stratum & erc.w:
            break
    return found


def demote(hierarchy: Hierarchy, erc: Erc, *, apart: bool = False) -> Hierarchy:
    """Move each L at or above the highest W to just below that W, as `demote_values` does."""
    values = as_values(hierarchy)
    moved = demote_values(values, as_margins(erc, len(values)), apart)
    return by_value(values) if moved else hierarchy


def enforce(hierarchy: Hierarchy, fixed: Sequence[Erc], *, apart: bool = False) -> Hierarchy:
    """Demote until the fixed rankings, which must be consistent, all hold."""
    if all(erc.holds(hierarchy) for erc in fixed):
        return hierarchy
    values = as_values(hierarchy)
    margins = fixed_margins(tuple(fixed), len(values)).data
    enforce_values(values, margins, list(values), apart)
    return by_value(values)


def as_values(hierarchy: Hierarchy) -> Floats:
    """Values that have this order: the inverse of `by_value`."""
    values = [0.0] * sum(hierarchy).bit_length()
    for level, stratum in enumerate(hierarchy):
        for c in members(stratum):
            values[c] -= level
    return values


@lru_cache(maxsize=1 << 12)
def as_margins(erc: Erc, width: int) -> Floats:
    """For each constraint, 1 for a W and -1 for an L. The result is shared: do not change it."""
    margins = array("d", [0]) * width
    for c in members(erc.w):
        margins[c] = 1
    for c in members(erc.l):
        margins[c] = -1
    return margins


@lru_cache(maxsize=4)
def fixed_margins(fixed: tuple[Erc, ...], width: int) -> Floats:
    """A row for each fixed ranking."""
    return np.array([as_margins(erc, width) for erc in fixed]).reshape(len(fixed), width)


def moved(before: Hierarchy, after: Hierarchy) -> int:
    """The constraints that went down: those now dominated by one that did not dominate them."""

    def dominators(hierarchy: Hierarchy) -> dict[int, int]:
        found = {}
        above = 0
        for stratum in hierarchy:
            found.update(dict.fromkeys(members(stratum), above))
            above |= stratum
        return found

    old = dominators(before)
    return sum(1 << c for c, above in dominators(after).items() if above & ~old[c])

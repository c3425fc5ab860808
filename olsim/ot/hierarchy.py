"""Stratified hierarchies, their measures, and constraint demotion."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from olsim.ot.bits import members
from olsim.ot.erc import Erc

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
    """Move each L at or above the highest W to just below that W.

    They join the stratum that is there, or with `apart` get one of their own. An ERC with no W
    changes nothing.
    """
    moved = offenders(hierarchy, erc)
    for pivot, stratum in enumerate(hierarchy, 1):
        if stratum & erc.w:
            upper, lower = [s & ~moved for s in hierarchy[:pivot]], hierarchy[pivot:]
            if lower and not apart:
                return stratify([*upper, moved | lower[0], *lower[1:]])
            return stratify([*upper, moved, *lower])
    return hierarchy


def enforce(hierarchy: Hierarchy, fixed: Sequence[Erc], *, apart: bool = False) -> Hierarchy:
    """Demote until the fixed rankings, which must be consistent, all hold."""
    while broken := next((erc for erc in fixed if not erc.holds(hierarchy)), None):
        hierarchy = demote(hierarchy, broken, apart=apart)
    return hierarchy


def moved(before: Hierarchy, after: Hierarchy) -> int:
    """The constraints that went down: those now dominated by one that did not dominate them."""

    def dominators(hierarchy: Hierarchy) -> dict[int, int]:
        found, above = {}, 0
        for stratum in hierarchy:
            found.update(dict.fromkeys(members(stratum), above))
            above |= stratum
        return found

    old = dominators(before)
    return sum(1 << c for c, above in dominators(after).items() if above & ~old[c])

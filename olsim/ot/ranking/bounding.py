"""Harmonic bounding (Samek-Lodovici & Prince 1999): candidates that no ranking lets win."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from olsim.ot.bits import each, lowest
from olsim.ot.errors import TooLargeError
from olsim.ot.tableau import Tableau

MAX_CELLS = 1_000_000
MAX_COMPARISONS = 1_000_000_000


class Bounded(NamedTuple):
    tableau: Tableau
    candidate: int
    by: int | None
    """A rival that bounds it alone, or None if it takes several together."""


def bounded(tableaux: Sequence[Tableau]) -> Iterator[Bounded]:
    """Each candidate is compared with every other of its tableau, hence the limits."""
    cells = sum(tableau.violations.size for tableau in tableaux)
    comparisons = sum(tableau.violations.size * len(tableau.candidates) for tableau in tableaux)
    if cells > MAX_CELLS or comparisons > MAX_COMPARISONS:
        raise TooLargeError(
            f"the limit for harmonic bounding is {MAX_CELLS:,} cells and "
            f"{MAX_COMPARISONS:,} comparisons"
        )
    for tableau in tableaux:
        everything = (1 << tableau.violations.shape[1]) - 1
        for candidate in each(tableau.all & ~tableau.contenders):
            table = tableau.ercs(candidate)
            better = table.lost(everything) & ~table.won(everything)
            yield Bounded(tableau, candidate, lowest(better) if better else None)

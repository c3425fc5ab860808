"""The two ways to read a datum: as a candidate that wins, or as an ERC with no tableau behind it.

Either is a comparative tableau, `ercs`, with one row for each rival. A set of rivals is a set of
its rows, so learners and ranking algorithms need not know which kind they have.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from olsim.ot.bits import lowest
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.tableau import Tableau, winners_against_rivals


class Mapping(NamedTuple):
    """The claim that one candidate of a tableau wins. Row `i` sets it against candidate `i`."""

    tableau: Tableau
    winner: int

    @property
    def input(self) -> str:
        return self.tableau.input

    @property
    def candidate(self) -> str:
        """The winner's full name."""
        return self.tableau.candidates[self.winner]

    @property
    def ercs(self) -> ErcTable:
        return self.tableau.ercs(self.winner)

    @property
    def size(self) -> int:
        """The number of rows in `ercs`."""
        return len(self.tableau.candidates)

    @property
    def contests(self) -> int:
        """The rows, but for that of the winner against itself."""
        return self.tableau.all & ~(1 << self.winner)

    def against(self, rival: int) -> Erc:
        return self.tableau.erc(self.winner, rival)

    def pair(self, rival: int) -> str:
        """The name of a winner-loser pair."""
        return f"{self.tableau.label} {self.candidate} ~ {self.tableau.candidates[rival]}"

    def rivals(self, hierarchy: Hierarchy, pooled: bool) -> int:
        """The rivals that a hierarchy does not rule out, with marks pooled or in conflict."""
        if pooled:
            return self.tableau.unbeaten(self.winner, hierarchy)
        return self.tableau.ercs(self.winner).unsatisfied(hierarchy)

    def strongest(self, hierarchy: Hierarchy, rivals: int) -> int:
        """The most harmonic of some rivals, the earliest on a tie."""
        return lowest(self.tableau.most_harmonic(hierarchy, rivals))


@dataclass(frozen=True, eq=False)
class BareErc:
    """An ERC that came with no violations. Its one rival, row 0, has no name."""

    input: str
    """The label that it was given, which stands where a mapping has its input."""
    erc: Erc
    width: int
    reversed: bool = False

    size = 1
    contests = 1

    @property
    def label(self) -> str:
        return f"{self.input} (reversed)" if self.reversed else self.input

    @property
    def candidate(self) -> str:
        """The side that wins, as the ERC was first given."""
        return "loser" if self.reversed else "winner"

    @cached_property
    def ercs(self) -> ErcTable:
        return ErcTable.of([self.erc], self.width)

    def reverse(self) -> "BareErc":
        """The claim that the loser wins."""
        return BareErc(self.input, Erc(self.erc.l, self.erc.w), self.width, not self.reversed)

    def against(self, rival: int) -> Erc:
        return self.erc

    def pair(self, rival: int) -> str:
        return self.label

    def rivals(self, hierarchy: Hierarchy, pooled: bool) -> int:
        """Pooled, each W or L counts as one mark, and a tie to the end is not a win."""
        if not pooled:
            return int(not self.erc.holds(hierarchy))
        w, l = self.erc
        for stratum in hierarchy:
            if margin := (stratum & w).bit_count() - (stratum & l).bit_count():
                return int(margin < 0)
        return int(bool(w | l))

    def strongest(self, hierarchy: Hierarchy, rivals: int) -> int:
        return 0


Reading = Mapping | BareErc


def comparisons(readings: Iterable[Reading], width: int) -> ErcTable:
    """The rows of all the readings, in order."""
    table = ErcTable.of((), width)
    for _, alike in groupby(readings, type):
        table += _stacked(list(alike), width)
    return table


def _stacked(alike: Sequence[Reading], width: int) -> ErcTable:
    if mappings := [reading for reading in alike if isinstance(reading, Mapping)]:
        return winners_against_rivals(mappings)
    return ErcTable.of([reading.against(0) for reading in alike], width)

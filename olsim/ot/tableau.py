"""Violation tableaux, and evaluation under a stratified hierarchy."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from olsim.ot.bits import each, members, pack
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import Hierarchy

MAX_VIOLATIONS = 1_000_000
_LADDERS_KEPT = 4096
_FEW_CANDIDATES = 40
"""Up to this many, a loop groups them sooner than NumPy does."""
_DECIMALS = 9
"""Pooled fractions are rounded to this many places, so that 0.1 and 0.2 tie with 0.3."""

Violations = NDArray[np.int32 | np.float64]
"""A row for each candidate. They are integers unless one is a fraction."""


class _Ladders(dict[int, list[int]]):
    """For a stratum: the candidates grouped by their pooled marks, fewest marks first."""

    def __init__(self, violations: Violations) -> None:
        self._violations = violations

    def __missing__(self, stratum: int) -> list[int]:
        if len(self) >= _LADDERS_KEPT:
            self.clear()
        marks = self._violations.take(members(stratum), axis=1).sum(axis=1)
        if marks.dtype.kind == "f" and stratum.bit_count() > 1:
            marks = marks.round(_DECIMALS)
        if len(marks) > _FEW_CANDIDATES:
            rungs = pack(marks == np.array(sorted(set(marks.tolist())))[:, None])
        else:
            alike: dict[float, int] = {}
            for candidate, count in enumerate(marks.tolist()):
                alike[count] = alike.get(count, 0) | 1 << candidate
            rungs = [alike[count] for count in sorted(alike)]
        self[stratum] = rungs
        return rungs


class Tableau:
    """An input and its candidates, whose names are distinct. Candidate `i` is bit `i` of a set.

    `overt` is what can be heard of each candidate, where that is less than its name.
    """

    def __init__(
        self,
        input: str,
        candidates: Sequence[str],
        violations: ArrayLike,
        overt: Sequence[str] | None = None,
    ) -> None:
        self.input = input
        self.candidates = tuple(candidates)
        self.violations = _narrowest(violations)
        self.overt = self.candidates if overt is None else tuple(overt)
        self.all = (1 << len(self.candidates)) - 1
        self._contests: dict[int, ErcTable] = {}
        self._twins: dict[int, int] = {}
        self._ladders = _Ladders(self.violations)

    def __repr__(self) -> str:
        return f"<Tableau {self.label}, {len(self.candidates)} candidates>"

    @property
    def label(self) -> str:
        return slashed(self.input)

    @cached_property
    def parses(self) -> dict[str, list[int]]:
        """The candidates that share each overt form."""
        found: dict[str, list[int]] = {}
        for candidate, form in enumerate(self.overt):
            found.setdefault(form, []).append(candidate)
        return found

    def twins(self, candidate: int) -> int:
        """The candidates that have this one's violations: no ranking tells them apart."""
        if candidate not in self._twins:
            same = (self.violations == self.violations[candidate]).all(axis=1)
            (self._twins[candidate],) = pack(np.atleast_2d(same))
        return self._twins[candidate]

    def ercs(self, winner: int) -> ErcTable:
        """The winner against every candidate, row `i` for candidate `i`."""
        if winner not in self._contests:
            self._contests[winner] = winners_against_rivals([(self, winner)])
        return self._contests[winner]

    def erc(self, winner: int, loser: int) -> Erc:
        """One row of `ercs`, without the cost of the others."""
        table = self.ercs(winner)
        w = l = 0
        for c, rows in enumerate(table.w):
            if rows >> loser & 1:
                w |= 1 << c
            elif table.l[c] >> loser & 1:
                l |= 1 << c
        return Erc(w, l)

    def most_harmonic(self, hierarchy: Iterable[int], among: int) -> int:
        """The best of the given candidates, with marks pooled in each stratum."""
        if among.bit_count() == 1:
            return among
        ladders = self._ladders
        for stratum in hierarchy:
            for rung in ladders[stratum]:
                if best := rung & among:
                    if best.bit_count() == 1:
                        return best
                    among = best
                    break
        return among

    def unbeaten(self, winner: int, hierarchy: Hierarchy) -> int:
        """The rivals at least as harmonic as the winner with marks pooled, its twins aside."""
        better = 0
        level = self.all & ~self.twins(winner)
        for stratum in hierarchy:
            for rung in self._ladders[stratum]:
                if rung >> winner & 1:
                    level &= rung
                    break
                better |= level & rung
        return better | level

    def optima(self, hierarchy: Hierarchy) -> int:
        """The candidates that win under some refinement of the hierarchy."""
        alive = self.all
        ladders = self._ladders
        for depth, stratum in enumerate(hierarchy):
            agreed = alive
            for c in members(stratum):
                for rung in ladders[1 << c]:
                    if rung & alive:
                        agreed &= rung
                        break
            if not agreed:  # the stratum's constraints conflict, so try each candidate
                return sum(1 << x for x in each(alive) if self._wins(x, alive, hierarchy[depth:]))
            alive = agreed
            if not alive & alive - 1:
                break
        return alive

    def best(self, hierarchy: Hierarchy, pooled: bool) -> int:
        return self.most_harmonic(hierarchy, self.all) if pooled else self.optima(hierarchy)

    def _wins(self, candidate: int, rivals: int, hierarchy: Hierarchy) -> bool:
        """RCD within each stratum: place any constraint that no remaining rival does better on."""
        own = 1 << candidate
        for stratum in hierarchy:
            waiting = [self._ladders[1 << c] for c in members(stratum)]
            while waiting:
                blocked = []
                for ladder in waiting:
                    for rung in ladder:
                        if rung & rivals:
                            break
                    if rung & own:
                        rivals &= rung
                    else:
                        blocked.append(ladder)
                if rivals == own:
                    return True
                if len(blocked) == len(waiting):
                    return False
                waiting = blocked
        return True

    @cached_property
    def contenders(self) -> int:
        """The candidates that win under some ranking. The rest are harmonically bounded."""
        return self.optima(((1 << self.violations.shape[1]) - 1,))


def _narrowest(violations: ArrayLike) -> Violations:
    given = np.asarray(violations)
    whole = given.astype(np.int32, copy=False)
    if given.dtype.kind == "f" and (whole != given).any():
        return given.astype(np.float64, copy=False)
    return whole


def slashed(input: str) -> str:
    """An input between slashes, unless it came with brackets of its own."""
    return input if input[:1] + input[-1:] in ("//", "||", "[]") else f"/{input}/"


def winners_against_rivals(mappings: Sequence[tuple[Tableau, int]]) -> ErcTable:
    """Each winner against every candidate of its tableau, itself included, in order."""
    margins = [tableau.violations - tableau.violations[winner] for tableau, winner in mappings]
    columns = np.concatenate(margins).T
    return ErcTable(pack(columns > 0), pack(columns < 0), columns.shape[1])

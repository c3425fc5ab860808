"""The exact output distribution of Stochastic OT, by integrating over its noise.

Evaluation is a series of eliminations: the highest constraint that tells the surviving candidates
apart keeps those that it likes best. So a candidate's chance is a sum over paths through sets of
survivors, of nested integrals in one dimension, each constraint's disharmony below the last.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import each, members, unpack
from olsim.ot.grammars.product import product
from olsim.ot.tableau import Tableau

Floats = NDArray[np.float64]

_REACH = 8.0
"""How many standard deviations of noise are integrated over, on each side of a value."""
_STEP = 0.125
"""In standard deviations. It gives chances to about six places."""
_LEAST = 1e-25
"""A smaller chance may rest on noise beyond the reach, and so cannot be measured."""
_TINY = 1e-300
_ROOT = 0
"""The set that every evaluation starts from."""


def eliminators(tableau: Tableau, alive: int, among: int) -> dict[int, int]:
    """Each of some constraints that tells the surviving candidates apart, and those it keeps."""
    kept = {c: tableau.most_harmonic((1 << c,), alive) for c in each(among)}
    return {c: survivors for c, survivors in kept.items() if survivors != alive}


class _Elimination(NamedTuple):
    """One constraint narrows a set of survivors. Sets are numbered across all the tableaux."""

    left: int
    """How many constraints can still eliminate afterwards. It falls along every path."""
    source: int
    target: int
    constraint: int
    bypassed: int
    """The other constraints that could have acted, and now never can."""


class _Round(NamedTuple):
    """Eliminations in columns, sorted by target, whose sources earlier rounds have settled."""

    sources: NDArray[np.int64]
    constraints: NDArray[np.int64]
    bypassed: Floats
    targets: NDArray[np.int64]
    """Each once."""
    firsts: NDArray[np.int64]
    """The first elimination that leads to each target."""


@dataclass(frozen=True)
class Eliminations:
    sets: int
    rounds: list[_Round]
    final_sets: NDArray[np.int64]
    """For each candidate, the set of its twins, or else the last set, which nothing reaches."""
    twins: NDArray[np.int64]

    @classmethod
    def of(cls, tableaux: Sequence[Tableau], most: int) -> Self | None:
        """None if there are more than `most`."""
        width = tableaux[0].violations.shape[1]
        found: list[_Elimination] = []
        roots = []
        final_sets = []
        twins = []
        sets = 0
        for tableau in tableaux:
            numbers = {tableau.contenders: sets}
            for elimination in _eliminations(tableau, numbers):
                found.append(elimination)
                if len(found) > most:
                    return None
            roots.append(sets)
            sets += len(numbers)
            for candidate in range(len(tableau.candidates)):
                wins = tableau.contenders >> candidate & 1
                alike = tableau.twins(candidate) if wins else 1 << candidate
                final_sets.append(numbers[alike] if wins else -1)
                twins.append(alike.bit_count())
        found.sort(key=lambda elimination: (-elimination.left, elimination.target))
        merged, numbers = _merged(found, roots)
        rounds = [_round(list(some), width) for _, some in groupby(merged, lambda e: e.left)]
        unreached = max(numbers.values()) + 1
        finals = np.array([numbers.get(final, unreached) for final in final_sets])
        return cls(unreached + 1, rounds, finals, np.array(twins))

    def shares(self, values: Floats) -> Floats:
        """Each candidate's chance, given ranking values in units of the noise."""
        density = _densities(values)
        below = np.log(np.maximum(_integral(density[:, ::-1])[:, ::-1], _TINY))
        # reached[s, i]: the chance that set s is reached by a constraint above grid point i.
        reached = np.zeros((self.sets, density.shape[1]))
        reached[_ROOT] = 1
        for sources, constraints, bypassed, targets, firsts in self.rounds:
            acting = reached[sources] * density[constraints] * np.exp(product(bypassed, below))
            reached[targets] = _integral(np.add.reduceat(acting, firsts))
        shares: Floats = reached[self.final_sets, -1].clip(0, 1) / self.twins
        return np.where(shares < _LEAST, 0.0, shares)


def _eliminations(tableau: Tableau, numbers: dict[int, int]) -> Iterator[_Elimination]:
    """Number each set of survivors as it is met, on from the one that `numbers` starts with."""
    ((everyone, first),) = numbers.items()
    options = {everyone: eliminators(tableau, everyone, (1 << tableau.violations.shape[1]) - 1)}
    waiting = [everyone]
    while waiting:
        alive = waiting.pop()
        active = sum(1 << c for c in options[alive])
        for c in members(active):
            kept = options[alive][c]
            if kept not in numbers:
                numbers[kept] = first + len(numbers)
                options[kept] = eliminators(tableau, kept, active)
                waiting.append(kept)
            bypassed = active - (1 << c) - sum(1 << d for d in options[kept])
            yield _Elimination(len(options[kept]), numbers[alive], numbers[kept], c, bypassed)


def _merged(
    eliminations: list[_Elimination], roots: list[int]
) -> tuple[list[_Elimination], dict[int, int]]:
    """Sets that are reached in the same ways are as likely, so keep one, and give its number."""
    numbers = dict.fromkeys(roots, _ROOT)
    by_ways: dict[tuple[tuple[int, int, int], ...], int] = {(): _ROOT}
    merged = []
    for (left, target), leading in groupby(eliminations, lambda e: (e.left, e.target)):
        ways = tuple(sorted((numbers[e.source], e.constraint, e.bypassed) for e in leading))
        if ways not in by_ways:
            number = by_ways[ways] = len(by_ways)
            merged += [_Elimination(left, source, number, *rest) for source, *rest in ways]
        numbers[target] = by_ways[ways]
    return merged, numbers


def _round(eliminations: list[_Elimination], width: int) -> _Round:
    _, sources, targets, constraints, bypassed = zip(*eliminations, strict=True)
    distinct, firsts = np.unique(targets, return_index=True)
    masks = unpack(bypassed, width).astype(np.float64)
    return _Round(np.array(sources), np.array(constraints), masks, distinct, firsts)


def _densities(values: Floats) -> Floats:
    """Each constraint's normal density, on a grid that runs downwards."""
    order = np.argsort(values)
    # Constraints further apart than the noise reaches never swap, however far apart they are.
    gaps = np.minimum(np.diff(values[order], prepend=values.min()), 2 * _REACH)
    centres = np.empty(len(values))
    centres[order] = gaps.cumsum()
    grid = np.arange(centres.max() + _REACH, -_REACH, -_STEP)
    density: Floats = np.exp(-((grid - centres[:, None]) ** 2) / 2) / np.sqrt(2 * np.pi)
    return density


def _integral(rows: Floats) -> Floats:
    """The running integral of each row: trapezia, with Euler and Maclaurin's first correction."""
    running: Floats = rows.cumsum(axis=1) - rows / 2
    running[:, 1:-1] -= (rows[:, 2:] - rows[:, :-2]) / 24
    return running * _STEP

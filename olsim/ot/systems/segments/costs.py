"""A candidate's violations packed into one int, so that adding them is one addition."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import compress, pairwise
from operator import and_

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import members, pack
from olsim.ot.gen import Candidates
from olsim.ot.tableau import Tableau

FIELD_BYTES = 2
FIELD = 8 * FIELD_BYTES
"""The bits for one constraint. The top one stays clear, for comparing all fields at once."""

FULL = (1 << FIELD) - 1
_SETS_KEPT = 1 << 16
_FEW = 64
"""Up to so many costs, comparing each pair is the quickest way."""

Standing = tuple[int, int]
"""On one constraint: the set of candidates that do better than this one, and of those no worse."""

Keep = Callable[[Collection[int]], Collection[int]]
"""Of the costs of some paths to one state, those that may yet be part of a wanted candidate."""


class Costs:
    """Constraint `c` has field `c`, counted from the low end."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._tops = self.pack([1 << FIELD - 1] * width)
        self._can_win = lru_cache(_SETS_KEPT)(self._which_can_win)

    def pack(self, marks: Iterable[int]) -> int:
        return sum([count << FIELD * c for c, count in enumerate(marks) if count])

    def unpack(self, costs: Sequence[int]) -> NDArray[np.uint16]:
        """A row of violations for each."""
        data = b"".join([cost.to_bytes(FIELD_BYTES * self.width, "little") for cost in costs])
        return np.frombuffer(data, "<u2").reshape(len(costs), self.width)

    def tableau(self, costs: Collection[int]) -> Tableau:
        """With a nameless row for each."""
        return Tableau("", list(map(str, range(len(costs)))), self.unpack(sorted(costs)))

    def fields(self, constraints: int) -> int:
        """The bits that hold the marks of a set of constraints."""
        return sum([FULL << FIELD * c for c in members(constraints)])

    def total(self, cost: int) -> int:
        """The sum of the fields, found as one finds a sum of digits by casting out nines."""
        return cost % FULL

    def keeping(self, candidates: Candidates) -> Keep:
        if candidates == "all":
            return lambda costs: costs
        return self.unbounded if candidates == "unbounded" else self.contenders

    def unbounded(self, costs: Collection[int]) -> list[int]:
        """Those that no single other bounds. Any positive weights pick one of these."""
        ordered = sorted(costs)
        if len(ordered) > _FEW:
            contests = self._contests(ordered)
            return list(compress(ordered, map(_unbounded, contests)))
        tops = self._tops
        kept: list[int] = []
        for cost in ordered:
            raised = cost | tops
            for lower in kept:
                if raised - lower & tops == tops:  # no field had to borrow
                    break
            else:
                kept.append(cost)
        return kept

    def contenders(self, costs: Collection[int]) -> Collection[int]:
        """Those that some ranking picks (Riggle 2004)."""
        if len(costs) > _FEW:
            return list(compress(costs, map(_can_win, self._contests(list(costs)))))
        kept = self.unbounded(costs)
        if len(kept) < 3:  # if neither of two bounds the other, each can win
            return kept
        # Only differences matter, and the same ones recur from word to word.
        least = kept[0]
        return list(compress(kept, self._can_win(tuple([cost - least for cost in kept]))))

    def best_under(self, ranking: Sequence[int]) -> Keep:
        """For a total ranking, given as the constraints' numbers from the top down."""
        shifts = [FIELD * c for c in ranking]

        def best(costs: Collection[int]) -> Collection[int]:
            return [min(costs, key=lambda cost: [cost >> shift & FULL for shift in shifts])]

        return best

    def _which_can_win(self, differences: tuple[int, ...]) -> list[bool]:
        return list(map(_can_win, self._contests([self._tops + cost for cost in differences])))

    def _contests(self, costs: Sequence[int]) -> Iterator[tuple[Standing, ...]]:
        """For each of two or more costs, how it stands on each constraint where they differ."""
        columns = []
        for marks in self.unpack(costs).T:
            own = marks.tolist()
            levels = sorted(set(own))
            if len(levels) > 1:
                at_most = pack(marks <= np.array(levels)[:, None])
                standings = dict(zip(levels, pairwise([0, *at_most]), strict=True))
                columns.append(map(standings.__getitem__, own))
        return zip(*columns, strict=True)


def _unbounded(standings: Sequence[Standing]) -> bool:
    return reduce(and_, [no_worse for _, no_worse in standings]).bit_count() == 1


def _can_win(standings: Sequence[Standing]) -> bool:
    """RCD: place any constraint on which no rival that is still in the running does better."""
    rivals = -1
    while True:
        blocked = []
        for standing in standings:
            better, no_worse = standing
            if rivals & better:
                blocked.append(standing)
            else:
                rivals &= no_worse
        if len(blocked) in (0, len(standings)):
            return not blocked
        standings = blocked

"""A candidate's violations packed into one int, so that adding them is one addition."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import members
from olsim.ot.gen import Candidates
from olsim.ot.systems.segments import contests
from olsim.ot.tableau import Tableau

FIELD_BYTES = 2
FIELD = 8 * FIELD_BYTES
"""The bits for one constraint. The top one stays clear, for comparing all fields at once."""

FULL = (1 << FIELD) - 1
_SETS_KEPT = 1 << 16
_FEW = 64
"""Up to so many costs, comparing each pair is the quickest way."""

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

    def unpack(self, costs: Collection[int]) -> NDArray[np.uint16]:
        """A row of violations for each."""
        size = FIELD_BYTES * self.width
        data = b"".join([cost.to_bytes(size, "little") for cost in costs])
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
            return list(compress(ordered, contests.unbounded(self.unpack(ordered))))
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
            return list(compress(costs, contests.can_win(self.unpack(costs))))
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
        return contests.can_win(self.unpack([self._tops + cost for cost in differences]))

"""A candidate's violations packed into one int, so that adding them is one addition."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import each, members
from olsim.ot.gen import Candidates
from olsim.ot.tableau import Tableau

FIELD_BYTES = 2
FIELD = 8 * FIELD_BYTES
"""The bits for one constraint. The top one stays clear, for comparing all fields at once."""

FULL = (1 << FIELD) - 1
_SETS_KEPT = 1 << 16

Keep = Callable[[Collection[int]], Collection[int]]
"""Of the costs of some paths to one state, those that may yet be part of a wanted candidate."""


class Costs:
    """Constraint `c` has field `c`, counted from the low end."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._tops = self.pack([1 << FIELD - 1] * width)
        self._contenders_above = lru_cache(_SETS_KEPT)(self._find_contenders)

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
        tops = self._tops
        kept: list[int] = []
        for cost in sorted(costs):
            raised = cost | tops
            for lower in kept:
                if raised - lower & tops == tops:  # no field had to borrow
                    break
            else:
                kept.append(cost)
        return kept

    def contenders(self, costs: Collection[int]) -> Collection[int]:
        """Those that some ranking picks (Riggle 2004)."""
        kept = self.unbounded(costs)
        if len(kept) < 3:
            return kept
        # Only differences matter, and the same ones recur from word to word.
        least = kept[0]
        return [kept[i] for i in self._contenders_above(tuple([cost - least for cost in kept]))]

    def best_under(self, ranking: Sequence[int]) -> Keep:
        """For a total ranking, given as the constraints' numbers from the top down."""
        shifts = [FIELD * c for c in ranking]

        def best(costs: Collection[int]) -> Collection[int]:
            return [min(costs, key=lambda cost: [cost >> shift & FULL for shift in shifts])]

        return best

    def _find_contenders(self, differences: tuple[int, ...]) -> tuple[int, ...]:
        """Let each constraint in turn choose among those left, until one is left."""
        ladders = []
        for column in self.unpack([self._tops + cost for cost in differences]).T.tolist():
            rungs: dict[int, int] = {}
            for i, marks in enumerate(column):
                rungs[marks] = rungs.get(marks, 0) | 1 << i
            if len(rungs) > 1:
                ladders.append([rungs[marks] for marks in sorted(rungs)])
        everyone = (1 << len(differences)) - 1
        winners = 0
        seen = {everyone}
        waiting = [everyone]
        while waiting:
            alive = waiting.pop()
            if not alive & ~winners:
                continue
            for ladder in ladders:
                for rung in ladder:
                    if chosen := rung & alive:
                        break
                if chosen.bit_count() < 3:  # neither of two bounds the other, so each can win
                    winners |= chosen
                elif chosen not in seen:
                    seen.add(chosen)
                    waiting.append(chosen)
        return tuple(each(winners))

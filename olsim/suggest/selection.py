"""Choosing from the pool the simplest constraints under which each winner beats its rivals.

This is RCD with a price on each constraint, and a beam in place of one next stratum. A stem may
be left out at a price too, so a constraint is taken only if it says more than a list would.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import each, lowest, pack
from olsim.ot.erc import ErcTable
from olsim.ot.ranking.rcd import Stage
from olsim.suggest.faithfulness import Stock
from olsim.suggest.markedness import ANY_CONSTRAINT, Marks
from olsim.suggest.pool import Pool
from olsim.suggest.work import Effort

EXCEPTION = 8
"""The complexity of listing one stem as an exception."""
ANY_EXCEPTION = 3
"""That of there being exceptions at all."""
MAX_CONSTRAINTS = 10
"""Beyond the stock faithfulness constraints."""

_BYTE = 255
_BEAM = 4
_TRIED = 3
"""Of the constraints that no simpler one does as well as, how many are tried at each step."""
_LOSSES = (0, 3, 12, 1 << 14)
"""A constraint may prefer up to so many losers, if those are then dealt with first."""


class Selection(NamedTuple):
    complexity: int
    constraints: tuple[int, ...]
    """Their columns in the pool, the stock ones that are needed included."""
    exceptions: frozenset[int]


class _State(NamedTuple):
    complexity: int
    chosen: tuple[int, ...]
    exceptions: frozenset[int]
    rows: int
    """Those still to explain."""


class Preferences:
    """Winner-loser pairs over the whole pool: 1 where the winner is preferred, -1 the loser."""

    def __init__(
        self,
        pool: Pool,
        stock: Stock,
        pairs: Sequence[tuple[int, Marks]],
        left_out: int,
        work: Effort,
    ) -> None:
        """Each pair comes with the number of its stem. So many stems are `left_out` already."""
        self._left_out = left_out
        self._pool = pool
        self._stock = stock
        self._work = work
        self._signs = [signs for _, signs in pairs]
        self._stems = [stem for stem, _ in pairs]
        self._rows_of: dict[int, int] = {}
        for row, stem in enumerate(self._stems):
            self._rows_of[stem] = self._rows_of.get(stem, 0) | 1 << row
        self._all = (1 << len(pairs)) - 1
        self._bytes = [signs.data.cast("B") for signs in self._signs]
        self._column = cache(self._read_column)
        self._losses = {0: np.zeros(len(pool.complexity), np.int16)}
        general = self.table(stock.general)
        everyone = (1 << len(stock.general)) - 1
        self._unfaithful = self._all & ~general.won(everyone)
        self._contested = general.lost(everyone)
        # Markedness that only keeps other constraints from acting is how exceptions get listed.
        only_blocks = pool.is_markedness & (self._count(self._unfaithful, 1) == 0)
        self._prices = np.where(only_blocks, 2 * pool.complexity, pool.complexity).astype(np.int16)
        self._order = pool.order[np.argsort(self._prices[pool.order], kind="stable")]

    def table(self, constraints: Sequence[int], rows: int = -1) -> ErcTable:
        columns = list(map(self._column, constraints))
        w = [won & rows for won, _ in columns]
        l = [lost & rows for _, lost in columns]
        return ErcTable(w, l, len(self._signs))

    def _read_column(self, constraint: int) -> tuple[int, int]:
        """The rows in which a constraint prefers the winner, and those in which the loser."""
        signs = np.frombuffer(bytes(map(itemgetter(constraint), self._bytes)), np.int8)
        won, lost = pack(np.array([signs > 0, signs < 0]))
        return won, lost

    def rows_of(self, stems: frozenset[int]) -> int:
        return sum(self._rows_of.get(stem, 0) for stem in stems)

    def select(self, bound: float) -> Selection | None:
        """The simplest selection found, if it is simpler than the bound."""
        return self._completed((), bound, MAX_CONSTRAINTS)

    def simplified(self, selection: Selection) -> Selection:
        """Try to do better for each one or two of its constraints, keeping the others."""
        stock = {*self._stock.general, *self._stock.special}
        chosen = [c for c in selection.constraints if c not in stock]
        for dropped in [*combinations(chosen, 2), *combinations(chosen, 1), ()]:
            if self._work.exhausted:
                break
            kept = tuple(c for c in chosen if c not in dropped)
            if simpler := self._completed(kept, selection.complexity, 2):
                return self.simplified(simpler)
        return selection

    def _completed(self, chosen: tuple[int, ...], bound: float, steps: int) -> Selection | None:
        best = None
        complexity = int(self._prices[list(chosen)].sum())
        beam = [self._closed(_State(complexity, chosen, frozenset(), self._all))]
        for step in range(steps + 1):
            for state in beam:
                selection = self._pruned(self._given_up(state))
                if selection.complexity < bound:
                    best = selection
                    bound = selection.complexity
            if step == steps or self._work.exhausted:
                break
            following: dict[int, _State] = {}
            for state in sorted(after for before in beam for after in self._steps(before)):
                to_come = ANY_CONSTRAINT if state.rows else 0
                if state.complexity + EXCEPTION * self._left_out + to_come < bound:
                    following.setdefault(state.rows, state)
            finished = [following.pop(0)] if 0 in following else []
            hopeful = sorted(following.values(), key=self._promise)[:_BEAM]
            safe = sorted(following.values(), key=self._at_worst)[: _BEAM // 2]
            beam = list(dict.fromkeys([*finished, *safe, *hopeful]))
        return best

    def _promise(self, state: _State) -> float:
        """A guess at the final complexity. Later constraints explain less, hence the root."""
        return float(state.complexity + EXCEPTION * self._needy(state.rows).bit_count() ** 0.5)

    def _at_worst(self, state: _State) -> int:
        """About the complexity of stopping here."""
        stems = {self._stems[row] for row in each(state.rows & self._unfaithful)}
        return state.complexity + EXCEPTION * len(stems)

    def _needy(self, rows: int) -> int:
        """The rows that wait for a new constraint, and not just for faithfulness to be ranked."""
        return rows & self._unfaithful or rows & self._contested or rows

    def _closed(self, state: _State) -> _State:
        """Rank whatever can be ranked of the constraints that are already there."""
        constraints = (*self._stock.general, *self._stock.special, *state.chosen)
        stage = self._ranked(constraints, state.rows)
        return state._replace(rows=stage.rows)

    def _with(self, state: _State, constraint: int) -> _State:
        complexity = state.complexity + int(self._prices[constraint])
        return self._closed(
            state._replace(complexity=complexity, chosen=(*state.chosen, constraint))
        )

    def _without(self, state: _State, rows: int) -> _State:
        """Leave out the stems that these rows belong to."""
        stems = frozenset(self._stems[row] for row in each(rows))
        complexity = state.complexity + EXCEPTION * len(stems)
        if stems and not state.exceptions and not self._left_out:
            complexity += ANY_EXCEPTION
        left = state.rows & ~self.rows_of(stems)
        return self._closed(_State(complexity, state.chosen, state.exceptions | stems, left))

    def _given_up(self, state: _State) -> _State:
        while state.rows:
            rows = state.rows & self._unfaithful or 1 << lowest(self._needy(state.rows))
            state = self._without(state, rows)
        return state

    def _steps(self, state: _State) -> Iterator[_State]:
        if not state.rows:
            return
        gains = self._count(self._needy(state.rows), 1)
        losses = self._lost(state.rows)
        present = {*self._stock.general, *self._stock.special, *state.chosen}
        helpful = self._order[gains[self._order] > 0]
        rankable = self._order[losses[self._order] == 0]
        drivers = [
            c for most in _LOSSES for c in self._best(helpful[losses[helpful] <= most], gains)
        ]
        # Of those that gain most, one may also settle which repair is made.
        free = helpful[losses[helpful] == 0]
        foremost = free[gains[free] == gains[free].max(initial=0)]
        drivers += self._best(foremost, self._count(state.rows & self._contested, 1))
        for driver in dict.fromkeys(drivers):
            before = state if driver in present else self._with(state, driver)
            steps = self._unblocked(before, driver, rankable)
            yield from (step for step in steps if step.rows != state.rows)

    def _unblocked(
        self, state: _State, driver: int, rankable: NDArray[np.intp]
    ) -> Iterator[_State]:
        """The ways to get a constraint ranked: put another above it, or leave out its losers."""
        losers = self._column(driver)[1]
        yield self._without(state, state.rows & losers)
        if state.rows & losers:
            for blocker in self._best(rankable, self._count(state.rows & losers, 1))[:2]:
                shielded = self._with(state, blocker)
                yield self._without(shielded, shielded.rows & losers)

    def _best(self, among: NDArray[np.intp], gains: NDArray[np.int16]) -> list[int]:
        """Of those that beat every simpler one: the one that gains most, and the best bargains."""
        record = np.maximum.accumulate(gains[among])
        front = among[np.diff(record, prepend=np.int16(0)) > 0]
        bargains = front[np.argsort(-gains[front] / self._prices[front], kind="stable")]
        return list(dict.fromkeys([*front[-1:].tolist(), *bargains[:_TRIED].tolist()]))

    def _count(self, rows: int, sign: int) -> NDArray[np.int16]:
        """For each constraint, in how many of these rows it has this sign."""
        listed = list(each(rows))
        self._work.spend(len(listed))
        count = np.zeros(len(self._pool.complexity), np.int16)
        for start in range(0, len(listed), _BYTE):  # to add bytes is several times faster
            part = np.zeros(len(count), np.uint8)
            for row in listed[start : start + _BYTE]:
                part += (self._signs[row] == sign).view(np.uint8)
            count += part
        return count

    def _lost(self, rows: int) -> NDArray[np.int16]:
        """In how many of these rows each constraint prefers the loser."""
        if rows not in self._losses:
            near = min(self._losses, key=lambda known: (known ^ rows).bit_count())
            added = self._count(rows & ~near, -1)
            self._losses[rows] = self._losses[near] + added - self._count(near & ~rows, -1)
        return self._losses[rows]

    def _pruned(self, state: _State) -> Selection:
        """Drop each constraint that the others can do without, the most complex first."""
        complexity = self._prices
        rows = self._all & ~self.rows_of(state.exceptions)
        kept = [*self._stock.special, *state.chosen]
        for constraint in sorted(kept, key=lambda c: -complexity[c]):
            others = [c for c in kept if c != constraint]
            if self._explains((*self._stock.general, *others), rows):
                kept = others
        exceptions = self._left_out + len(state.exceptions)
        total = int(complexity[kept].sum()) + EXCEPTION * exceptions
        if exceptions:
            total += ANY_EXCEPTION
        return Selection(total, (*self._stock.general, *kept), state.exceptions)

    def _explains(self, constraints: Sequence[int], rows: int) -> bool:
        """Whether some ranking of the constraints prefers the winner in each of these rows."""
        return not self._ranked(constraints, rows).rows

    def _ranked(self, constraints: Sequence[int], rows: int) -> Stage:
        return Stage(self.table(constraints), (1 << len(constraints)) - 1, rows).exhaust()

"""Biased Constraint Demotion (Prince & Tesar 1999, section 5.2)."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from math import prod

from olsim.ot.bits import lowest, members
from olsim.ot.con import Con
from olsim.ot.errors import TooLargeError
from olsim.ot.ranking.rcd import Bias, Stage, unbiased

MAX_GANGS_TRIED = 3_000_000

TieBreak = Callable[[Sequence[int]], int]
"""Given two or more equally good strata, the one to place."""


def bcd(con: Con, tie_break: TieBreak = min) -> Bias:
    """The bias of full BCD."""

    def bias(stage: Stage, rankable: int) -> int:
        strata = best_strata(stage, rankable, con)
        return strata[0] if len(strata) == 1 else tie_break(strata)

    return bias if con.faithfulness else unbiased


def best_strata(stage: Stage, rankable: int, con: Con) -> list[int]:
    """Every stratum that BCD could place next. More than one is a tie.

    The paper's search does not end when no set of faithfulness constraints frees a markedness
    constraint. All the active ones are then placed, as in OTSoft.
    """
    if markedness := rankable & con.markedness:  # faithfulness delay
        return [markedness]
    active = stage.active(rankable)
    if not active:  # avoid the inactive
        return [rankable]
    if active.bit_count() == 1:  # it is placed whether or not it frees anything
        return [active]
    # Constraints with the same remaining Ws are interchangeable, so search with one of each kind.
    kinds: dict[int, list[int]] = {}
    for c in members(active):
        kinds.setdefault(stage.table.w[c] & stage.rows, []).append(1 << c)
    alike = {kind[0]: kind for kind in kinds.values()}
    gangs = _GangSearch(stage, sum(alike)).smallest(stage.unranked & con.markedness)
    if not gangs:
        return [active]
    richest = _richest(stage, gangs, con)
    if len(alike) == active.bit_count():
        return sorted(richest)
    choices = [[alike[1 << c] for c in members(gang)] for gang in richest]
    if sum(prod(map(len, choice)) for choice in choices) > MAX_GANGS_TRIED:
        raise _too_many()
    return sorted(sum(gang) for choice in choices for gang in product(*choice))


def _richest(stage: Stage, gangs: dict[int, int], con: Con) -> list[int]:
    """The gangs that set off the longest cascade of markedness."""
    if len(gangs) == 1:
        return list(gangs)
    cascades = {gang: _cascade(stage, gang, freed, con) for gang, freed in gangs.items()}
    longest = max(cascades.values())
    return [gang for gang, cascade in cascades.items() if cascade == longest]


def _cascade(stage: Stage, gang: int, freed: int, con: Con) -> int:
    """How many markedness constraints can be placed after a gang: those it frees, and so on."""
    if stage.table.won(freed) & stage.rows:
        freed = stage.unranked & ~gang & ~stage.place(gang).exhaust(con.markedness).unranked
    return freed.bit_count()


def _too_many() -> TooLargeError:
    return TooLargeError(
        f"BCD has over {MAX_GANGS_TRIED:,} sets of faithfulness constraints to try for one "
        "stratum, which is the limit; rcd and lfcd rank data of any size"
    )


class _GangSearch:
    """Finds the smallest sets of faithfulness constraints that free a markedness constraint.

    To free one, a gang needs a W in every row where it has an L: a minimum hitting set.
    """

    def __init__(self, stage: Stage, active: int) -> None:
        self.stage = stage
        self.active = active
        self.tried = 0

    def smallest(self, blocked: int) -> dict[int, int]:
        """Each smallest gang, and the blocked constraints that it frees."""
        table = self.stage.table
        out_of_reach = ~table.won(self.active)
        blocks: dict[int, int] = {}
        for c in members(blocked):
            rows = table.l[c] & self.stage.rows
            if not rows & out_of_reach:
                blocks[rows] = blocks.get(rows, 0) | 1 << c
        gangs: dict[int, int] = {}
        size = 0
        while blocks and not gangs:
            size += 1
            for rows, freed in blocks.items():
                for gang in self._hitting(rows, self.active, size):
                    gangs[gang] = gangs.get(gang, 0) | freed
        return gangs

    def _hitting(self, rows: int, allowed: int, size: int) -> list[int]:
        """The sets of `size` allowed constraints that hit all the rows, given that no fewer do."""
        self.tried += 1
        if self.tried > MAX_GANGS_TRIED:
            raise _too_many()
        table = self.stage.table
        if size == 1:
            return [1 << c for c in members(allowed) if rows & table.w[c] == rows]
        # Rows that share no W each need a member of their own.
        needs = []
        rest = rows
        for tier in self._tiers:
            while found := rest & tier:
                needs.append(table.ercs[lowest(found)].w & allowed)
                if not needs[-1] or len(needs) > size:
                    return []
                rest &= ~table.won(needs[-1])
        gangs = []
        for c in members(min(needs, key=int.bit_count)):
            allowed ^= 1 << c
            for others in self._hitting(rows & ~table.w[c], allowed, size - 1):
                gangs.append(others | 1 << c)
        return gangs

    @cached_property
    def _tiers(self) -> list[int]:
        """The rows, grouped by their number of active Ws, fewest first: these branch least."""
        tiers = [self.stage.rows]
        for c in members(self.active):
            w = self.stage.table.w[c]
            tiers = [a & ~w | b & w for a, b in zip([*tiers, 0], [0, *tiers], strict=True)]
        return [tier for tier in tiers if tier]

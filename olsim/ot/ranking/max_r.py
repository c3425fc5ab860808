"""The exact maximum of the r-measure, which BCD only approximates."""

import heapq

from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.errors import TooLargeError
from olsim.ot.ranking.rcd import Bias, Stage

MAX_PARTIAL_RANKINGS = 300_000


def max_r(con: Con) -> Bias:
    """A bias, good for one ranking, that gives a hierarchy with the highest r-measure."""
    plan: list[int] = []

    def bias(stage: Stage, rankable: int) -> int:
        if markedness := rankable & con.markedness:
            return markedness
        if not plan:
            plan.extend(_cheapest_order(stage, con.markedness))
        stratum = 0
        while plan and plan[0] & rankable and not stage.place(stratum).rankable(con.markedness):
            stratum |= plan.pop(0)
        return stratum or rankable

    return bias


def _cheapest_order(start: Stage, markedness: int) -> tuple[int, ...]:
    """The faithfulness constraints to place, in order, until all markedness is ranked.

    Each costs r one point for every markedness constraint still unranked, so this is a shortest
    path, found by A*.
    """
    if start.exhaust().unranked:
        return ()
    table = start.table
    queue: list[tuple[int, int, tuple[int, ...], Stage]] = [(0, 0, (), start)]
    best: dict[int, int] = {}
    while True:
        _, gain, order, stage = heapq.heappop(queue)
        waiting = (stage.unranked & markedness).bit_count()
        if not waiting:
            return order
        cost = waiting - gain
        for c in members(stage.active(stage.rankable())):
            after = stage.place(1 << c).exhaust(markedness)
            # Only rows that still hold something back can tell two stages apart.
            rows = after.rows & table.lost(after.unranked)
            if cost < best.get(rows, cost + 1):
                best[rows] = cost
                after = after.with_rows(rows)
                estimate = cost + _least_cost(after, markedness)
                heapq.heappush(queue, (estimate, -cost, (*order, 1 << c), after))
        if len(best) > MAX_PARTIAL_RANKINGS:
            raise TooLargeError(
                f"max-r gave up after {MAX_PARTIAL_RANKINGS:,} partial rankings; "
                "bcd approximates it"
            )


def _least_cost(stage: Stage, markedness: int) -> int:
    """A lower bound on the cost still to pay.

    A markedness constraint waits for every faithfulness constraint that is the only W in one of
    its rows. And those constraints are placed in turn, at best the most awaited first.
    """
    table = stage.table
    waiting = members(stage.unranked & markedness)
    once = twice = 0
    for c in members(stage.unranked):
        twice |= once & table.w[c]
        once |= table.w[c]
    sole = stage.rows & ~twice
    won_alone = [table.w[c] & sole for c in members(stage.unranked & ~markedness)]
    needed = [rows for rows in won_alone if rows]
    needs = [[i for i, rows in enumerate(needed) if rows & table.l[c]] for c in waiting]
    one_by_one = sum(len(need) or 1 for need in needs)
    firsts = [need[0] for need in needs if need]
    sizes = sorted(map(firsts.count, set(firsts)), reverse=True)
    in_turn = sum(turn * size for turn, size in enumerate(sizes, 1)) + len(needs) - len(firsts)
    return max(one_by_one, in_turn)

"""One evaluation of one tableau, as kernels (see `compiled.py`) for a learner's inner loop.

`marks` has a row for each constraint, and a column for each candidate of every tableau. A contest
narrows `alive`, whose first `count` items are the candidates still in it, in their order. It
returns how many are left, and uses `costs` as scratch.
"""

from math import exp, inf

from olsim.ot.compiled import kernel
from olsim.ot.grammars.weighted import TIE
from olsim.ot.values import Floats, Levels, Positions, next_below

_NEGLIGIBLE = 37.0
"""exp(-37) is lost in rounding when it is added to 1."""


@kernel
def most_harmonic(
    marks: Floats, values: Floats, alive: Positions, count: int, costs: Floats
) -> int:
    """Under ranking values, with the marks of equally ranked constraints pooled."""
    stratum = inf
    while count > 1:
        stratum = next_below(values, stratum)
        if stratum == -inf:
            break
        size = 0
        member = 0
        for c in range(len(values)):
            inside = values[c] == stratum
            size += inside
            member = c if inside else member
        if size == 1:  # as it nearly always is under noise
            count = _least_marked(marks, member, alive, count)
            continue
        for i in range(count):
            costs[i] = 0.0
        for c in range(len(values)):
            if values[c] == stratum:
                for i in range(count):
                    costs[i] += marks[c, alive[i]]
        count = cheapest(alive, count, costs)
    return count


@kernel
def _least_marked(marks: Floats, c: int, alive: Positions, count: int) -> int:
    """Keep the candidates with the fewest marks from one constraint."""
    fewest = inf
    for i in range(count):
        incurred = marks[c, alive[i]]
        if incurred < fewest:
            fewest = incurred
    kept = 0
    for i in range(count):
        candidate = alive[i]
        alive[kept] = candidate
        kept += marks[c, candidate] == fewest
    return kept


@kernel
def weigh(marks: Floats, weights: Floats, first: int, count: int, costs: Floats) -> None:
    """Give each of some consecutive candidates its weighted sum of marks as its cost."""
    first = max(first, 0)  # lets the compiler drop its check for negative indices, and vectorise
    for i in range(count):
        costs[i] = 0.0
    together = len(weights) - len(weights) % 4
    for c in range(0, together, 4):  # four at a time, since each pass has a cost of its own
        w0, w1, w2, w3 = weights[c], weights[c + 1], weights[c + 2], weights[c + 3]
        for i in range(count):
            at = first + i
            cost = costs[i] + w0 * marks[c, at] + w1 * marks[c + 1, at]
            costs[i] = cost + w2 * marks[c + 2, at] + w3 * marks[c + 3, at]
    for c in range(together, len(weights)):
        for i in range(count):
            costs[i] += weights[c] * marks[c, first + i]


@kernel
def weigh_each(marks: Floats, weights: Floats, alive: Positions, count: int, costs: Floats) -> None:
    """The same for any candidates, which is several times slower for each."""
    for i in range(count):
        cost = 0.0
        for c in range(len(weights)):
            cost += weights[c] * marks[c, alive[i]]
        costs[i] = cost


@kernel
def cheapest(alive: Positions, count: int, costs: Floats) -> int:
    """Keep the candidates of least cost."""
    limit = least(count, costs)
    limit += TIE * abs(limit)
    kept = 0
    for i in range(count):
        if not costs[i] > limit:
            alive[kept] = alive[i]
            kept += 1
    return kept


@kernel
def drawn(count: int, costs: Floats, uniform: float) -> int:
    """MaxEnt: the place of a candidate drawn with a chance in proportion to exp(-cost)."""
    lowest = least(count, costs)
    total = 0.0
    for i in range(count):
        excess = costs[i] - lowest
        if excess < _NEGLIGIBLE:
            total += exp(-excess)
        costs[i] = total
    place = 0
    while place < count - 1 and costs[place] <= uniform * total:
        place += 1
    return place


@kernel
def least(count: int, costs: Floats) -> float:
    lowest = inf
    for i in range(count):
        if costs[i] < lowest:
            lowest = costs[i]
    return lowest


@kernel
def rules_out(
    marks: Floats, order: Positions, levels: Levels, winner: int, rival: int, pooled: bool
) -> bool:
    """Whether a hierarchy prefers the winner to a rival, with marks pooled or in conflict.

    A rival with the winner's own marks is no error, and so counts as ruled out.
    """
    total = 0.0
    twin = True
    level = 0
    for c in order:
        if levels[c] != level and abs(total) > TIE:
            break
        level = levels[c]
        margin = marks[c, rival] - marks[c, winner]
        if margin < 0 and not pooled:
            return False
        total += margin
        twin &= margin == 0
    return twin or total > TIE

"""Low Faithfulness Constraint Demotion (Hayes 2004)."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from olsim.ot.bits import mask_of, members
from olsim.ot.con import Con
from olsim.ot.ranking.rcd import Bias, Stage
from olsim.ot.tableau import Tableau


def generalizations(con: Con, tableaux: Sequence[Tableau]) -> dict[int, int]:
    """For each faithfulness constraint, the others that are violated at least as much everywhere.

    One that is never violated is a special case of nothing.
    """
    faithfulness = members(con.faithfulness)
    blocks = [tableau.violations[:, faithfulness] for tableau in tableaux]
    if not blocks:
        return {}
    marks = np.concatenate(blocks)
    found = {}
    for i, c in enumerate(faithfulness):
        violators = marks[marks[:, i] > 0]
        if len(violators):
            covers = (violators >= violators[:, [i]]).all(axis=0)
            found[c] = mask_of(faithfulness[j] for j in np.flatnonzero(covers) if j != i)
    return found


def lfcd(con: Con, general: Mapping[int, int]) -> Bias:
    """The bias of LFCD, given the `generalizations` of each faithfulness constraint."""

    def bias(stage: Stage, rankable: int) -> int:
        if markedness := rankable & con.markedness:  # favour markedness
            return markedness
        table = stage.table
        # As in OTSoft, a fixed ranking, whose rows come last, makes no constraint active.
        pairs = table.rows >> len(con.fixed)
        contested = stage.rows & pairs & table.lost(con.all)  # a bounded loser loses anyhow
        running = stage.with_rows(contested).active(rankable)  # favour activeness
        if not running:
            return rankable
        for c in reversed(members(running)):  # favour specificity; of two alike, the later stays
            if running >> c & 1:
                running &= ~general.get(c, 0)
        helpers = {}
        for c in members(running):  # favour autonomy
            others = members(stage.unranked & ~general.get(c, 0) & ~(1 << c))
            helpers[c] = _fewest(contested & table.w[c], (table.w[other] for other in others))
        fewest = min(helpers.values())
        return mask_of(c for c, count in helpers.items() if count == fewest)

    return bias


def _fewest(rows: int, columns: Iterable[int]) -> int:
    """The fewest of the columns that any one of the rows is in."""
    digits: list[int] = []  # every row's count at once, in binary, the lowest digit first
    for column in columns:
        carry = column & rows
        for i, digit in enumerate(digits):
            digits[i] = digit ^ carry
            carry &= digit
        if carry:
            digits.append(carry)
    count = 0
    for digit in reversed(digits):
        lower = rows & ~digit
        count = 2 * count + (not lower)
        rows = lower or rows
    return count

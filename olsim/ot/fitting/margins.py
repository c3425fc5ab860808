"""Weighting conditions, as a linear programme (Potts, Pater, Jesney, Bhatt & Becker 2010).

A row of margins is a loser's violations less the winner's. Weights meet it if their product with
it is at least 1. Any weights that make it positive can be scaled up until they do.
"""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import block_array, csr_array, eye_array

from olsim.ot.bits import lowest, members
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError
from olsim.ot.grammars.stack import Floats, Ints

MAX_SUSPECTS = 300
MAX_SECONDS = 5
"""The search for a smallest conflict is over this many rows, and stops after this long."""

SLACK = 1e-6
"""How far the solver's rounding may leave a margin short of 1."""
_INFEASIBLE = 2
_ROWS_AT_ONCE = 100


def fixed_margins(con: Con) -> Floats:
    """A row for each pair of constraints whose ranking is fixed."""
    pairs = [(lowest(erc.w), low) for erc in con.fixed for low in members(erc.l)]
    margins = np.zeros((len(pairs), len(con)))
    for row, (high, low) in zip(margins, pairs, strict=True):
        row[high] = 1
        row[low] = -1
    return margins


def lightest(margins: Floats) -> Floats | None:
    """The weights with the least sum that meet every row, or None if no weights do."""
    return _solve(margins)[0]


def _solve(margins: Floats) -> tuple[Floats | None, Ints]:
    """Also gives the rows that the solver saw.

    Few rows bind, so it sees only those that its last answer missed most. The time is then linear.
    """
    width = margins.shape[1]
    weights = np.zeros(width)
    seen = np.zeros(0, np.int64)
    while True:
        shortfall = 1 - margins @ weights
        shortfall[seen] = 0
        missed = np.flatnonzero(shortfall > SLACK)
        if not len(missed):
            return weights, seen
        worst = missed[np.argsort(-shortfall[missed], kind="stable")[: _ROWS_AT_ONCE + width]]
        seen = np.concatenate([seen, worst])
        found = linprog(np.ones(width), A_ub=-margins[seen], b_ub=-np.ones(len(seen)))
        if found.status == _INFEASIBLE:
            return None, seen
        if not found.success:
            raise OlsimError(f"the linear programme could not be solved: {found.message}")
        weights = found.x.clip(min=0)


def smallest_conflict(margins: Floats, fixed: Floats) -> tuple[list[int], bool]:
    """The fewest rows that no weights meet along with the fixed ones. There must be some.

    Also says whether they are known to be the fewest. If not, still none of them can be dropped.
    """
    suspects = _suspects(margins, fixed)
    rows = margins[suspects]
    conflict = _obvious(rows) or _irreducible(rows, fixed)
    if len(conflict) > 2:
        conflict = _two(rows, conflict) or conflict
    proven = len(conflict) == 1 or (len(conflict) == 2 and not len(fixed))
    if not proven and len(rows) <= MAX_SUSPECTS:
        fewest, proven = _fewest(rows, fixed)
        if 0 < len(fewest) < len(conflict):
            # The solver's tolerances can pass a set that only nearly conflicts.
            if lightest(np.vstack([rows[fewest], fixed])) is None:
                conflict = [fewest[row] for row in _irreducible(rows[fewest], fixed)]
            else:
                proven = False
    return sorted(suspects[conflict].tolist()), proven


def _suspects(margins: Floats, fixed: Floats) -> Ints:
    """Distinct rows, less those that RCD explains: a heavy enough weight meets any of them."""
    rows: Ints = np.sort(np.unique(margins, axis=0, return_index=True)[1])
    while True:
        harmless = (margins[rows] >= 0).all(axis=0) & (fixed >= 0).all(axis=0)
        explained = (margins[rows][:, harmless] > 0).any(axis=1)
        if not explained.any():
            return rows
        rows = rows[~explained]


def _obvious(margins: Floats) -> list[int]:
    """A winner that its loser bounds, or else two winners that must each beat the other."""
    bounded = np.flatnonzero((margins <= 0).all(axis=1))
    if len(bounded):
        return [int(bounded[0])]
    # Sums with 0.0 have no negative zero, whose bytes would differ.
    rows = {(margin + 0.0).tobytes(): row for row, margin in enumerate(margins)}
    for row, margin in enumerate(margins):
        opposite = rows.get((0.0 - margin).tobytes())
        if opposite is not None:
            return [row, opposite]
    return []


def _two(margins: Floats, suspects: list[int]) -> list[int]:
    """One of the suspects, and a row that some multiple of it leaves with no positive margin."""
    for suspect in suspects:
        margin = margins[suspect]
        most = (margins[:, margin > 0] / -margin[margin > 0]).min(axis=1, initial=np.inf)
        least = (margins[:, margin < 0] / -margin[margin < 0]).max(axis=1, initial=0)
        opposed = (least <= most) & (margins[:, margin == 0] <= 0).all(axis=1)
        if opposed.any():
            return [suspect, int(opposed.argmax())]
    return []


def _irreducible(margins: Floats, fixed: Floats) -> list[int]:
    """Rows that conflict, though any fewer do not."""
    everything = np.vstack([margins, fixed])
    _, seen = _solve(everything)
    # By Farkas's lemma, some mixture of conflicting rows has no positive margin.
    mixture = linprog(
        np.zeros(len(seen)),
        A_ub=everything[seen].T,
        b_ub=np.zeros(margins.shape[1]),
        A_eq=np.ones((1, len(seen))),
        b_eq=[1],
    )
    mixed = seen[mixture.x > 0] if mixture.success else seen
    kept: list[int] = mixed[mixed < len(margins)].tolist()
    for row in list(kept):
        others = [other for other in kept if other != row]
        if lightest(np.vstack([margins[others], fixed])) is None:
            kept = others
    return kept


def _fewest(margins: Floats, fixed: Floats) -> tuple[list[int], bool]:
    """The mixture of the fewest rows, by an integer programme, and whether its search ended.

    The variables are each row's share, each fixed row's, and whether each row is used.
    """
    size, width = margins.shape
    shares = size + len(fixed)
    used = np.arange(shares + size) >= shares
    mixture = np.vstack([margins, fixed, np.zeros((size, width))]).T
    only_if_used = block_array([[eye_array(size, shares), -eye_array(size)]])
    found = milp(
        used,
        integrality=used,
        bounds=Bounds(0, 1),
        constraints=[
            LinearConstraint(csr_array(mixture), ub=0),
            LinearConstraint(1.0 * ~used, lb=1, ub=1),
            LinearConstraint(only_if_used, ub=0),
        ],
        options={"time_limit": MAX_SECONDS},
    )
    if found.x is None:
        return [], False
    return np.flatnonzero(found.x[used].round()).tolist(), bool(found.success)

"""Simple harmonic bounding, which is what narrows a tableau for weights that are not negative."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from olsim.ot.tableau import Tableau

SMALL_TABLEAU = 32
"""Up to this many candidates, ruling some out in advance takes longer than evaluating them."""


@lru_cache(maxsize=1 << 12)
def bounders(tableau: Tableau) -> NDArray[np.int64]:
    """For each candidate, an unbounded one with no more marks anywhere and fewer somewhere.

    An unbounded candidate is its own. A bounded one can at best tie with its bounder, when every
    constraint that tells the two apart has no weight.
    """
    totals = tableau.violations.sum(axis=1)
    found = np.arange(len(totals))
    waiting = np.argsort(totals, kind="stable")
    marks = tableau.violations[waiting].T.copy()
    while len(waiting):
        first = waiting[0]
        covered = (marks >= marks[:, :1]).all(axis=0)
        found[waiting[covered & (totals[waiting] > totals[first])]] = first
        waiting = waiting[~covered]
        marks = marks.compress(~covered, axis=1)
    return found

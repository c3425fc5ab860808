"""Constraints for a plain list of words: the simplest that rule out most of what it lacks."""

from collections.abc import Sequence
from math import log2
from random import Random
from typing import NamedTuple

import numpy as np

from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.suggest.markedness import Suggestion
from olsim.suggest.pool import Pool

MOST_CONSTRAINTS = 12

_JUMBLES = 1_000
_FEWEST_CAUGHT = 5
"""Fewer jumbles than this are too few to estimate a share from."""


class Gap(NamedTuple):
    constraint: Suggestion
    example: Segments
    """A string that it rules out."""


def gaps_in(words: Sequence[Segments], inventory: Inventory) -> list[Gap]:
    """Constraints that no word violates, each taken only if it shortens the list's description.

    They are weighed on jumbles: strings as long as the words, of their segments in any order. To
    rule out a share of those saves -log2(1 - share) bits for each word.
    """
    jumbles = _jumbles(words)
    pool = Pool(inventory, words, jumbles)
    obeyed = pool.order[(pool.is_markedness & ~pool.violated(words))[pool.order]]
    caught = np.array([pool.markedness(jumble)[obeyed] > 0 for jumble in jumbles])
    left = np.arange(len(jumbles))
    gaps: list[Gap] = []
    while len(gaps) < MOST_CONSTRAINTS and len(obeyed):
        counts = caught[left].sum(axis=0)
        best = int(np.argmax(counts / pool.complexity[obeyed]))
        saved = -len(words) * log2(1 - counts[best] / (len(left) + 1))
        if counts[best] < _FEWEST_CAUGHT or saved <= pool.complexity[obeyed[best]]:
            break
        example = min((jumbles[i] for i in left[caught[left, best]]), key=len)
        gaps.append(Gap(pool.suggestion(int(obeyed[best])), example))
        left = left[~caught[left, best]]
    return gaps


def _jumbles(words: Sequence[Segments]) -> list[Segments]:
    chance = Random(0)
    segments = [segment for word in words for segment in word]
    lengths = map(len, chance.choices(words, k=_JUMBLES))
    return [tuple(chance.choices(segments, k=length)) for length in lengths]

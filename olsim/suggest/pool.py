"""Every constraint that may be suggested, and which of two candidates each one prefers."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.morphology.cuts import shared_ends
from olsim.ot.systems.segments.forms import Edit
from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.ot.systems.segments.paths import Path, output_of
from olsim.suggest.bans import WINDOW, windows
from olsim.suggest.faithfulness import FaithfulnessConstraints
from olsim.suggest.markedness import Marks, Suggestion, TierConstraints, tiers

_COMPARISONS_KEPT = 4096
_CONTRASTS_KEPT = 1 << 15
_WORDS_SAMPLED = 400


class Contrast(NamedTuple):
    """All that any constraint can tell of how a loser differs from a winner."""

    edits: tuple[tuple[Edit, ...], tuple[Edit, ...]]
    """The unfaithful edits that only the winner makes, and those that only the loser makes."""
    stretches: tuple[tuple[Segments, Segments], ...]
    """On each tier, where the two differ, with as much around it as a constraint can see."""


class Pool:
    """The constraints are numbered: those of faithfulness, and then those of each tier."""

    def __init__(
        self, inventory: Inventory, words: Sequence[Segments], suspects: Sequence[Segments]
    ) -> None:
        """`suspects` are the forms that constraints may be wanted to rule out."""
        sample = words[:: len(words) // _WORDS_SAMPLED + 1]
        self.inventory = inventory
        self.faithfulness = FaithfulnessConstraints(inventory)
        self._tiers = [
            TierConstraints(inventory, tier, sample, suspects) for tier in tiers(inventory)
        ]
        self._parts: list[FaithfulnessConstraints | TierConstraints] = [self.faithfulness]
        self._parts += self._tiers
        self._starts = list(accumulate((len(part.complexity) for part in self._parts), initial=0))
        self.complexity = np.concatenate([part.complexity for part in self._parts])
        self.is_markedness = np.arange(len(self.complexity)) >= self._starts[1]
        self.breadth = np.concatenate([part.breadth for part in self._parts])
        self.order = np.lexsort((-self.breadth, self.complexity))
        """The simplest first and, of equally simple ones, the most general."""
        self.preferences = lru_cache(_COMPARISONS_KEPT)(self._preferences)
        self.contrast = lru_cache(_CONTRASTS_KEPT)(self._contrast)
        self._projected = lru_cache(_COMPARISONS_KEPT)(self._on_each_tier)

    def suggestion(self, constraint: int) -> Suggestion:
        part = bisect_right(self._starts, constraint) - 1
        return self._parts[part].suggestion(constraint - self._starts[part])

    def markedness(self, word: Segments) -> Marks:
        """The marks that each constraint gives a word that is its own input."""
        on_tiers = zip(self._tiers, self._on_each_tier(word), strict=True)
        marks = [tier.marks(projected) for tier, projected in on_tiers]
        return np.concatenate([np.zeros(self._starts[1], np.int8), *marks])

    def violated(self, words: Sequence[Segments]) -> NDArray[np.bool_]:
        """For each constraint, whether some word violates it."""
        violated = np.zeros(len(self.complexity), bool)
        for tier, start in zip(self._tiers, self._starts[1:], strict=False):
            for window in windows(map(tier.projected, words), WINDOW):
                violated[start : start + tier.size] |= tier.marks(window) > 0
        return violated

    def _contrast(self, winner: Path, loser: Path) -> Contrast:
        own = list(filter(is_unfaithful, winner))
        other = []
        for edit in filter(is_unfaithful, loser):
            if edit in own:
                own.remove(edit)
            else:
                other.append(edit)
        projections = self._projected(output_of(winner)), self._projected(output_of(loser))
        return Contrast((tuple(own), tuple(other)), tuple(map(_differing, *projections)))

    def _preferences(self, contrast: Contrast) -> Marks:
        """1 for each constraint that prefers the winner, and -1 for each that prefers the loser."""
        excess = np.zeros(len(self.complexity), np.int8)
        faithfulness, *on_tiers = (
            excess[start:end] for start, end in zip(self._starts, self._starts[1:], strict=False)
        )
        for edit in contrast.edits[0]:
            faithfulness -= self.faithfulness.marks(edit)
        for edit in contrast.edits[1]:
            faithfulness += self.faithfulness.marks(edit)
        for tier, part, (own, other) in zip(self._tiers, on_tiers, contrast.stretches, strict=True):
            if own or other:
                part += tier.marks(other) - tier.marks(own)
        return (excess > 0).view(np.int8) - (excess < 0).view(np.int8)

    def _on_each_tier(self, word: Segments) -> list[Segments]:
        return [tier.projected(word) for tier in self._tiers]


def is_unfaithful(edit: Edit) -> bool:
    return edit.source is None or edit.source.segment != edit.output


def _differing(one: Segments, other: Segments) -> tuple[Segments, Segments]:
    if one == other:
        return (), ()
    before, after = shared_ends(one, other)
    start = max(before - (WINDOW - 1), 0)
    unseen = max(after - (WINDOW - 1), 0)
    return one[start : len(one) - unseen], other[start : len(other) - unseen]

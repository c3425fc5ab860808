"""The markedness constraints that may be suggested: bans on short sequences, and Agree.

There are thousands, so those of one tier are the columns of a few arrays.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import unpack
from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.suggest.bans import WINDOW, Bans, useful_bans
from olsim.suggest.classes import (
    PLACE,
    NaturalClass,
    contrastive_features,
    feature_complexity,
    natural_classes,
    signs,
)

Marks = NDArray[np.int8]
"""A number for each constraint."""

ANY_CONSTRAINT = 4
"""The complexity that a constraint has before it names anything."""

_VIOLATED = (5, 2)
"""What is added to a constraint's complexity if the words violate it often, or at all.

One that they obey says more about them.
"""
_OFTEN = 0.1
_LENGTHS = {"": (1, 2, 3), "+syllabic": (2, 3)}
"""Of the bans on a tier. On the other tiers they are pairs."""
_SIMPLE = 2
"""The greatest complexity of a class that Agree may be limited to."""


class Suggestion(NamedTuple):
    name: str
    definition: dict[str, Any]
    """In a scenario's language of constraints."""


class Tier(NamedTuple):
    segments: int
    bundle: str
    suffix: str
    """What it adds to a constraint's name."""
    complexity: int


def tiers(inventory: Inventory) -> Iterator[Tier]:
    """All segments, and then those on which languages are known to act at a distance."""
    yield Tier(inventory.all, "", "", 0)
    vowels = inventory.natural_class("+syllabic")
    neutral = inventory.natural_class("+syllabic -back -round -low")
    harmonic = [s for i, s in enumerate(inventory.symbols) if (vowels & ~neutral) >> i & 1]
    seen = {inventory.all}
    for bundle, suffix, complexity in [
        ("+syllabic", "", 1),
        ("-syllabic", "/C-tier", 3),
        ("+strident", "/strident-tier", 3),
        ("-syllabic +sonorant -nasal +coronal", "/liquid-tier", 3),
        (" ".join(harmonic), "/non-neutral", 4),
    ]:
        segments = inventory.natural_class(bundle)
        if segments.bit_count() > 1 and segments not in seen:
            seen.add(segments)
            yield Tier(segments, bundle, suffix, complexity)


class _Agree(NamedTuple):
    feature: str
    first: NaturalClass | None
    second: NaturalClass | None


class TierConstraints:
    """The bans of one tier, and then its Agree constraints."""

    def __init__(
        self,
        inventory: Inventory,
        tier: Tier,
        words: Sequence[Segments],
        suspects: Sequence[Segments],
    ) -> None:
        """`suspects` are the forms that constraints may be wanted to rule out."""
        self.tier = tier
        self._inventory = inventory
        self._edge = len(inventory)
        self._beyond = len(inventory) + 1
        classes = natural_classes(inventory, tier.segments)
        if tier.bundle == "+syllabic":
            classes.insert(0, NaturalClass(tier.segments, tier.bundle, "V", 1))
        # The edge and "anything" are classes too, of two symbols that follow the segments.
        self._classes = [
            NaturalClass(1 << self._edge, "#", "#", 1),
            *classes,
            NaturalClass((2 << self._beyond) - 1, "", "", 0),
        ]
        members = unpack([found.segments for found in self._classes], self._beyond + 1)
        self._bans, ban_complexity = self._useful_bans(members, words, suspects)
        self._matches = [np.ascontiguousarray(members[column].T) for column in self._bans.T]
        self._agrees = list(self._agree_constraints(classes))
        self._disagreeing = self._disagreements()
        self.size = len(self._bans) + len(self._agrees)
        own = np.concatenate([ban_complexity, list(map(_agree_complexity, self._agrees))])
        self.complexity = ANY_CONSTRAINT + tier.complexity + own + self._untruth(words)
        shares = np.minimum(members.sum(axis=1) / tier.segments.bit_count(), 1)
        first, second, _ = self._bans.T
        breadth = np.where(first == second, 1, shares[self._bans].prod(axis=1))
        self.breadth = np.concatenate([breadth, np.ones(len(self._agrees))])
        """The share of sequences that a ban looks at. Agree and the OCP count as wholly general."""

    def projected(self, word: Segments) -> Segments:
        """A word as the tier sees it, between its edges."""
        on_tier = self.tier.segments
        return (self._edge, *[s for s in word if on_tier >> s & 1], self._edge, self._beyond)

    def marks(self, stretch: Segments) -> Marks:
        """In a projected word, or a stretch of one. Its last two symbols start no sequence."""
        first, second, third = self._matches
        marks = np.zeros(self.size, np.int8)
        bans = marks[: len(self._bans)]
        agrees = marks[len(self._bans) :]
        for a, b, c in zip(stretch, stretch[1:], stretch[2:], strict=False):
            bans += (first[a] & second[b] & third[c]).view(np.int8)
            agrees += self._disagreeing[a, b]
        return marks

    def suggestion(self, column: int) -> Suggestion:
        if column < len(self._bans):
            name, definition = self._ban(column)
        else:
            name, definition = self._agree(self._agrees[column - len(self._bans)])
        if self.tier.bundle:
            definition["tier"] = self.tier.bundle
        return Suggestion(name + self.tier.suffix, definition)

    def _ban(self, column: int) -> Suggestion:
        sequence = [self._classes[i] for i in self._bans[column] if self._classes[i].bundle]
        name = "*" + ("…" if self.tier.bundle else "").join(found.name for found in sequence)
        bundles = [found.bundle for found in sequence]
        return Suggestion(name, {"ban": bundles if len(bundles) > 1 else bundles[0]})

    def _agree(self, agree: _Agree) -> Suggestion:
        feature, first, second = agree
        name = f"Agree({feature})"
        if first is None or second is None:
            return Suggestion(name if self.tier.bundle else f"{name}/adjacent", {"agree": feature})
        if first == second:
            among = f"{first.name}…{first.name}" if self.tier.bundle else first.name
            return Suggestion(f"{name}/{among}", {"agree": feature, "among": first.bundle})
        pair = [first.bundle, second.bundle]
        return Suggestion(f"{name}/{first.name}{second.name}", {"agree": feature, "among": pair})

    def _useful_bans(
        self, members: NDArray[np.bool_], words: Sequence[Segments], suspects: Sequence[Segments]
    ) -> Bans:
        """Padded to one length with "anything"."""
        anything = len(self._classes) - 1
        complexity = np.array([found.complexity for found in self._classes[:anything]])
        heard, suspected = ([self.projected(form) for form in forms] for forms in (words, suspects))
        sequences = []
        complexities = []
        for length in _LENGTHS.get(self.tier.bundle, (2,)):
            bans = useful_bans(members[:anything], complexity, heard, suspected, length)
            padding = ((0, 0), (0, WINDOW - length))
            sequences.append(np.pad(bans.sequences, padding, constant_values=anything))
            complexities.append(bans.complexity + (length == WINDOW))
        return Bans(np.concatenate(sequences), np.concatenate(complexities))

    def _untruth(self, words: Sequence[Segments]) -> NDArray[np.intp]:
        violators = np.zeros(self.size, np.intp)
        for word in words:
            violators += self.marks(self.projected(word)) > 0
        return np.select([violators > _OFTEN * len(words), violators > 0], _VIOLATED)

    def _agree_constraints(self, classes: list[NaturalClass]) -> Iterator[_Agree]:
        simple = [found for found in classes if found.complexity <= _SIMPLE]
        features = [f for f in contrastive_features(self._inventory) if f != "syllabic"]
        for feature in [*features, PLACE]:
            yield _Agree(feature, None, None)
            yield from (_Agree(feature, found, found) for found in simple)
        if not self.tier.bundle:
            for feature, first, second in product([PLACE, *features], simple, simple):
                if first != second and feature in (PLACE, "voice", "nasal", "continuant"):
                    yield _Agree(feature, first, second)

    def _disagreements(self) -> NDArray[np.int8]:
        """For each two symbols, the marks that the Agree constraints give them side by side."""
        size = len(self._inventory)
        values = {f: np.array(signs(self._inventory, f)) for f in {a.feature for a in self._agrees}}
        table = np.zeros((size + 2, size + 2, len(self._agrees)), np.int8)
        for column, (feature, first, second) in enumerate(self._agrees):
            differ = values[feature][:, None] != values[feature]
            if first and second:
                left, right = unpack([first.segments, second.segments], size)
                differ &= left[:, None] & right
            table[:size, :size, column] = differ
        return table


def _agree_complexity(agree: _Agree) -> int:
    limits = {found for found in (agree.first, agree.second) if found}
    feature = 1 if agree.feature == PLACE else feature_complexity(agree.feature)
    return feature + sum(found.complexity for found in limits)

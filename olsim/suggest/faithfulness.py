"""The faithfulness constraints that may be suggested: Max, Dep and Ident, whole or limited."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from olsim.ot.bits import unpack
from olsim.ot.systems.segments.constraints import Place
from olsim.ot.systems.segments.forms import AFFIX, PREFIX, ROOT, SUFFIX, Edit
from olsim.ot.systems.segments.inventory import Inventory
from olsim.ot.systems.segments.operations import Operations
from olsim.suggest.classes import (
    MAJOR_FEATURES,
    PLACE,
    NaturalClass,
    contrastive_features,
    natural_classes,
    signs,
)
from olsim.suggest.markedness import ANY_CONSTRAINT, Marks, Suggestion

_MAX = "Max"
_DEP = "Dep"
_GENERAL = 2
"""The complexity of Max, Dep or an Ident, which every theory has."""
_MOST_LIMITED = 4
"""The greatest complexity of a constraint's class and domain together."""


class _Domain(NamedTuple):
    category: str | None
    edge: Literal["initial", "final"] | None
    complexity: int

    @property
    def place(self) -> Place:
        categories = {None: None, ROOT: frozenset([ROOT]), AFFIX: frozenset([PREFIX, SUFFIX])}
        return Place(categories[self.category], self.edge)


_EVERYWHERE = _Domain(None, None, 0)
_IN_ROOTS = _Domain(ROOT, None, 1)
_IN_AFFIXES = _Domain(AFFIX, None, 2)
_DOMAINS = (
    *(_EVERYWHERE, _IN_ROOTS, _IN_AFFIXES),
    *(_Domain(category, edge, 4) for category in (None, ROOT) for edge in ("initial", "final")),
)


class _Faithfulness(NamedTuple):
    kind: str
    """Max, Dep, or the feature of an Ident."""
    only: NaturalClass | None = None
    domain: _Domain = _EVERYWHERE

    @property
    def complexity(self) -> int:
        if self.only is None:
            minor = self.kind not in (_MAX, _DEP, PLACE, *MAJOR_FEATURES)
            return _GENERAL + minor + self.domain.complexity
        base = _GENERAL if self.kind == _MAX and self.only.complexity == 1 else ANY_CONSTRAINT
        return base + self.only.complexity + self.domain.complexity


class Stock(NamedTuple):
    """The faithfulness constraints that come with a Gen, as columns of the pool."""

    general: tuple[int, ...]
    """Enough that every operation violates one."""
    special: tuple[int, ...]
    """Always at hand, but kept only if they are needed."""


class FaithfulnessConstraints:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._signs = {f: signs(inventory, f) for f in [PLACE, *contrastive_features(inventory)]}
        classes = natural_classes(inventory, inventory.all)
        self._constraints = list(self._listed(classes))
        self._columns = {constraint: c for c, constraint in enumerate(self._constraints)}
        self._vowels_and_consonants = [found for found in classes if found.complexity == 1]
        kinds = [_MAX, _DEP, *self._signs]
        self._kinds = np.array([kinds.index(c.kind) for c in self._constraints])
        self._domains = np.array([_DOMAINS.index(c.domain) for c in self._constraints])
        limits = [c.only.segments if c.only else inventory.all for c in self._constraints]
        self._looks_at = np.ascontiguousarray(unpack(limits, len(inventory)).T)
        self.complexity = np.array([c.complexity for c in self._constraints])
        self.breadth = self._looks_at.mean(axis=0)
        self.marks = cache(self._marks)

    def _listed(self, classes: list[NaturalClass]) -> Iterator[_Faithfulness]:
        for kind in (_MAX, _DEP, *self._signs):
            for domain in [_EVERYWHERE] if kind == _DEP else _DOMAINS:
                yield _Faithfulness(kind, None, domain)
                for found in classes:
                    if found.complexity + domain.complexity <= _MOST_LIMITED:
                        yield _Faithfulness(kind, found, domain)

    def _marks(self, edit: Edit) -> Marks:
        source = None if edit.source is None else edit.source.segment
        output = edit.output
        changed = [
            source is not None and output is not None and values[source] != values[output]
            for values in self._signs.values()
        ]
        violated = np.array([output is None, source is None, *changed])
        within = np.array([domain.place.has(edit.source) for domain in _DOMAINS])
        looked_at = self._looks_at[source if output is None else output]
        return np.asarray(violated[self._kinds] & within[self._domains] & looked_at, np.int8)

    def stock(self, gen: Operations) -> Stock:
        features = self._covering(gen.change)
        general = [*[_MAX][: gen.delete], *[_DEP][: len(gen.insert)], *features]
        others = [feature for feature in gen.change if feature not in features]
        special = [_Faithfulness(feature) for feature in others]
        for kind in [*others, *general]:  # of two that serve alike, the later is kept
            if kind != _DEP:
                special += [_Faithfulness(kind, None, d) for d in (_IN_ROOTS, _IN_AFFIXES)]
        if gen.delete:
            special += [_Faithfulness(_MAX, found) for found in self._vowels_and_consonants]
        return Stock(self._numbered(map(_Faithfulness, general)), self._numbered(special))

    def _numbered(self, constraints: Iterable[_Faithfulness]) -> tuple[int, ...]:
        return tuple(self._columns[constraint] for constraint in constraints)

    def _covering(self, change: tuple[str, ...]) -> list[str]:
        """A few features, one of which differs between any segment and what it may become."""
        inventory = self._inventory
        pairs = {(a, b) for a in range(len(inventory)) for b in inventory.variants(a, change)[1:]}
        changing = {
            feature: {(a, b) for a, b in pairs if values[a] != values[b]}
            for feature, values in self._signs.items()
        }
        # Place comes last, so that on a tie the one feature that does as well is taken.
        features = [*contrastive_features(inventory), PLACE]
        covering = []
        while pairs:
            covering.append(max(features, key=lambda feature: len(changing[feature] & pairs)))
            pairs -= changing[covering[-1]]
        return covering

    def suggestion(self, column: int) -> Suggestion:
        kind, only, domain = self._constraints[column]
        definition: dict[str, Any]
        if kind in (_MAX, _DEP):
            name = f"{kind}({only.name.strip('[]')})" if only else kind
            definition = {kind.lower(): only.bundle if only else True}
        else:
            name = f"Ident({kind})/{only.name}" if only else f"Ident({kind})"
            definition = {"ident": kind, "on": only.bundle} if only else {"ident": kind}
        position = {"in": domain.category, "at": domain.edge}
        limits = {key: value for key, value in position.items() if value}
        if limits:
            name += "/" + "-".join(limits.values())
        return Suggestion(name, definition | limits)

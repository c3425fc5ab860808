"""An inventory's natural classes, each under its simplest description.

Complexity, here and throughout the package, is a length of description in rough bits.
"""

from itertools import product
from typing import NamedTuple

from olsim.ot.systems.segments.inventory import Inventory
from olsim.scenario.constraints import Vocabulary

MAJOR_FEATURES = (
    *("syllabic", "sonorant", "voice", "nasal", "continuant", "high", "low", "back", "round"),
    *("labial", "coronal", "dorsal", "strident", "spread", "long", "lateral", "stress"),
)
"""Of two descriptions of one class, that in the earlier features is kept."""
PLACE = "place"
ONE_SEGMENT = 4
"""The complexity of naming a segment by its symbol."""

_MOST_FEATURES = 3
_MOST_COMPLEX = 7
_SHARED_FEATURES = ("sonorant", "voice", "continuant")
_VOWEL_FEATURES = ("high", "low", "back", "round", "tense", "long")
"""Each costs one more in a class of consonants."""
_PRIVATIVE = frozenset(["-labial", "-coronal", "-dorsal"])
"""Each costs one more: a class is seldom defined by an articulator that it lacks."""
_MIXED = 2
"""Added for a class that has both vowels and consonants by some other feature, such as [+high]."""
_ABBREVIATIONS = {
    "syllabic": "syll",
    "sonorant": "son",
    "consonantal": "cons",
    "continuant": "cont",
    "strident": "strid",
    "coronal": "cor",
    "anterior": "ant",
    "distributed": "distr",
}
_LETTERS: dict[tuple[str, ...], str] = {("+syllabic",): "V", ("-syllabic",): "C"}


class NaturalClass(NamedTuple):
    segments: int
    bundle: str
    """As a scenario has it: "-sonorant +voice"."""
    name: str
    """As a constraint's name has it: "[-son +voice]"."""
    complexity: int


def feature_complexity(feature: str) -> int:
    if feature == "syllabic":
        return 1
    return 2 if feature in MAJOR_FEATURES else 3


def contrastive_features(inventory: Inventory) -> list[str]:
    """Those in which some two segments differ, the major ones first."""
    ordered = [
        f for f in dict.fromkeys(MAJOR_FEATURES + inventory.features) if f in inventory.features
    ]
    return [f for f in ordered if len({row[inventory.column(f)] for row in inventory.values}) > 1]


def signs(inventory: Inventory, feature: str) -> tuple[str, ...]:
    """Each segment's value for a feature, or for all the features of place."""
    vocabulary = Vocabulary(inventory.features, inventory.values, inventory.natural_class, {})
    return vocabulary.signs([feature])


def natural_classes(inventory: Inventory, among: int) -> list[NaturalClass]:
    """The classes as they look among some segments, simplest first. None is all of them."""
    values = {
        sign + feature: inventory.having(sign, feature)
        for feature in contrastive_features(inventory)
        for sign in "+-"
    }
    vowels = inventory.having("+", "syllabic")
    simplest: dict[int, tuple[int, tuple[str, ...]]] = {among: (0, ())}
    for size in range(_MOST_FEATURES):
        shorter = [(segments, b) for segments, (_, b) in simplest.items() if len(b) == size]
        for (segments, bundle), (value, having) in product(shorter, values.items()):
            narrower = segments & having
            complexity = _complexity(narrower, (*bundle, value), vowels)
            if narrower not in simplest or complexity < simplest[narrower][0]:
                simplest[narrower] = complexity, (*bundle, value)
    classes = {
        segments: NaturalClass(segments, *_written(bundle, inventory), complexity)
        for segments, (complexity, bundle) in simplest.items()
        if segments and bundle and complexity <= _MOST_COMPLEX
    }
    for segment, symbol in enumerate(inventory.symbols):
        alone = 1 << segment
        if alone & among and (alone not in classes or classes[alone].complexity >= ONE_SEGMENT):
            classes[alone] = NaturalClass(alone, symbol, symbol, ONE_SEGMENT)
    return sorted(classes.values(), key=lambda found: found.complexity)


def _complexity(segments: int, bundle: tuple[str, ...], vowels: int) -> int:
    features = [value[1:] for value in bundle]
    complexity = sum(map(feature_complexity, features)) + len(_PRIVATIVE.intersection(bundle))
    if not segments & vowels:
        return complexity + sum(feature in _VOWEL_FEATURES for feature in features)
    if segments & ~vowels and not set(features) <= set(_SHARED_FEATURES):
        return complexity + _MIXED
    return complexity


def _written(bundle: tuple[str, ...], inventory: Inventory) -> tuple[str, str]:
    """As a scenario has it, and as a name has it."""
    values = sorted(bundle, key=lambda value: inventory.column(value[1:]))
    short = " ".join(value[0] + _ABBREVIATIONS.get(value[1:], value[1:]) for value in values)
    return " ".join(values), _LETTERS.get(bundle, f"[{short}]")

"""The constraint language, for systems over segments and over units of features alike."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Literal

from olsim.ot.bits import mask_of
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.systems.segments.constraints import (
    ANY,
    EDGE,
    Align,
    Ban,
    Constraint,
    Dep,
    Ident,
    Match,
    Max,
    Place,
    Transducer,
)
from olsim.ot.systems.segments.forms import ANYWHERE, CODA, NUCLEUS, ONSET, SyllablePlace
from olsim.ot.systems.segments.inventory import items
from olsim.ot.systems.segments.operations import ExactlyOne
from olsim.scenario.section import Section

WORD_EDGE = "#"
BUNDLE_KEYS = ("ban", "align", "max", "dep", "among", "tier", "on")
_SYLLABLE_PARTS = {"onset": ONSET, "nucleus": NUCLEUS, "coda": CODA}
_SYLLABLE_CONSTRAINTS = {
    "onset": SyllablePlace.BARE_NUCLEUS,
    "no-coda": SyllablePlace.FIRST_CODA,
    "no-complex": SyllablePlace.LATER_ONSET | SyllablePlace.LATER_CODA,
    "no-complex-onset": SyllablePlace.LATER_ONSET,
    "no-complex-coda": SyllablePlace.LATER_CODA,
}
_PLACE_FEATURES = ("labial", "coronal", "anterior", "distributed", "dorsal")
_FAITHFULNESS = ("ident", "max", "dep")
_TEMPLATES = {
    "ban": ("tier", "in", "at", "on"),
    "agree": ("among", "tier", "in", "at", "on"),
    "align": ("edge", "in", "on"),
    "syllable": (),
    "ident": ("in", "at", "on"),
    "max": ("in", "at"),
    "dep": ("at",),
}
"""Each with the keys that may go with it."""
_MODIFIERS = ("edge", "among", "tier", "in", "at", "on")

Position = Literal["initial", "final", "onset", "nucleus", "coda"]


@dataclass(frozen=True)
class Vocabulary:
    """What the names in a system's constraints refer to."""

    features: tuple[str, ...]
    values: Sequence[str]
    """For each segment, its sign for each feature."""
    natural_class: Callable[[str], int]
    categories: Mapping[str, frozenset[str]]
    syllables: bool = False

    def feature_names(self, names: Iterable[str]) -> tuple[str, ...]:
        """With "place" spelled out, unless that is itself a feature."""
        found: list[str] = []
        for name in names:
            place = [f for f in _PLACE_FEATURES if f in self.features and name == "place"]
            if name not in self.features and not place:
                raise OlsimError(unknown("feature", name, self.features))
            found += [name] if name in self.features else place
        return tuple(dict.fromkeys(found))

    def signs(self, names: Sequence[str]) -> tuple[str, ...]:
        """Each segment's values for some features."""
        if not names:
            raise OlsimError("name a feature")
        columns = list(map(self.features.index, self.feature_names(names)))
        return tuple("".join([values[c] for c in columns]) for values in self.values)

    def match(self, bundle: str) -> Match:
        """A bundle, which may also name parts of the syllable."""
        parts = [item for item in bundle.replace(",", " ").split() if item in _SYLLABLE_PARTS]
        if not parts:
            return Match(self.natural_class(bundle))
        rest = " ".join(item for item in items(bundle) if item not in parts)
        return Match(self.natural_class(rest), self.slots(_SYLLABLE_PARTS[p] for p in parts))

    def slots(self, parts: Iterable[SyllablePlace]) -> SyllablePlace:
        if not self.syllables:
            raise OlsimError("this needs syllables; add syllables = true to a gen over segments")
        return reduce(or_, parts)

    def sequence(self, bundles: str | Sequence[str]) -> tuple[Match | None, ...]:
        texts = [text.strip() for text in ([bundles] if isinstance(bundles, str) else bundles)]
        if not bundles or texts == [WORD_EDGE]:
            raise OlsimError("there is nothing to ban")
        if WORD_EDGE in texts[1:-1]:
            raise OlsimError(f"{WORD_EDGE} is an edge of the word, so it comes first or last")
        return tuple(EDGE if text == WORD_EDGE else self.match(text) for text in texts)


def read_con(entries: Mapping[str, Section]) -> Con:
    faithful = [
        name
        for name, entry in entries.items()
        if entry.get("faithfulness", bool, any(kind in entry for kind in _FAITHFULNESS))
    ]
    return Con.of(entries, faithful)


def read_conditions(gen: Section, vocabulary: Vocabulary) -> tuple[Transducer, ...]:
    with gen.at("one"):
        one = [ExactlyOne(vocabulary.match(bundle)) for bundle in gen.strings("one")]
    with gen.at("never"):
        banned = gen.get("never", list[str | list[str]], [])
        never = [Ban((vocabulary.sequence(sequence),)) for sequence in banned]
    return (*one, *never)


def read_constraint(entry: Section, vocabulary: Vocabulary) -> Constraint:
    entry.only(*_TEMPLATES, *_MODIFIERS, "faithfulness")
    kinds = [kind for kind in _TEMPLATES if kind in entry]
    if len(kinds) != 1:
        raise entry.error(f"give exactly one of: {', '.join(_TEMPLATES)}")
    (kind,) = kinds
    for key in _MODIFIERS:
        if key in entry and key not in _TEMPLATES[kind]:
            takes = ", ".join(f"'{modifier}'" for modifier in _TEMPLATES[kind]) or "nothing more"
            raise entry.error(f"'{kind}' has no '{key}'; it takes {takes}", key)
    where = _where(entry, vocabulary)
    with entry.at(kind):
        match kind:
            case "ban":
                sequence = vocabulary.sequence(entry.get(kind, str | list[str]))
                return _ban([sequence], entry, where, vocabulary)
            case "agree":
                return _ban(_disagreements(entry, vocabulary), entry, where, vocabulary)
            case "align":
                left = entry.get("edge", Literal["left", "right"]) == "left"
                target = where.within(vocabulary.match(entry.get(kind, str)))
                return Align(target, left, where.place)
            case "syllable":
                name = entry.get(kind, Literal[*_SYLLABLE_CONSTRAINTS])
                return Ban(((Match(slots=vocabulary.slots([_SYLLABLE_CONSTRAINTS[name]])),),))
            case "ident":
                return Ident(vocabulary.signs(entry.strings(kind)), where)
        return _max_or_dep(kind, entry, where, vocabulary)


def _where(entry: Section, vocabulary: Vocabulary) -> Match:
    """The segments that `in`, `at` and `on` leave a constraint to look at."""
    category = entry.get("in", str, None)
    if category is not None and category not in vocabulary.categories:
        raise entry.error(unknown("class of morphemes", category, vocabulary.categories), "in")
    categories = None if category is None else vocabulary.categories[category]
    with entry.at("on"):
        on = vocabulary.match(entry.get("on", str, ""))
    position = entry.get("at", Position, None)
    if position in _SYLLABLE_PARTS:
        with entry.at("at"):
            slots = on.slots & vocabulary.slots([_SYLLABLE_PARTS[position]])
        return Match(on.segments, slots, Place(categories))
    return Match(on.segments, on.slots, Place(categories, position))


def _max_or_dep(kind: str, entry: Section, where: Match, vocabulary: Vocabulary) -> Max | Dep:
    given = entry.get(kind, bool | str)
    if given is False:
        raise OlsimError("give true for every segment, or a bundle")
    target = where if given is True else where.within(vocabulary.match(given))
    if kind == "dep":
        if where.place.edge:
            raise entry.error("an inserted segment can be at 'onset', 'nucleus' or 'coda'", "at")
        return Dep(target)
    if target.slots != ANYWHERE:
        raise OlsimError("a deleted segment has no place in a syllable")
    return Max(target.segments, target.place)


def _disagreements(entry: Section, vocabulary: Vocabulary) -> list[tuple[Match | None, ...]]:
    """A sequence for each value: a segment that has it, and then one that does not."""
    signs = vocabulary.signs(entry.strings("agree"))
    with entry.at("among"):
        among = [vocabulary.match(bundle) for bundle in entry.strings("among")] or [ANY]
        if len(among) > 2:
            raise OlsimError("give one bundle for both segments, or one for each")
    groups = [mask_of(i for i, own in enumerate(signs) if own == v) for v in sorted(set(signs))]
    return [(Match(group).within(among[0]), Match(~group).within(among[-1])) for group in groups]


def _ban(
    sequences: Iterable[tuple[Match | None, ...]],
    entry: Section,
    where: Match,
    vocabulary: Vocabulary,
) -> Ban:
    with entry.at("tier"):
        tier = vocabulary.match(entry.get("tier", str, ""))
    placed = tuple(_placed(sequence, where) for sequence in sequences)
    return Ban(placed, tier, within_morpheme=where.place.categories is not None)


def _placed(sequence: tuple[Match | None, ...], where: Match) -> tuple[Match | None, ...]:
    """With every element limited to `where`, and only the outermost to its edge."""
    categories, edge = where.place
    inside = where._replace(place=Place(categories))
    elements = [element and inside.within(element) for element in sequence]
    if edge is None:
        return tuple(elements)
    outermost = 0 if edge == "initial" else -1
    element = elements[outermost]
    if element is None:
        raise OlsimError(f"give either {WORD_EDGE} or at = '{edge}', not both")
    if categories is not None:
        elements[outermost] = where.within(element)
        return tuple(elements)
    return (EDGE, *elements) if edge == "initial" else (*elements, EDGE)

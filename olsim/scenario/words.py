"""The words that a scenario lists: bare forms, or each word's morphemes and its output."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING
from unicodedata import normalize

from msgspec import Struct

from olsim.learners.options import Amount
from olsim.ot.data import Morpheme, Word
from olsim.ot.errors import OlsimError
from olsim.scenario.section import Section

if TYPE_CHECKING:
    from olsim.ot.systems.features import Shape, Units
    from olsim.ot.systems.system import System

WORD_KEYS = ("overt", "inputs", "test", "paradigm", "languages")
"""The keys of a scenario whose words a system over segments depends on."""

_SYNONYMS = {"stem": "root", "root": "stem"}


class Listed(Struct, array_like=True, forbid_unknown_fields=True):
    """A word as it is given."""

    morphemes: str | list[str]
    """Their names, as a list or joined by hyphens."""
    output: str
    headings: list[str] = []
    """The column that each morpheme was in."""

    @property
    def names(self) -> list[str]:
        given = self.morphemes
        parts = re.split(r"[-+]", given) if isinstance(given, str) else given
        return [normalize("NFC", part.strip()) for part in parts]


def overt_forms(top: Section) -> dict[str, float]:
    """The forms that are heard with no input, and their counts."""
    given = top.get("overt", str | list[str] | dict[str, Amount], [])
    forms = given if isinstance(given, dict) else dict.fromkeys(top.strings("overt"), 1.0)
    if not all(map(str.strip, forms)):
        raise top.error("one of the forms is empty", "overt")
    return forms


def listed_words(top: Section) -> list[Listed]:
    given = top.get("words", dict[str, str | list[str]] | list[Listed], [])
    if isinstance(given, list):
        return given
    outputs = top.section("words")
    return [Listed(name, output) for name in given for output in outputs.strings(name)]


def lookalikes(rows: Iterable[Listed]) -> list[str]:
    """A note for morphemes whose names differ only in their capitals."""
    spellings: dict[str, dict[str, None]] = {}
    for name in chain.from_iterable(row.names for row in rows):
        spellings.setdefault(name.casefold(), {})[name] = None
    return [
        f"The morphemes {' and '.join(names)} differ only in capitals, and were kept apart."
        for names in spellings.values()
        if len(names) > 1
    ]


def read_words(rows: Iterable[Listed], system: System) -> list[Word]:
    """A morpheme's length follows from the words that it is in, as may its class."""
    outputs: dict[str, str] = {}
    analyses: dict[str, list[Word]] = {}
    for row in rows:
        name = "-".join(row.names)
        try:
            found = _analyses(row, system)
        except OlsimError as error:
            raise OlsimError(f"word '{name}': {error}") from None
        if [w.output for w in analyses.setdefault(name, found)] != [w.output for w in found]:
            raise OlsimError(f"word '{name}' has two outputs, {outputs[name]} and {row.output}")
        outputs[name] = row.output
    _narrow(analyses)
    for name, found in analyses.items():
        if len(found) > 1:
            raise OlsimError(
                f"word '{name}': {outputs[name]} can be read in {len(found)} ways; put a hyphen "
                "between its morphemes, or add a word that tells their classes"
            )
    return [found[0] for found in analyses.values()]


def _analyses(row: Listed, system: System) -> list[Word]:
    output = row.output.strip()
    shapes = [shape for shape in system.shapes if len(shape) == len(row.names)]
    if not shapes or not all(row.names):
        raise OlsimError(
            f"no word of the system has {len(row.names)} morphemes; join them with '-'"
        )
    names = _in_order(row, shapes, {category for shape in system.shapes for category, _ in shape})
    shapes = list(names)
    readings = [(shape, units) for shape in shapes for units in _read(shape, output, system)]
    if not readings:
        lengths = sorted({sum(length for _, length in shape) for shape in shapes})
        symbols = " ".join(system.spelling.symbols.values()) or "values such as [+-]"
        raise OlsimError(
            f"cannot read {output} as {' or '.join(map(str, lengths))} units ({symbols}); "
            "every allomorph must have the length of its morpheme"
        )
    readings = [(shape, units) for shape, units in readings if system.mapping(shape, units, units)]
    if not readings:
        raise OlsimError(f"{output} does not meet Gen's conditions")
    return [Word.of(_morphemes(names[shape], shape), units, output) for shape, units in readings]


def _morphemes(names: list[str], shape: Shape) -> tuple[Morpheme, ...]:
    return tuple(Morpheme(name, *slot) for name, slot in zip(names, shape, strict=True))


def _in_order(row: Listed, shapes: list[Shape], categories: set[str]) -> dict[Shape, list[str]]:
    """The names for each shape that the word can have. Headings that name classes decide."""
    classes = [_class_headed(heading, categories) for heading in row.headings]
    if len(classes) != len(row.names) or not any(classes):
        return dict.fromkeys(shapes, row.names)
    orders = {}
    for shape in shapes:
        waiting = list(zip(classes, row.names, strict=True))
        ordered = []
        for category, _ in shape:
            fitting = [x for x in waiting if x[0] == category] or [x for x in waiting if not x[0]]
            if fitting:
                waiting.remove(fitting[0])
                ordered.append(fitting[0][1])
        if not waiting:
            orders[shape] = ordered
    if not orders:
        raise OlsimError(f"no word of the system is made of {' and '.join(row.headings)}")
    return orders


def _class_headed(heading: str, categories: set[str]) -> str | None:
    """As Roots, stem and "Suffix 2" name the classes root and suffix."""
    known = {category.casefold(): category for category in categories}
    text = heading.casefold()
    bare = text.rstrip("0123456789 ")
    singular = re.sub(r"(?<=x)es$|s$", "", bare)
    for guess in (text, bare, singular, _SYNONYMS.get(singular)):
        if guess in known:
            return known[guess]
    return None


@lru_cache(maxsize=4096)  # many words share an output
def _read(shape: Shape, output: str, system: System) -> list[Units]:
    return system.spelling.read_word(shape, output)


def _by_name(analysis: Word) -> list[Morpheme]:
    """In an order that all the analyses of a word share."""
    return sorted(analysis.morphemes, key=lambda morpheme: morpheme.name)


def _narrow(analyses: dict[str, list[Word]]) -> None:
    """Drop each analysis that gives a morpheme a class or length that another word rules out."""
    possible: dict[str, tuple[set[Morpheme], str]] = {}
    settled = False
    while not settled:
        settled = True
        for name, found in analyses.items():
            for i, part in enumerate(sorted(m.name for m in found[0].morphemes)):
                here = {_by_name(analysis)[i] for analysis in found}
                known, witness = possible.setdefault(part, (here, name))
                if not here & known:
                    mine = min(here)
                    theirs = min(known)
                    raise OlsimError(
                        f"word '{name}': {part} is a {mine.category} of length {mine.length} here, "
                        f"but a {theirs.category} of length {theirs.length} in '{witness}'"
                    )
                if here != known:
                    possible[part] = here & known, witness if known <= here else name
                    found[:] = [analysis for analysis in found if _by_name(analysis)[i] in known]
                    settled = False

"""The [system] table of a scenario."""

from collections.abc import Callable
from typing import Any, Literal

from olsim.ot.con import Con
from olsim.ot.errors import OlsimError, TooLargeError, unknown
from olsim.ot.systems.features import Features, Units
from olsim.ot.systems.spelling import Category, Spelling
from olsim.ot.systems.system import MAX_FEATURES_IN_A_WORD, Gen, System
from olsim.ot.systems.templates import (
    Agree,
    Align,
    Ban,
    Ident,
    Position,
    Scored,
    Shape,
    Tabulated,
    Template,
    key,
)
from olsim.scenario.section import Count, Section

_KINDS = ("ban", "agree", "align", "ident", "function", "marks")

Unit = dict[str, bool | str]
"""As a user's function sees it: each feature's value, and the morpheme's "category"."""


def read_system(section: Section) -> tuple[Con, System]:
    section.only("features", "morphemes", "words", "gen", "symbols", "separator", "constraints")
    features = Features(tuple(section.get("features", list[str])))
    if not features.names or len(set(features.names)) < len(features):
        raise section.error("list one or more features, each once", "features")
    if len(features) > MAX_FEATURES_IN_A_WORD:
        raise TooLargeError(f"{len(features)} features; the limit is {MAX_FEATURES_IN_A_WORD}")
    spelling = _spelling(section, features)
    words = section.get("words", list[list[str]], [list(spelling.categories)])
    for category in (category for word in words for category in word):
        if category not in spelling.categories:
            raise section.error(
                unknown("class of morphemes", category, spelling.categories), "words"
            )
    if not words or not all(words):
        raise section.error("give each kind of word as a list of classes of morphemes", "words")

    declared = section.section("constraints")
    entries = {name: declared.section(name) for name in declared.table}
    faithful = [n for n, e in entries.items() if e.get("faithfulness", bool, "ident" in e)]
    templates = [_template(entry, spelling) for entry in entries.values()]
    with section.at():
        con = Con.of(entries, faithful)
        system = System(spelling, words, _gen(section.section("gen"), features), templates)
        if not system.inputs:
            raise OlsimError("no output meets Gen's conditions")
    return con, system


def tabulate(table: dict[str, Any], system: System) -> dict[str, Any]:
    """The same table with each function replaced by its violations, so that it can be stored."""
    constraints = dict(table["constraints"])
    for c, (name, entry) in enumerate(constraints.items()):
        if "function" in entry:
            marks = {key(*i): system.tableau(*i).violations[:, c].tolist() for i in system.inputs}
            constraints[name] = {"marks": marks, "faithfulness": entry.get("faithfulness", False)}
    return table | {"constraints": constraints}


def _spelling(section: Section, features: Features) -> Spelling:
    classes, symbols = section.section("morphemes"), section.section("symbols")
    if not classes.table:
        raise section.error("'morphemes' is missing; give each class and its length, as root = 1")
    spelled: dict[int, str] = {}
    for symbol in symbols.table:
        with symbols.at(symbol):
            unit = features.unit(symbols.get(symbol, str))
            if unit in spelled:
                raise OlsimError(f"'{spelled[unit]}' already has these feature values")
            spelled[unit] = symbol
    categories = {name: _category(classes, name) for name in classes.table}
    return Spelling(features, categories, spelled, section.get("separator", str, ""))


def _category(classes: Section, name: str) -> Category:
    def lengths(section: Section, key: str) -> tuple[int, ...]:
        given = section.get(key, Count | list[Count], 1)
        return tuple(dict.fromkeys(given)) if isinstance(given, list) else (given,)

    if not isinstance(classes.table[name], dict):
        return Category(lengths(classes, name))
    entry = classes.section(name).only("length", "letters", "before", "after")
    around = entry.get("before", str, ""), entry.get("after", str, "")
    return Category(lengths(entry, "length"), entry.get("letters", str, "") or "C", *around)


def _gen(section: Section, features: Features) -> Gen:
    section.only("one", "never", "keep")
    with section.at("one"):
        one = tuple(map(features.bundle, section.strings("one")))
    with section.at("never"):
        banned = section.get("never", list[str | list[str]], [])
        never = tuple(_ban(sequence, features, Position()) for sequence in banned)
    with section.at("keep"):
        keep = sum(set(map(features.bit, section.strings("keep"))))
    return Gen(one, never, keep)


def _ban(sequence: str | list[str], features: Features, position: Position) -> Ban:
    if not sequence:
        raise OlsimError("there is nothing to ban")
    bundles = [sequence] if isinstance(sequence, str) else sequence
    return Ban(tuple(map(features.bundle, bundles)), position)


def _template(entry: Section, spelling: Spelling) -> Template:
    entry.only(*_KINDS, "edge", "in", "at", "on", "faithfulness")
    kinds, features = [kind for kind in _KINDS if kind in entry], spelling.features
    if len(kinds) != 1:
        raise entry.error("give exactly one of: ban, agree, align, ident")
    (kind,) = kinds
    category = entry.get("in", str, None)
    if category is not None and category not in spelling.categories:
        raise entry.error(unknown("class of morphemes", category, spelling.categories), "in")
    if (misplaced := "at" if kind == "align" else "edge") in entry:
        raise entry.error("'align' takes an 'edge'; the other templates take 'at'", misplaced)
    with entry.at("on"):
        on = features.bundle(entry.get("on", str, ""))
    position = Position(category, entry.get("at", Literal["initial", "final"], None), on)
    with entry.at(kind):
        match kind:
            case "ban":
                return _ban(entry.get(kind, str | list[str]), features, position)
            case "agree":
                return Agree(features.bit(entry.get(kind, str)), position)
            case "ident":
                return Ident(features.bit(entry.get(kind, str)), position)
            case "align":
                left = entry.get("edge", Literal["left", "right"]) == "left"
                return Align(features.bundle(entry.get(kind, str)), left, position)
            case "marks":
                return Tabulated(entry.get(kind, dict[str, list[int]]))
        if not callable(function := entry.table[kind]):
            raise OlsimError("this must be a Python function of an input and an output")
        return _scored(function, features)


def _scored(function: Callable[[list[Unit], list[Unit]], int], features: Features) -> Scored:
    def plain(shape: Shape, units: Units) -> list[Unit]:
        categories = [category for category, length in shape for _ in range(length)]
        return [
            {"category": category, **{f: bool(unit & features.bit(f)) for f in features.names}}
            for category, unit in zip(categories, units, strict=True)
        ]

    def score(shape: Shape, input: Units, output: Units) -> int:
        marks = function(plain(shape, input), plain(shape, output))
        if not isinstance(marks, int) or marks < 0:
            raise OlsimError(f"a constraint's function returned {marks!r}, not a count of marks")
        return marks

    return Scored(score)

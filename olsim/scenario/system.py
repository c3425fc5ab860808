"""A [system] of features: morphemes are strings of units, and Gen changes their values."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta

from olsim.ot.con import Con
from olsim.ot.errors import OlsimError, TooLargeError, unknown
from olsim.ot.gen import Candidates
from olsim.ot.systems.features import MAX_FEATURES, Features, Shape, Units
from olsim.ot.systems.functions import Function, Scored, Tabulated, key
from olsim.ot.systems.segments.constraints import Constraint, Dep, Max
from olsim.ot.systems.segments.search import MAX_INPUT_LENGTH
from olsim.ot.systems.spelling import Category, Spelling
from olsim.ot.systems.system import System
from olsim.scenario.constraints import Vocabulary, read_con, read_conditions, read_constraint
from olsim.scenario.section import Count, Section

Unit = dict[str, bool | str]
"""As a user's function sees it: each feature's value, and the morpheme's "category"."""

_KEYS = ("features", "morphemes", "words", "gen", "symbols", "separator", "candidates")
_NEEDS_SEGMENTS = 'this needs a system over segments; add segments = "ipa", or name a chart'


def read_system(top: Section) -> tuple[Con, System]:
    section = top.section("system").only(*_KEYS, "constraints", "segments")
    features = _features(section)
    spelling = _spelling(section, features)
    words = _words(section, spelling)
    vocabulary = Vocabulary(
        features.names,
        [features.values(unit) for unit in range(1 << len(features))],
        features.natural_class,
        {name: frozenset([name]) for name in spelling.categories},
    )
    declared = section.section("constraints")
    entries = {name: declared.section(name) for name in declared.table}
    constraints = [_constraint(entry, vocabulary, features) for entry in entries.values()]
    gen = section.section("gen")
    for operation in ("change", "delete", "insert", "syllables"):
        if operation in gen:
            raise gen.error(_NEEDS_SEGMENTS, operation)
    with gen.only("one", "never", "keep").at("keep"):
        keep = sum(set(map(features.bit, gen.strings("keep"))))
    with section.at():
        con = read_con(entries)
        system = System(
            spelling,
            words,
            constraints,
            keep=keep,
            conditions=read_conditions(gen, vocabulary),
            candidates=section.get("candidates", Candidates, None),
        )
        if system.listable and not any(system.rich_base()):
            raise OlsimError("no output meets Gen's conditions")
    if "inputs" in top:
        with top.at("inputs"):
            system.stand_in = list(dict.fromkeys(map(system.read_input, top.strings("inputs"))))
    return con, system


def tabulate(table: dict[str, Any], system: System) -> dict[str, Any]:
    """The same table with each function replaced by its violations, so that it can be stored."""
    constraints = dict(table["constraints"])
    for c, (name, entry) in enumerate(constraints.items()):
        if "function" in entry:
            marks = {
                key(*input): system.tableau(*input).violations[:, c].tolist()
                for input in system.rich_base()
            }
            constraints[name] = {"marks": marks, "faithfulness": entry.get("faithfulness", False)}
    return table | {"constraints": constraints}


def _features(section: Section) -> Features:
    features = Features(tuple(section.get("features", list[str])))
    if not features.names or len(set(features.names)) < len(features):
        raise section.error("list one or more features, each once", "features")
    if len(features) > MAX_FEATURES:
        raise TooLargeError(
            f"{len(features)} features; the limit is {MAX_FEATURES}, "
            "past which the segments that exist must be given as system.segments"
        )
    return features


def _words(section: Section, spelling: Spelling) -> list[list[str]]:
    words: list[list[str]] = section.get("words", list[list[str]], [list(spelling.categories)])
    for category in (category for word in words for category in word):
        if category not in spelling.categories:
            problem = unknown("class of morphemes", category, spelling.categories)
            raise section.error(problem, "words")
    if not words or not all(words):
        raise section.error("give each kind of word as a list of classes of morphemes", "words")
    longest = max(sum(max(spelling.categories[c].lengths) for c in word) for word in words)
    if longest > MAX_INPUT_LENGTH:
        raise TooLargeError(f"a word of {longest:,} units; the limit is {MAX_INPUT_LENGTH}")
    return words


def _spelling(section: Section, features: Features) -> Spelling:
    classes = section.section("morphemes")
    symbols = section.section("symbols")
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
        given = section.get(key, Count | Annotated[list[Count], Meta(min_length=1)], 1)
        return tuple(dict.fromkeys(given)) if isinstance(given, list) else (given,)

    if not isinstance(classes.table[name], dict):
        return Category(lengths(classes, name))
    entry = classes.section(name).only("length", "letters", "before", "after")
    return Category(
        lengths(entry, "length"),
        letters=entry.get("letters", str, "") or "C",
        before=entry.get("before", str, ""),
        after=entry.get("after", str, ""),
    )


def _constraint(
    entry: Section, vocabulary: Vocabulary, features: Features
) -> Constraint | Function:
    if "marks" in entry:
        return Tabulated(entry.only("marks", "faithfulness").get("marks", dict[str, list[int]]))
    if "function" in entry:
        function = entry.only("function", "faithfulness").table["function"]
        if not callable(function):
            raise entry.error(
                "this must be a Python function of an input and an output", "function"
            )
        return _scored(function, features)
    constraint = read_constraint(entry, vocabulary)
    if isinstance(constraint, Max | Dep):
        raise entry.error(_NEEDS_SEGMENTS)
    return constraint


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

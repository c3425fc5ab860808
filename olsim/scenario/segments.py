"""A [system] over segments: its inventory, its Gen, and what stands for its rich base."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Annotated, Any

import msgspec

from olsim import formats
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError
from olsim.ot.gen import Candidates
from olsim.ot.paradigm_table import BOUNDARY
from olsim.ot.systems.segments.base import Base, all_strings, count_strings, default_length
from olsim.ot.systems.segments.constraints import Align
from olsim.ot.systems.segments.forms import AFFIX, PREFIX, ROOT, SUFFIX
from olsim.ot.systems.segments.inventory import SIGNS, Inventory, amended, items
from olsim.ot.systems.segments.ipa import FEATURES, extended, ipa_inventory, is_segment
from olsim.ot.systems.segments.operations import Operations, Syllables
from olsim.ot.systems.segments.search import MAX_INPUT_LENGTH
from olsim.ot.systems.segments.system import ROOT_SIGN, SegmentSystem
from olsim.scenario.constraints import (
    BUNDLE_KEYS,
    Vocabulary,
    read_con,
    read_conditions,
    read_constraint,
)
from olsim.scenario.held_out import listed_tests
from olsim.scenario.section import Count, Section
from olsim.scenario.word_files import IPA
from olsim.scenario.words import overt_forms

_KEYS = ("segments", "features", "symbols", "gen", "candidates", "max_length", "constraints")
_CATEGORIES = {
    ROOT: frozenset([ROOT]),
    AFFIX: frozenset([PREFIX, SUFFIX]),
    PREFIX: frozenset([PREFIX]),
    SUFFIX: frozenset([SUFFIX]),
}
_SYLLABLE = re.compile(r"(?P<onset>(?:\(C\))*|C\*)V(?P<coda>(?:\(C\))*|C\*)")
_Length = Annotated[int, msgspec.Meta(ge=1, le=MAX_INPUT_LENGTH)]


def read_segments(top: Section) -> tuple[Con, SegmentSystem]:
    """A scenario's system, with its base."""
    section = top.section("system").only(*_KEYS)
    inventory = read_inventory(section, _words(top))
    if inventory.features == FEATURES and "test" in top:
        # A stored scenario has its IPA as a chart, to which new tests may still add segments.
        with top.at("test"):
            inventory = extended(inventory, _tested_forms(top))
    con, system = read_segment_system(section, inventory=inventory)
    system.stand_in = _base(top, system)
    return con, system


def read_segment_system(
    section: Section, words: Iterable[str] = (), inventory: Inventory | None = None
) -> tuple[Con, SegmentSystem]:
    """The words give the inventory if `segments` is "ipa". One that is at hand may be passed."""
    section.only(*_KEYS)
    if inventory is None:
        inventory = read_inventory(section, words)
    gen = section.section("gen")
    vocabulary = Vocabulary(
        inventory.features,
        inventory.values,
        inventory.natural_class,
        _CATEGORIES,
        syllables=bool(gen.table.get("syllables")),
    )
    operations = _operations(gen, inventory, vocabulary)
    declared = section.section("constraints")
    entries = {name: declared.section(name) for name in declared.table}
    constraints = [read_constraint(entry, vocabulary) for entry in entries.values()]
    candidates = section.get("candidates", Candidates, "contenders")
    if not operations.finite:
        limit = "while Gen inserts without limit; set gen.most_inserted"
        if candidates == "all":
            raise section.error(f"they cannot all be listed {limit}", "candidates")
        for entry, constraint in zip(entries.values(), constraints, strict=True):
            if isinstance(constraint, Align):
                raise entry.error(f"distances cannot be counted {limit}")
    with section.at():
        con = read_con(entries)
        system = SegmentSystem(con, inventory, operations, constraints, candidates)
        system.check_insertion()
    return con, system


def read_inventory(section: Section, words: Iterable[str]) -> Inventory:
    definitions = section.get("symbols", dict[str, str], {})
    if section.table["segments"] == IPA:
        if "features" in section:
            raise section.error("IPA comes with its own features", "features")
        with section.at("segments"):
            return ipa_inventory(chain(words, _named_segments(section)), definitions)
    rows = section.get("segments", dict[str, str])
    mentioned = [item[1:] for row in rows.values() for item in items(row) if item.strip(SIGNS)]
    features = section.get("features", list[str], list(dict.fromkeys(mentioned)))
    if not rows or not features or len(set(features)) < len(features):
        raise section.error("give one or more segments, and features each once", "segments")
    chart = {}
    for symbol, row in rows.items():
        with section.section("segments").at(symbol):
            chart[symbol] = _row(row, features, "-" * len(features))
    with section.at("segments"):
        charted = Inventory(features, chart)
    aliases = {}
    for symbol, definition in definitions.items():
        with section.section("symbols").at(symbol):
            parts = items(definition)
            if parts and parts[0][0] in SIGNS:
                chart[symbol] = _row(definition, features, "-" * len(features))
            elif len(parts) > 1:
                chart[symbol] = amended(
                    charted.values[charted.segment(parts[0])], features, parts[1:]
                )
            else:
                aliases[symbol] = "".join(parts)
    with section.at("symbols"):
        return Inventory(features, chart, aliases) if definitions else charted


def notes_on(system: SegmentSystem) -> Iterator[str]:
    for group in system.inventory.alike():
        symbols = " and ".join(group)
        yield f"{symbols} have the same features, so only their symbols tell them apart."
    if system.stand_in.forms:
        yield f"Restrictiveness is measured on {system.stand_in.forms}."


def charted(table: Mapping[str, Any], system: SegmentSystem) -> dict[str, Any]:
    """The same table with its inventory written out, so that it can be stored."""
    inventory = system.inventory
    return dict(table) | {
        "features": list(inventory.features),
        "segments": dict(zip(inventory.symbols, inventory.values, strict=True)),
        "symbols": inventory.aliases,
    }


def _row(text: str, features: Sequence[str], default: str) -> str:
    if not text or text.strip(SIGNS):
        return amended(default, features, items(text))
    if len(text) != len(features):
        raise OlsimError(f"{len(text)} signs for {len(features)} features")
    return text


def _named_segments(section: Section) -> Iterator[str]:
    """Those that Gen inserts or a constraint lists, which no word need have."""
    yield from section.section("gen").strings("insert")
    declared = section.section("constraints")
    for name in declared.table:
        for key, value in declared.section(name).table.items():
            bundles = value if isinstance(value, list) else [value]
            if key in BUNDLE_KEYS and all(isinstance(bundle, str) for bundle in bundles):
                yield from filter(is_segment, items(" ".join(bundles)))


def _words(top: Section) -> Iterator[str]:
    """Every word of a scenario, the heard ones first."""
    if "paradigm" in top:
        with top.at("paradigm"):
            yield from formats.read_paradigm(top.table["paradigm"]).words()
    texts = [*overt_forms(top), *top.strings("inputs")]
    for mapping in top.get("languages", dict[str, dict[str, str]], {}).values():
        texts += [*mapping, *mapping.values()]
    if "paradigm" not in top:
        texts += _tested_forms(top)
    for text in texts:
        yield text.replace(ROOT_SIGN, "")


def _tested_forms(top: Section) -> list[str]:
    """The tests' inputs and outputs, but for words that are named by their morphemes."""
    names: set[str] = set()
    if "paradigm" in top:
        paradigm = formats.read_paradigm(top.table["paradigm"])
        names.update(stem.name for stem in paradigm.stems)
        names.update(*(heading.split(BOUNDARY) for heading in paradigm.headings))
    tests = [test for test in listed_tests(top) if names.isdisjoint(test.input.split(BOUNDARY))]
    texts = [text for test in tests for text in (test.input, test.output) if text]
    return [text.replace(ROOT_SIGN, "") for text in texts]


def _operations(gen: Section, inventory: Inventory, vocabulary: Vocabulary) -> Operations:
    gen.only("change", "delete", "insert", "most_inserted", "syllables", "nucleus", "one", "never")
    with gen.at("change"):
        change = vocabulary.feature_names(gen.strings("change"))
    with gen.at("insert"):
        insert = tuple(dict.fromkeys(map(inventory.segment, gen.strings("insert"))))
    if "most_inserted" in gen and not insert:
        raise gen.error("there is nothing to insert", "most_inserted")
    return Operations(
        change,
        gen.get("delete", bool, False),
        insert,
        _syllables(gen, inventory),
        gen.get("most_inserted", Count, None),
        read_conditions(gen, vocabulary),
    )


def _syllables(gen: Section, inventory: Inventory) -> Syllables | None:
    given = gen.get("syllables", bool | str, False)
    if not given:
        if "nucleus" in gen:
            raise gen.error("this needs syllables = true", "nucleus")
        return None
    if "nucleus" not in gen and "syllabic" not in inventory.features:
        raise gen.error('with no feature named syllabic, say what a nucleus is: nucleus = "+vowel"')
    with gen.at("nucleus"):
        nuclei = inventory.natural_class(gen.get("nucleus", str, "+syllabic"))
    shape = _SYLLABLE.fullmatch("C*VC*" if given is True else given.replace(" ", ""))
    if shape is None:
        raise gen.error("give true, or a shape such as (C)V(C), (C)(C)V or C*V(C)", "syllables")
    onset, coda = (None if margin == "C*" else margin.count("C") for margin in shape.groups())
    return Syllables(nuclei, onset, coda)


def _base(top: Section, system: SegmentSystem) -> Base:
    """The scenario's inputs, or all strings up to a length, or by default its test forms."""
    section = top.section("system")
    if "inputs" in top:
        if "max_length" in section:
            raise section.error("give either this or 'inputs', not both", "max_length")
        with top.at("inputs"):
            inputs = tuple(dict.fromkeys(map(system.read_input, top.strings("inputs"))))
        return Base(inputs)
    if "overt" in top and "max_length" not in section and (tests := listed_tests(top)):
        with top.at("test"):
            forms = tuple(dict.fromkeys(system.read_input(test.input) for test in tests))
        return Base(forms, f"the {len(forms):,} test forms")
    if "overt" not in top and "max_length" not in section:
        return Base()
    length = section.get("max_length", _Length, default_length(system.inventory))
    with section.at("max_length"):
        strings = tuple(all_strings(system.inventory, length))
    count = count_strings(system.inventory, length)
    described = f"all {count:,} strings of up to {length} segments (system.max_length)"
    return Base(strings, described, by_default="max_length" not in section)

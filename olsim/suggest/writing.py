"""A suggestion as the text of a scenario, with comments that say what it rests on."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import wrap
from typing import Any

from olsim.ot.dataset import Dataset
from olsim.suggest.findings import Account, SuggestedConstraint

_WIDTH = 98
_CONTROLS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")


def paradigm_scenario(
    title: str, origin: str, keys: Mapping[str, Any], system: Mapping[str, Any], found: Account
) -> str:
    """`keys` say where the words are, and `system` is all of that table but the constraints."""
    cuts = [f"{name}: {forms}" for name, forms in found.affixes.items()]
    lines = [
        *_preamble(origin),
        *_settings({"title": title, "learners": ["cpr-search"]}),
        "",
        *_listing("The affixes, as the words are cut:", cuts),
        *_settings(keys),
    ]
    if found.left_over:
        lines += ["", *_comment(f"{found.coverage} They are gaps in that table:")]
        lines += _comment(", ".join(found.left_over), indent="  ")
    lines += ["", *_listing("The alternations:", found.alternations or ["none"])]
    if found.unheard:
        unheard = ", ".join(found.unheard)
        lines += _comment(f"No word has {unheard}, which symbols adds for the sake of a gap.")
    return _text([*lines, *_system(system, found.constraints)])


def word_list_scenario(
    title: str, origin: str, keys: Mapping[str, Any], system: Mapping[str, Any], found: Account
) -> str:
    lines = [
        *_preamble(origin),
        *_settings({"title": title, "learners": ["bcd", "lfcd"], **keys}),
        *_comment('test = ["form → form", "*form"]  # forms to try, the starred ones ill-formed'),
        "",
        *_comment(
            "No word violates these markedness constraints. A list shows no alternations, so it "
            "cannot tell how a violation is repaired: deletion stands in for that."
        ),
    ]
    return _text([*lines, *_system(system, found.constraints)])


def tableaux_scenario(title: str, origin: str, keys: Mapping[str, Any], dataset: Dataset) -> str:
    con = dataset.con
    lines = [*_comment(f"Suggested from {origin}: a start, for you to edit."), ""]
    lines += _settings({"title": title, **keys})
    lines += ["", *_comment("As their names suggest. The other constraints are markedness.")]
    lines += _settings({"faithfulness": con.named(con.faithfulness)})
    reason, learners = _learners_for(dataset)
    lines += ["", *_comment(f"{reason} olsim list names all the learners.")]
    lines += _settings({"learners": learners})
    if not dataset.ercs and not any(dataset.observed):
        lines += ["", *_comment("No winner is marked, so this ranking picks them. Reorder it.")]
        lines += _settings({"target": " >> ".join(con.names)})
    return _text(lines)


def _learners_for(dataset: Dataset) -> tuple[str, list[str]]:
    if dataset.strategy != "OptimalityTheory":
        return "The file's grammar is weighted, and gla obeys its strategy.", ["gla"]
    if dataset.varying():
        return "Some inputs have several outputs, which needs a gradual learner.", ["gla", "maxent"]
    if any(len(datum.readings) > 1 for datum in dataset.data()):
        return "Some forms have hidden structure, which these learners parse.", ["idl", "gla"]
    return "bcd keeps markedness high, and cd is the simplest to compare it with.", ["bcd", "cd"]


def _preamble(origin: str) -> list[str]:
    text = (
        f"Suggested from {origin}. These are suggestions, not findings: they fit the words, and "
        "so may others. Edit them freely."
    )
    return [*_comment(text), ""]


def _system(system: Mapping[str, Any], constraints: Sequence[SuggestedConstraint]) -> Iterator[str]:
    yield ""
    yield "[system]"
    yield from _settings(system)
    yield ""
    yield "[system.constraints]"
    for constraint in constraints:
        yield from _comment(constraint.reason)
        yield f"{_value(constraint.name)} = {_value(constraint.definition)}"


def _listing(heading: str, items: Iterable[str]) -> Iterator[str]:
    yield from _comment(heading)
    for item in items:
        yield from _comment(item, indent="  ")


def _comment(text: str, indent: str = "") -> list[str]:
    lines = wrap(_CONTROLS.sub(" ", text), _WIDTH - len(indent), break_on_hyphens=False)
    return [f"# {indent}{line}" for line in lines]


def _settings(table: Mapping[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items()]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_]+", key) else _value(key)


def _value(value: Any) -> str:
    """On one line, which tomli-w cannot be asked for. TOML's strings and numbers are JSON's."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_settings(value)) + " }" if value else "{}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _text(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"

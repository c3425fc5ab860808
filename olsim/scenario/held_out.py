"""A scenario's `test`: inputs or forms that are scored and never heard."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from olsim.ot.bits import each, lowest
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError
from olsim.ot.tableau import Tableau
from olsim.ot.universe import Universe
from olsim.scenario.section import Section

_ARROW = re.compile(r"\s*(?:→|(?<!\\)->)\s*")
_ILL_FORMED = "*"


class ListedTest(NamedTuple):
    input: str
    output: str | None
    """What it should give, if that is said."""
    starred: bool = False


class Item(NamedTuple):
    """One thing to test."""

    input: str
    """An input or a form or, for a word, its morphemes' names."""
    tableau: Tableau | None
    """None for a word, whose input is the learner's own affair."""
    answers: dict[Datum, float]
    """What the test, the data or the target say that it gives, and how often."""
    starred: Datum | None = None
    """For a form that the grammar should keep out, its mapping onto itself."""


def listed_tests(top: Section) -> list[ListedTest]:
    """From texts such as "bad" and "bad → bat", or from a table of inputs and outputs."""
    given = top.get("test", list[str] | dict[str, str], [])
    if isinstance(given, dict):
        pairs = [[input, output] for input, output in given.items()]
    else:
        pairs = [[*_ARROW.split(text.strip(), maxsplit=1), ""] for text in given]
    tests = [ListedTest(pair[0], pair[1] or None) for pair in pairs]
    if "overt" in top:  # where a linguist would star the forms that should be kept out
        tests = [
            ListedTest(input.removeprefix(_ILL_FORMED), output, input.startswith(_ILL_FORMED))
            for input, output, _ in tests
        ]
    return list(dict.fromkeys(tests))


def read_items(
    top: Section, universe: Universe, said: Iterable[tuple[Datum, float]]
) -> tuple[Item, ...]:
    """`said` is what the speakers would say if there were no test, with its frequencies."""
    if "test" not in top:
        return ()
    known: dict[str | None, dict[Datum, float]] = defaultdict(dict)
    morphemes: set[str] = set()
    for datum, frequency in said:
        known[datum.input][datum] = frequency
        morphemes.update(datum.word.names if datum.word else ())
    items: dict[str, Item] = {}
    with top.at("test"):
        if not (tests := listed_tests(top)):
            raise OlsimError("list one or more inputs or forms")
        for input, output, starred in tests:
            if morphemes.issuperset(input.split("-")):
                if output is not None:
                    raise OlsimError(f"list {input} among the words, and only its name here")
                items[input] = Item(input, None, {})
                continue
            tableau = universe.gen.named(input)
            item = items.setdefault(tableau.input, Item(tableau.input, tableau, {}))
            if output is not None:
                item.answers[universe.gen.hear(input, output)] = 1.0
            elif starred:
                items[item.input] = item._replace(starred=universe.gen.own_input(input))
    for item in items.values():
        if not item.answers and not item.starred:
            item.answers.update(known[item.input] or _under_target(item, top, universe))
    return tuple(items.values())


def _under_target(item: Item, top: Section, universe: Universe) -> dict[Datum, float]:
    """What the scenario's target ranking gives, if it has one and that decides."""
    tableau = item.tableau
    if tableau is None or "target" not in top or "overt" in top:
        return {}
    best = tableau.optima(universe.con.parse_hierarchy(top.get("target", str)))
    if best & ~tableau.twins(lowest(best)):
        return {}
    forms = dict.fromkeys(tableau.overt[candidate] for candidate in each(best))
    return {Datum.of(tableau, form): 1.0 for form in forms}

"""A scenario's `test`: inputs or forms that are scored and never heard."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from olsim.ot.bits import each, lowest
from olsim.ot.data import Datum, Morpheme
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


class Item(NamedTuple):
    """One thing to test."""

    input: str
    """An input or a form or, for a word, its morphemes' names."""
    tableau: Tableau | None
    """None for a word, whose input is the learner's own affair."""
    answers: tuple[Datum, ...] = ()
    """What the test, the data or the target say that it gives."""


def listed_tests(top: Section) -> list[ListedTest]:
    """From texts such as "bad" and "bad → bat", or from a table of inputs and outputs."""
    given = top.get("test", list[str] | dict[str, str], [])
    if isinstance(given, dict):
        pairs = [[input, output] for input, output in given.items()]
    else:
        pairs = [[*_ARROW.split(text.strip(), maxsplit=1), ""] for text in given]
    tests = [ListedTest(pair[0], pair[1] or None) for pair in pairs]
    if "overt" in top:  # where a linguist would star the forms that should be kept out
        tests = [test._replace(input=test.input.removeprefix(_ILL_FORMED)) for test in tests]
    return list(dict.fromkeys(tests))


def read_items(top: Section, universe: Universe, said: Iterable[Datum]) -> tuple[Item, ...]:
    """`said` is what the speakers would say if there were no test."""
    known: dict[str | None, dict[str, Datum]] = {}
    for datum in said:
        known.setdefault(datum.input, {}).setdefault(datum.label, datum)
    morphemes = {m.name for data in known.values() for d in data.values() for m in _morphemes(d)}
    items: dict[str, Item] = {}
    with top.at("test"):
        for input, output in listed_tests(top):
            if morphemes and morphemes.issuperset(input.split("-")):
                item = Item(input, None)
                if output is not None:
                    raise OlsimError(f"list {input} among the words, and only its name here")
            else:
                tableau = universe.gen.named(input)
                stated = () if output is None else (universe.gen.hear(input, output),)
                item = Item(tableau.input, tableau, stated)
            earlier = items.get(item.input, item._replace(answers=()))
            items[item.input] = item._replace(answers=earlier.answers + item.answers)
    return tuple(
        item._replace(
            answers=item.answers
            or tuple(known.get(item.input, {}).values())
            or _under_target(item, top, universe)
        )
        for item in items.values()
    )


def _under_target(item: Item, top: Section, universe: Universe) -> tuple[Datum, ...]:
    """What the scenario's target ranking gives, if it has one and that decides."""
    tableau = item.tableau
    if tableau is None or "target" not in top or "overt" in top:
        return ()
    best = tableau.optima(universe.con.parse_hierarchy(top.get("target", str)))
    if best & ~tableau.twins(lowest(best)):
        return ()
    forms = dict.fromkeys(tableau.overt[candidate] for candidate in each(best))
    return tuple(Datum.of(tableau, form) for form in forms)


def _morphemes(datum: Datum) -> Sequence[Morpheme]:
    return datum.word.morphemes if datum.word else ()

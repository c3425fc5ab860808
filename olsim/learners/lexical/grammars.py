"""The whole grammars that a search for a lexicon still has in view."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from olsim.learners.lexical.notebook import Notebook
from olsim.ot.ranking.typology import Language, typology
from olsim.ot.universe import Universe


class Prospect(NamedTuple):
    """A language, and for each word the inputs, as plus features, that it maps to that word."""

    language: Language
    inputs: list[list[int]]


def prospects(notes: Notebook, universe: Universe) -> Iterator[tuple[int, list[Prospect]]]:
    """The languages that the store allows, in groups by inventory size, smallest first."""
    languages = typology(universe, notes.conditions.ercs(notes.store))
    position = {tableau: i for i, tableau in enumerate(universe.tableaux)}
    options = [
        [
            (v, position[m.tableau], m.winner)
            for v in notes.local_lexica((i,))
            if (m := f.mapping(v))
        ]
        for i, f in enumerate(notes.forms)
    ]

    def size(language: Language) -> int:
        return len(universe.inventory(language.winners))

    def prospect(language: Language) -> Prospect:
        winners = language.winners
        return Prospect(language, [[v for v, i, x in o if winners[i] >> x & 1] for o in options])

    for inventory, tier in groupby(sorted(languages, key=size), size):
        yield inventory, list(map(prospect, tier))


def narrow(notes: Notebook, prospect: Prospect, known: int, plus: int) -> Prospect | None:
    """Keep the inputs that have these values, and whose morphemes all other words can use too.

    This is arc consistency. None means that the language cannot give the words with these values.
    """
    inputs = [
        [values for values in options if not (values ^ plus) & known & form.features]
        for form, options in zip(notes.forms, prospect.inputs, strict=True)
    ]
    before = None
    while before != (before := sum(map(len, inputs))):
        for morpheme, words in notes.paradigm.morphemes:
            usable = set.intersection(*({v & morpheme for v in inputs[i]} for i in words))
            if not usable:
                return None
            for i in words:
                inputs[i] = [values for values in inputs[i] if values & morpheme in usable]
    return Prospect(prospect.language, inputs)

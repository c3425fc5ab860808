"""The search for the grammar with the smallest inventory, where the languages can be listed."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from olsim.learners.base import Events
from olsim.learners.events import Event
from olsim.learners.events.lexical import Began, Fitted, Supposed
from olsim.learners.events.ranking import Failed, Noted
from olsim.learners.lexical.notebook import Knowledge, Notebook
from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import Hierarchy, r_measure
from olsim.ot.ranking.typology import Language
from olsim.ot.universe import Universe

MAX_SUPPOSITIONS = 20_000
BEST = "the most restrictive grammar"
_LISTED = 10

Deduce = Callable[[Notebook, Iterable[int]], Events]
"""Draws all that follows from some words and their contrast pairs."""


class _Prospect(NamedTuple):
    """A language, and for each word the inputs, as plus features, that it maps to that word."""

    language: Language
    inputs: list[list[int]]


class _Fit(NamedTuple):
    """A language that fits. The best sorts first, and no two have the same hierarchy."""

    paradigm: int
    minus_r: int
    hierarchy: Hierarchy
    knowledge: Knowledge
    language: Language


class _Branch(NamedTuple):
    """A value to suppose for a feature. The root has no feature."""

    parent: Knowledge
    feature: int
    value: int
    hopes: list[_Prospect]
    depth: int


def smallest_inventory(
    notes: Notebook, universe: Universe, languages: list[Language], deduce: Deduce
) -> Events:
    """Try the languages, smallest inventory first, until one has a lexicon."""
    notes.guessing = True
    root = notes.knowledge
    for inventory, tier in _prospects(notes, universe, languages):
        start = _Branch(root, 0, 0, tier, 0)
        fits = yield from _search(notes, universe, deduce, start, inventory)
        if fits:
            yield from _adopt(notes, root, inventory, sorted(fits))
            return
    yield from notes.restore(root, "backtracking")
    yield Failed("no values of the unset features give all the words")


def _prospects(
    notes: Notebook, universe: Universe, languages: list[Language]
) -> Iterator[tuple[int, list[_Prospect]]]:
    """The languages in groups by inventory size."""
    position = {tableau: i for i, tableau in enumerate(universe.tableaux)}
    options = [
        [
            (values, position[derivation.mapping.tableau], derivation.mapping.winner)
            for values in notes.local_lexica((i,))
            for derivation in form.derivations(values)
            if derivation.twin is None
        ]
        for i, form in enumerate(notes.forms)
    ]

    def size(language: Language) -> int:
        return len(universe.inventory(language.winners))

    def prospect(language: Language) -> _Prospect:
        winners = language.winners
        inputs = [
            [values for values, tableau, winner in its if winners[tableau] >> winner & 1]
            for its in options
        ]
        return _Prospect(language, inputs)

    for inventory, tier in groupby(sorted(languages, key=size), size):
        yield inventory, list(map(prospect, tier))


def _search(
    notes: Notebook, universe: Universe, deduce: Deduce, start: _Branch, inventory: int
) -> Generator[Event, None, list[_Fit]]:
    """Find a lexicon for each of some languages that has one, depth first.

    A branch is entered only if a language that still lacks a lexicon may have one there.
    """
    found: dict[Language, _Fit] = {}
    branches = [start]
    tried = 0
    while branches:
        parent, feature, value, hopes, depth = branches.pop()
        hopes = [hope for hope in hopes if hope.language not in found]
        hopes = _narrowed(notes, hopes, parent.known | feature, parent.plus | value)
        if not hopes:
            continue
        yield from notes.restore(parent, "backtracking")
        if feature:
            tried += 1
            if tried > MAX_SUPPOSITIONS:
                raise TooLargeError(
                    f"cpr-search gave up after supposing {MAX_SUPPOSITIONS:,} values, which is "
                    "the limit; give it fewer morphemes, or more words for each"
                )
            (slot,) = notes.paradigm.named(feature)
            yield Supposed(slot, "+" if value else "-", depth, len(hopes))
            consistent = yield from _propagate(notes, deduce, feature, value)
            if not consistent:
                continue
        if notes.unset:
            first = 1 << notes.unset.bit_length() - 1
            branches += [_Branch(notes.knowledge, first, v, hopes, depth + 1) for v in (first, 0)]
            continue
        for hope in _narrowed(notes, hopes, notes.known, notes.plus):
            fit = _fit(notes, universe, hope.language)
            found[hope.language] = fit
            yield Fitted(fit.hierarchy, inventory, fit.paradigm)
    return list(found.values())


def _propagate(
    notes: Notebook, deduce: Deduce, feature: int, value: int
) -> Generator[Event, None, bool]:
    """Set a feature and all that follows. The result is whether that met no dead end."""
    yield from notes.assign(feature, value, "search", "")
    for event in deduce(notes, notes.paradigm.containing(feature)):
        if isinstance(event, Failed):
            return False
        yield event
    return True


def _narrowed(notes: Notebook, hopes: list[_Prospect], known: int, plus: int) -> list[_Prospect]:
    """Those that may still give the words with these values."""
    narrowed = (_narrow(notes, hope, known, plus) for hope in hopes)
    return [hope for hope in narrowed if hope]


def _narrow(notes: Notebook, prospect: _Prospect, known: int, plus: int) -> _Prospect | None:
    """Keep the inputs that have these values, and whose morphemes all other words can use too.

    This is arc consistency.
    """
    inputs = [
        [values for values in options if not (values ^ plus) & known & form.features]
        for form, options in zip(notes.forms, prospect.inputs, strict=True)
    ]
    before = None
    while before != sum(map(len, inputs)):
        before = sum(map(len, inputs))
        for name, words in notes.paradigm.having.items():
            features = notes.paradigm.spans[name].features
            usable = set.intersection(*({v & features for v in inputs[i]} for i in words))
            if not usable:
                return None
            for i in words:
                inputs[i] = [values for values in inputs[i] if values & features in usable]
    return _Prospect(prospect.language, inputs)


def _fit(notes: Notebook, universe: Universe, language: Language) -> _Fit:
    assert universe.system, "only a feature system has its languages listed"
    hierarchy = notes.conditions.rank(notes.conditions.rows(language.ercs))
    paradigm = len(universe.system.paradigm(language.winners))
    r = r_measure(hierarchy, universe.con.faithfulness)
    return _Fit(paradigm, -r, hierarchy, notes.knowledge, language)


def _adopt(notes: Notebook, root: Knowledge, inventory: int, fits: list[_Fit]) -> Events:
    best = fits[0]
    conditions = notes.conditions
    yield Began("best grammar")
    if notes.knowledge != best.knowledge:
        yield from notes.restore(root, "backtracking")
        yield from notes.assign(notes.unset, best.knowledge.plus, "search", BEST)
    for erc in notes.news(conditions.basis(conditions.rows(best.language.ercs)), notes.store):
        yield from notes.keep(erc, BEST)
    tied = [fit.hierarchy for fit in fits if fit.paradigm == best.paradigm]
    if len(tied) > 1:
        listed = "; ".join(map(conditions.con.show_hierarchy, tied[:_LISTED]))
        more = f"; and {len(tied) - _LISTED} more" if tied[_LISTED:] else ""
        yield Noted(
            f"{len(tied)} grammars fit equally well, each with an inventory of {inventory} and "
            f"a paradigm of {best.paradigm}. It keeps the first: {listed}{more}."
        )

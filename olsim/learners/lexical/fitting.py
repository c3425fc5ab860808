"""Whether some lexicon and ranking give a set of words, and if none do, which few conflict."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import NamedTuple

from olsim.learners.lexical.obstacles import Obstacle, irreconcilable, rivals
from olsim.learners.lexical.search import (
    MAX_WORK,
    PATIENCE,
    Menu,
    Option,
    Search,
    Solution,
)
from olsim.learners.lexical.segment_skeleton import MAX_FORMS
from olsim.learners.lexical.spaces import Parts, Space, lexical_space
from olsim.learners.lexicon import Lexicon
from olsim.ot.con import Con
from olsim.ot.data import Word
from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import Hierarchy, r_measure
from olsim.ot.systems.features import Units
from olsim.ot.systems.segments.system import SegmentSystem
from olsim.ot.systems.system import System

_LEXICA_TRIED = 64
_LEXICA_TOLD = 3


class Analysis(NamedTuple):
    lexicon: dict[str, Units]
    hierarchy: Hierarchy
    work: int


class WordConflict(NamedTuple):
    """Words that no lexicon and ranking give, though some give any fewer."""

    words: tuple[Word, ...]
    pairs: tuple[Obstacle, ...]
    """What rules out each of their likeliest lexica."""
    text: str
    work: int


class Problem:
    """The words of a lexicon, whatever it has set, and ERCs that are `given` besides.

    If `trusting`, a feature that never alternates has its surface value.
    """

    def __init__(
        self,
        space: Space,
        lexicon: Lexicon,
        given: int = 0,
        *,
        trusting: bool = True,
        limit: int = MAX_WORK,
    ) -> None:
        self.space = space
        self.lexicon = lexicon
        self.given = given
        self.trusting = trusting
        self.limit = limit
        self.work = 0
        self.exhaustive = True
        """Whether the last solution is known to be the best."""

    def options(self, morpheme: str) -> list[Option]:
        """Its possible forms, each at the cost of its disparities from the words."""
        entry = self.lexicon.entries[morpheme]
        skeleton = self.space.skeleton(morpheme, entry)
        known, plus = skeleton.steady(entry) if self.trusting else (0, 0)
        count = skeleton.count(known, plus)
        if count > MAX_FORMS:
            raise TooLargeError(
                f"{morpheme} may have {count:,} underlying forms; the limit for a search is "
                f"{MAX_FORMS:,}, so use odl or shorter morphemes"
            )
        options = []
        for values in skeleton.options(known, plus):
            form = skeleton.form(values)
            assert form is not None, "an option makes a form"
            options.append(Option(skeleton.disparities(entry, values), form))
        return sorted(options)

    def all_options(self) -> dict[str, list[Option]]:
        return {morpheme: self.options(morpheme) for morpheme in self.lexicon.entries}

    def solve(
        self,
        options: Menu,
        words: Iterable[Word] | None = None,
        *,
        restrictive: bool = False,
        patience: int = PATIENCE,
    ) -> Solution | None:
        """The cheapest solution or, if `restrictive`, the cheapest with the highest r-measure."""
        search = Search(
            self.space,
            self.lexicon.words if words is None else words,
            options,
            self.given,
            penalty=self._minus_r if restrictive else None,
            limit=self.limit,
            work=self.work,
        )
        solution = search.best(patience)
        self.work = search.work
        self.exhaustive = search.exhaustive
        return solution

    def conflict(self) -> WordConflict | None:
        """None if the words have a solution."""
        options = self.all_options()
        suspects = sorted(self.lexicon.words)
        kept: list[Word] = []

        def conflicts(prefix: int) -> bool:
            return not self.solve(options, [*kept, *suspects[:prefix]], patience=0)

        if not conflicts(len(suspects)):
            return None
        # The word that ends the shortest conflicting prefix is needed. Keep it, and look before it.
        while not conflicts(0):
            last = bisect_left(range(len(suspects)), True, key=conflicts) - 1
            kept.insert(0, suspects[last])
            del suspects[last:]
        return self._explained(kept, options)

    def _minus_r(self, store: int) -> int:
        return -r_measure(self.space.conditions.rank(store), self.space.con.faithfulness)

    def _explained(self, words: Sequence[Word], options: Menu) -> WordConflict:
        names = list(dict.fromkeys(name for word in words for name in word.names))
        reasons: dict[tuple[Obstacle, ...], None] = {}
        for lexicon in islice(product(*(options[name] for name in names)), _LEXICA_TRIED):
            forms = {name: option.form for name, option in zip(names, lexicon, strict=True)}
            obstacles = [o for w in words for o in rivals(self.space, w, parts_of(w, forms))]
            reasons[tuple(irreconcilable(self.space, obstacles, self.given))] = None
        told = sorted(filter(None, reasons), key=_triviality)[:_LEXICA_TOLD]

        sentences = [_named(words)]
        for reason in told:
            sentence = ", but ".join(obstacle.describe(self.space.con) for obstacle in reason)
            sentences.append(sentence[0].upper() + sentence[1:])
        if len(reasons) > len(told) or prod(len(options[name]) for name in names) > _LEXICA_TRIED:
            sentences.append("Their other underlying forms fail too")
        for name in names:
            if lacking := self.space.lacking(self.lexicon.entries[name]):
                sentences.append(f"For {name}, {lacking}")
        pairs = tuple(dict.fromkeys(obstacle for reason in reasons for obstacle in reason))
        return WordConflict(tuple(words), pairs, ". ".join(sentences) + ".", self.work)


def fit(
    con: Con,
    system: System | SegmentSystem,
    words: Iterable[Word],
    work: int = MAX_WORK,
    *,
    restrictive: bool = False,
) -> Analysis | None:
    """The first grammar found or, if `restrictive`, the one that `cpr-search` finds."""
    problem = _problem(con, system, words, work)
    patience = PATIENCE if restrictive else 0
    solution = problem.solve(problem.all_options(), restrictive=restrictive, patience=patience)
    if solution is None:
        return None
    return Analysis(solution.forms, problem.space.conditions.rank(solution.store), problem.work)


def conflict(
    con: Con, system: System | SegmentSystem, words: Iterable[Word], work: int = MAX_WORK
) -> WordConflict | None:
    return _problem(con, system, words, work).conflict()


def parts_of(word: Word, forms: Mapping[str, Units]) -> Parts:
    return tuple([(morpheme.category, forms[morpheme.name]) for morpheme in word.morphemes])


def _problem(con: Con, system: System | SegmentSystem, words: Iterable[Word], work: int) -> Problem:
    space = lexical_space(con, system)
    return Problem(space, Lexicon.of(words, space.width), limit=work)


def _triviality(reason: tuple[Obstacle, ...]) -> int:
    """A clash of rankings or a tie says more than an input from which a word could never win."""
    if len(reason) > 1 or reason[0].tie:
        return 0
    return 1 if reason[0].erc else 2


def _named(words: Sequence[Word]) -> str:
    names = [f"{word.spelled} ({word.name})" for word in words]
    if len(names) == 1:
        return f"no lexicon and ranking give {names[0]}"
    return f"{', '.join(names[:-1])} and {names[-1]} conflict"

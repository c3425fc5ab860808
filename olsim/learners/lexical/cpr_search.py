from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from olsim.learners.base import Events, Learner
from olsim.learners.chance import Chance
from olsim.learners.events import Event, fold
from olsim.learners.events.lexical import Began, Fitted
from olsim.learners.events.ranking import Failed, Noted
from olsim.learners.lexical.base import HALTS, learn_phonotactics, spoken
from olsim.learners.lexical.cpr import Cpr
from olsim.learners.lexical.fitting import Problem
from olsim.learners.lexical.grammars import BEST, smallest_inventory
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.repair import Repair
from olsim.learners.lexical.search import PATIENCE, Solution
from olsim.learners.lexicon import Lexicon
from olsim.learners.state import State
from olsim.ot.data import Datum, Word
from olsim.ot.errors import TooLargeError
from olsim.ot.ranking.typology import typology
from olsim.ot.universe import Universe

_REVIEWS_KEPT = 8


class _Review(NamedTuple):
    """What the batch search finds, and what it has to say of that."""

    solution: Solution
    remarks: Sequence[Event]


class CprSearch(Cpr):
    """CPR that searches where `cpr` would assign defaults, and keeps the most restrictive grammar.

    Merchant (2008, 3.4-3.5) leaves this open. The best grammar has the smallest inventory over the
    rich base, and then the smallest paradigm; of several, it takes one with the highest r-measure.
    Where the rich base cannot be listed, it has the highest r-measure, and then the underlying
    forms most like the words. In a system that is not output-driven, CPR's first two stages can
    rule out the only grammars that fit, so there it skips them.
    """

    class Options(Learner.Options):
        online: bool = False
        """Whether it holds a grammar that fits after each word, and not only at the end."""

    options: Options

    def __init__(self, universe: Universe, options: Options | None = None) -> None:
        super().__init__(universe, options)
        self._review = lru_cache(_REVIEWS_KEPT)(self._search_afresh)

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        ignored = super().ignored(data)
        if not any(datum.word for datum in data):
            ignored["online"] = "there are no words"
        return ignored

    def start(self, chance: Chance) -> Events:
        yield from super().start(chance)
        if self.counterexample:
            distrust = "So cpr-search trusts neither phonotactics nor non-alternation."
            yield Noted(f"{self.counterexample} {distrust}")

    def hear_word(self, state: State, word: Word, earlier: Lexicon) -> Events:
        if self.options.online:
            yield from self._repair(state, earlier).take_in(word)

    def hear_form(self, state: State, datum: Datum) -> Events:
        if not (self.options.online and state.lexicon.words):
            yield from super().hear_form(state, datum)
            return
        notes = self.notebook(state, [])
        reading = datum.readings[0]
        rows = self.conditions.of(reading)
        events: list[Event] = []
        if not self.conditions.consistent(notes.store | rows):
            events += notes.drop(notes.guesses, spoken(datum))
        events += notes.learn_phonotactics(datum.label, spoken(datum), reading)
        yield from events
        state = fold(state, events)
        if events and not state.halted and not self.conditions.holds(rows, state.hierarchy):
            yield from self._repair(state, state.lexicon).search(spoken(datum), {})

    def finish(self, notes: Notebook) -> Events:
        if not self.options.online:
            yield from self._explained(notes, self._attempt(notes))
            return
        yield Began("best grammar")
        review = self._review(frozenset(notes.lexicon.words), notes.certain)
        yield from review.remarks
        yield from notes.adopt(review.solution, "search", BEST)
        yield from notes.rerank(BEST)

    def halt(self, event: Event) -> Events:
        """It has no assumption to answer for but those that its note states."""
        yield event

    def _attempt(self, notes: Notebook) -> Events:
        if self.output_driven:
            yield from learn_phonotactics(notes)
        if not self.counterexample:
            yield from self.set_steady_features(notes)
        languages = None
        try:
            yield from self.deduce(notes, notes.everything)
            if self.listed:
                languages = typology(self.universe, self.conditions.ercs(notes.store))
        except TooLargeError as error:
            yield Noted(f"It searches for the highest r-measure, because {error}.")
        if languages is None:
            yield from self._highest_r(notes)
        else:
            yield from smallest_inventory(notes, self.universe, languages, self.deduce)

    def _highest_r(self, notes: Notebook) -> Events:
        """It starts from the words alone, so that the online learner finds the same grammar."""
        yield Began("best grammar")
        problem = self._problem(notes.lexicon, notes.given)
        solution = problem.solve(problem.all_options(), restrictive=True)
        if solution is None:
            yield Failed("no values of the unset features give all the words")
            return
        yield Fitted(self.conditions.rank(solution.store), None, None)
        if not problem.exhaustive:
            yield Noted(f"It stopped looking for a better grammar after {PATIENCE} branches.")
        yield from notes.adopt(solution, "search", BEST)

    def _explained(self, notes: Notebook, events: Events) -> Events:
        """The events up to any that halts, with a note before that of which words conflict."""
        for event in events:
            if isinstance(event, HALTS):
                yield Noted(f"No grammar fits: {self._conflict(notes)}")
                yield event
                return
            yield event

    def _conflict(self, notes: Notebook) -> str:
        try:
            conflict = self._problem(notes.lexicon, notes.given).conflict()
        except TooLargeError:
            conflict = None
        text = conflict.text if conflict else "no lexicon and ranking give all the words heard."
        if self.listed:
            return text
        return f"{text} Only underlying forms built from the allomorphs heard were tried."

    def _search_afresh(self, words: frozenset[Word], given: int) -> _Review:
        notes = self.notebook(State(lexicon=Lexicon.of(words, self.space.width)))
        notes.store = notes.given = given
        events = self._attempt(notes) if self.listed else self._highest_r(notes)
        kinds = (Fitted, Noted, *HALTS)
        remarks = [event for event in self._explained(notes, events) if isinstance(event, kinds)]
        return _Review(Solution(notes.paradigm.forms_of(notes.plus), notes.store), remarks)

    def _problem(self, lexicon: Lexicon, given: int) -> Problem:
        return Problem(self.space, lexicon, given, trusting=not self.counterexample)

    def _repair(self, state: State, earlier: Lexicon) -> Repair:
        given = self.conditions.rows(state.store.ercs - state.store.guesses)
        return Repair(self._problem(state.lexicon, given), state, earlier)

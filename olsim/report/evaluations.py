"""The tableau that goes with a step: which input, under which grammar, and who is who in it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from olsim.learners.error_driven import interpret, table_of
from olsim.learners.events.hypotheses import Branched
from olsim.learners.events.lexical import Joined, Mapped, Recorded, Tested
from olsim.learners.events.ranking import Erred, Parsed, Stored
from olsim.learners.lexical.derivation import readings_of
from olsim.learners.lexicon import UNSET, Entry
from olsim.ot.bits import each
from olsim.ot.data import Datum, Word
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.stack import Stack
from olsim.ot.ranking.rcd import rank
from olsim.ot.readings import Mapping, Reading
from olsim.ot.tableau import Tableau
from olsim.report import tableaux
from olsim.report.changes import Change
from olsim.report.moments import Moment
from olsim.report.tableaux import ERROR, HEARD, NO_ROLE, Contest, Grid, Role
from olsim.scenario import Scenario
from olsim.scenario.condition import Community
from olsim.study.shares import EVALUATIONS, candidate_shares

_OWN_PARSE = Role("parse", "its parse")
_SPEAKERS_PARSE = Role("speaker", "speaker’s parse")
_BOTH_PARSES = Role("parse", "its parse, and the speaker’s")


class ShownTableau(NamedTuple):
    grid: Grid
    under: str
    """Which grammar it is ranked by."""
    remark: str = ""


class Evaluator:
    """A lexicon learner's `words` are in its events, which spares making a tableau for each."""

    def __init__(self, scenario: Scenario, words: Iterable[Word], *, own_speakers: bool) -> None:
        """Only of the scenario's `own_speakers` are the target and the frequencies known."""
        self.con = scenario.universe.con
        self._scenario = scenario
        self._own_speakers = own_speakers
        self._words = {word.label: word for word in words}
        self._stacks: dict[Tableau, Stack] = {}

    def __call__(self, moment: Moment, changes: list[Change]) -> ShownTableau | None:
        form = moment.step.form
        if form and form not in self._words:
            datum = self._data.get(form)  # an agent may hear what no speaker of the scenario says
            return self._of_datum(moment, datum) if datum else None
        word = self._words.get(_word_in_question(moment, changes))
        return self._of_word(moment, changes, word) if word else None

    def _of_datum(self, moment: Moment, datum: Datum) -> ShownTableau:
        grammar, under = self._grammar(moment)
        errors = moment.events(Erred)
        if not datum.mappings:
            role = ERROR if errors else NO_ROLE
            rows = [(reading.pair(0), reading.against(0), role) for reading in datum.readings]
            return ShownTableau(
                tableaux.comparative_tableau(self.con, grammar.hierarchy, [rows]), under
            )
        reading = _reading(moment, datum, grammar)
        tableau, winner = reading
        named = {error.loser for error in errors if _erred_on(reading, error)}
        losers = [x for x, candidate in enumerate(tableau.candidates) if candidate in named]
        roles = self._parses(datum, winner) if datum.hidden else {winner: HEARD}
        roles |= dict.fromkeys(losers, ERROR)
        contest = Contest(self._stack(tableau), winner, roles, self._observed.get(tableau, {}))
        grid = tableaux.violation_tableau(self.con, grammar, contest)
        return ShownTableau(grid, under, _remark(grammar, reading, losers))

    def _of_word(self, moment: Moment, changes: list[Change], word: Word) -> ShownTableau | None:
        taught = [event for event in moment.events(Mapped) if event.word == word.label]
        if taught and taught[-1].ground == "phonotactics":
            readings = self._scenario.languages.spoken(word).mappings
            remark = "The word is taken as its own input."
        else:
            readings = readings_of(self._scenario.universe, moment.after.lexicon, word)
            remark = f"The word {word.name}, from its entries, with defaults for what is unset."
        if not readings:
            return None
        tableau, winner = readings[0]
        stored = {change.event.erc for change in changes if isinstance(change.event, Stored)}
        grammar, under = self._grammar(moment)
        rivals = each(readings[0].rivals(grammar.hierarchy, pooled=False))
        losers = [x for x in rivals if tableau.erc(winner, x) in stored]
        contest = Contest(Stack([tableau]), winner, {winner: HEARD} | dict.fromkeys(losers, ERROR))
        return ShownTableau(tableaux.violation_tableau(self.con, grammar, contest), under, remark)

    def _grammar(self, moment: Moment) -> tuple[Grammar, str]:
        """The one from before the step. Of several hypotheses, the first that erred."""
        grammar = moment.before.grammar
        hypotheses = moment.before.store.hypotheses
        if len(hypotheses) < 2:
            return grammar, "as before this step"
        branchings = moment.events(Branched)
        if not branchings:
            return grammar, f"under the oldest of {len(hypotheses):,} hypotheses"
        number = branchings[0].erred[0]
        if number:
            hierarchy = rank(table_of(hypotheses[number], self.con), self.con)
            assert hierarchy, "only consistent hypotheses are kept"
            grammar = grammar.with_hierarchy(hierarchy)
        return grammar, f"under hypothesis {number + 1:,} of {len(hypotheses):,}, which erred"

    def _parses(self, datum: Datum, own: int) -> dict[int, Role]:
        """The structure is not heard, but a target tells which the speaker had in mind."""
        meant = self._targets.get(datum.mappings[0].tableau, 0) & datum.parses
        if meant >> own & 1:
            return {own: _BOTH_PARSES}
        return {own: _OWN_PARSE} | dict.fromkeys(each(meant), _SPEAKERS_PARSE)

    def _stack(self, tableau: Tableau) -> Stack:
        if tableau not in self._stacks:
            self._stacks[tableau] = Stack([tableau], EVALUATIONS)
        return self._stacks[tableau]

    @cached_property
    def _community(self) -> Community:
        return self._scenario.community(lexical=bool(self._words))

    @cached_property
    def _data(self) -> dict[str, Datum]:
        return {datum.label: datum for datum in self._community.data}

    @cached_property
    def _targets(self) -> dict[Tableau, int]:
        target = self._community.target if self._own_speakers else None
        return dict(zip(self._community.universe.tableaux, target, strict=True)) if target else {}

    @cached_property
    def _observed(self) -> dict[Tableau, dict[int, float]]:
        if not self._own_speakers:
            return {}
        heard = defaultdict(list)
        for datum, frequency in zip(
            self._community.meant, self._community.frequencies, strict=True
        ):
            if datum.mappings:
                heard[datum.mappings[0].tableau].append((datum, frequency))
        return {tableau: candidate_shares(data) for tableau, data in heard.items()}


def _word_in_question(moment: Moment, changes: list[Change]) -> str:
    """The label of the word that gave a new ERC or a setting, or else was heard or last tested."""
    heard = moment.step.form
    occasions = [change.occasion for change in changes]
    derived = [event.word for event in occasions if isinstance(event, Mapped)]
    tested = [event.words[0] for event in occasions if isinstance(event, Tested | Joined)]
    if heard and heard in derived:
        return heard
    if derived or tested:
        return (derived or tested)[-1]
    if heard:  # a batch learner only records the word, and has no input for it yet
        entries = moment.after.lexicon.entries
        names = [name for event in moment.events(Recorded) for name in event.word.names]
        return "" if any(_is_blank(entries[name]) for name in names) else heard
    words = [event.words[0] for event in moment.events(Tested)]
    words += [event.word for event in moment.events(Mapped)]
    return words[-1] if words else ""


def _is_blank(entry: Entry) -> bool:
    return not entry.shown.strip(UNSET + ".")


def _reading(moment: Moment, datum: Datum, grammar: Grammar) -> Mapping:
    """What the learner took the form to be."""
    erred = [r for error in moment.events(Erred) for r in datum.mappings if _erred_on(r, error)]
    parses = {event.parse for event in moment.events(Parsed)}
    parsed = [reading for reading in datum.mappings if reading.candidate in parses]
    return next(iter(erred or parsed), None) or interpret(datum, grammar.hierarchy)


def _erred_on(reading: Reading, error: Erred) -> bool:
    return (error.input, error.winner) == (reading.input, reading.candidate)


def _remark(grammar: Grammar, reading: Mapping, losers: list[int]) -> str:
    """Why there was an error, where the tableau alone shows none."""
    if not losers or grammar.optima(reading.tableau) != 1 << reading.winner:
        return ""
    if grammar.probabilistic:
        return "It erred by chance: ☞ is only its likeliest output."
    return "This ranking is right, but what the learner has stored does not yet rule the error out."

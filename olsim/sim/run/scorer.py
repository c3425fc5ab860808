"""Scoring a learner's grammar: its accuracy on the data, and what else it lets in."""

from functools import lru_cache

from olsim.learners.lexical.derivation import readings_of, underlying
from olsim.learners.lexicon import Lexicon
from olsim.learners.state import State
from olsim.ot.data import Datum, Word
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.observations import Closeness, Observations
from olsim.ot.grammars.stack import Floats
from olsim.ot.readings import BareErc
from olsim.ot.universe import Universe
from olsim.scenario.condition import Community, Condition
from olsim.sim.run.held_out import judge_distribution, judge_optima
from olsim.sim.run.score import Score, Share, UnderlyingForm

FORMS_LISTED = 20
MAX_FORMS_PROBED = 1000
"""With more, a probe does not tell of each form. The view `order_frequencies` says so."""
_EVALUATIONS = 1000
"""For a distribution that has to be sampled. A share is then right to within about 0.03."""


class Scorer:
    """Scores each distinct grammar of a condition once."""

    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        self._scores: dict[tuple[Grammar, Lexicon], Score] = {}

    def __call__(self, state: State) -> Score:
        grammar = state.grammar
        key = grammar.noiseless(), state.lexicon
        if key not in self._scores:
            self._scores[key] = _score_optima(state, self.condition)
        score = self._scores[key]
        if self.condition.tolerance is not None:
            community = self.condition.community
            score = score._replace(**_fit(grammar, community)._asdict())
            if _probes_forms(self.condition):
                observed = _observations(community).observed.tolist()
                predicted = _predicted(grammar, community).tolist()
                score = score._replace(shares=tuple(map(Share, observed, predicted)))
            if community.test:
                accuracy = judge_distribution(grammar, community, _EVALUATIONS)
                score = score._replace(test_accuracy=accuracy)
        return score._replace(values=grammar.values) if grammar.values else score


def fits(grammar: Grammar, condition: Condition) -> bool:
    """Whether a grammar's distribution is within the tolerance of the data's, for every input."""
    assert condition.tolerance is not None
    return _fit(grammar, condition.community).distance <= condition.tolerance


@lru_cache(maxsize=1 << 12)
def _fit(grammar: Grammar, community: Community) -> Closeness:
    return _observations(community).fit(_predicted(grammar, community))


@lru_cache(maxsize=1)
def _predicted(grammar: Grammar, community: Community) -> Floats:
    return _observations(community).predicted(grammar)


def _probes_forms(condition: Condition) -> bool:
    return bool(condition.probe_every) and len(condition.community.meant) <= MAX_FORMS_PROBED


@lru_cache(maxsize=1)
def _observations(community: Community) -> Observations:
    return Observations(zip(community.meant, community.frequencies, strict=True), _EVALUATIONS)


def _score_optima(state: State, condition: Condition) -> Score:
    community = condition.community
    universe = community.universe
    grammar = state.grammar.noiseless()
    optima = {tableau: grammar.optima(tableau) for tableau in universe.tableaux}

    def right(datum: Datum) -> bool:
        if datum.word and condition.learner.lexical:
            return _gives_word(state, datum.word, universe)
        mappings = datum.mappings
        if not mappings:
            ercs = (reading for reading in datum.readings if isinstance(reading, BareErc))
            return any(map(grammar.satisfies, ercs))
        tableau = mappings[0].tableau
        others = optima.get(tableau) or grammar.optima(tableau)
        others &= ~datum.parses
        if others:  # a rival with the winner's violations is no error
            for _, winner in mappings:
                others &= ~tableau.twins(winner)
        return not others

    right_on = tuple(map(right, community.meant))
    score = Score(
        grammar.hierarchy, show_lexicon(state), sum(right_on) / len(right_on), all(right_on)
    )
    if _probes_forms(condition):
        score = score._replace(right_on=right_on)
    if forms := underlying(universe, state.lexicon):
        score = score._replace(underlying=tuple(map(UnderlyingForm._make, forms.items())))
    if community.test:
        test_accuracy, tested = judge_optima(state, community, right)
        score = score._replace(test_accuracy=test_accuracy, tested=tested)
    if not universe.tableaux:
        return score
    winners = tuple(optima.values())
    inventory = universe.inventory(winners)
    same_mapping = winners == community.target if community.target else None
    score = score._replace(admitted=len(inventory), same_mapping=same_mapping)
    if not community.leaves_inputs_to_test:
        return score
    expected = community.inventory
    if community.target and universe.gen.settled:
        inventory &= universe.gen.settled
        expected &= universe.gen.settled
    extra = sorted(inventory - expected)
    return score._replace(
        overgenerated=len(extra),
        extra_forms=tuple(extra[:FORMS_LISTED]),
        same_inventory=inventory == expected,
    )


def show_lexicon(state: State) -> str | None:
    return ", ".join(f"{name} {values}" for name, values in state.lexicon.table().items()) or None


def _gives_word(state: State, word: Word, universe: Universe) -> bool:
    """A lexicon learner's input is its own, and a word that ties with another output is wrong."""
    readings = readings_of(universe, state.lexicon, word)
    if not readings:
        return False
    heard = sum(1 << reading.winner for reading in readings)
    return not state.grammar.noiseless().optima(readings[0].tableau) & ~heard

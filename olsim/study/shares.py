"""The share of its input that each form has in the data, and under a grammar."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from olsim.learners.lexical.derivation import readings_of
from olsim.learners.lexicon import Lexicon
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.observations import Observations
from olsim.ot.grammars.stack import Floats
from olsim.scenario.condition import Community

EVALUATIONS = 4_000
"""For a distribution that has to be sampled. A share is then right to within about 0.015."""


def observed_shares(community: Community) -> dict[Datum, float]:
    """Of each datum that is meant. An ERC and its reverse are two outputs of one input."""
    frequencies = dict(zip(community.meant, community.frequencies, strict=True))
    inputs = {datum: datum.input or datum.readings[0].input for datum in frequencies}
    totals: dict[str, float] = defaultdict(float)
    for datum, frequency in frequencies.items():
        totals[inputs[datum]] += frequency
    return {datum: frequencies[datum] / totals[inputs[datum]] for datum in frequencies}


def candidate_shares(heard: Sequence[tuple[Datum, float]]) -> dict[int, float]:
    """From the frequencies of one input's data. Empty if they do not tell which candidate won."""
    if any(datum.hidden or datum.word for datum, _ in heard):
        return {}
    total = sum(frequency for _, frequency in heard)
    return {datum.mappings[0].winner: frequency / total for datum, frequency in heard}


def commonest(community: Community, most: int) -> list[int]:
    """The numbers of the commonest data, in the order in which they are listed."""
    return sorted(np.argsort(np.negative(community.frequencies), kind="stable")[:most].tolist())


class Shares:
    """For the `most` commonest forms. A `lexical` learner says a word from its own lexicon."""

    def __init__(self, community: Community, most: int, *, lexical: bool) -> None:
        self.data = [community.meant[number] for number in commonest(community, most)]
        self.left_out = len(community.meant) - len(self.data)
        observed = observed_shares(community)
        self.observed = [observed[datum] for datum in self.data]
        self._universe = community.universe
        self._lexical = lexical
        self._observations = Observations([(datum, 1) for datum in self.data], EVALUATIONS)
        self._known: dict[tuple[Grammar, Lexicon], Floats] = {}

    def exact(self, grammar: Grammar) -> bool:
        return grammar.exact(self._observations.stack)

    def predicted(self, state: State) -> Floats:
        key = state.grammar, state.lexicon
        if key not in self._known:
            if self._lexical:
                self._known[key] = np.array([self._of_word(datum, state) for datum in self.data])
            else:
                self._known[key] = self._observations.predicted(state.grammar)
        return self._known[key]

    def _of_word(self, datum: Datum, state: State) -> float:
        """It cannot be said before each of its morphemes has been heard."""
        readings = datum.readings
        if datum.word:
            readings = readings_of(self._universe, state.lexicon, datum.word)
        if not readings:
            return 0.0
        observations = Observations([(Datum(datum.label, readings), 1)], EVALUATIONS)
        return float(observations.predicted(state.grammar)[0])

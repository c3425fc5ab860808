"""What a speaker says: the chance of each datum, given its grammar and its lexicon."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from olsim.learners.state import State
from olsim.ot.bits import each
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.grammars.stack import QUICK_EVALUATIONS, Stack
from olsim.ot.tableau import Tableau
from olsim.scenario import Scenario, forms
from olsim.scenario.condition import Condition
from olsim.scenario.section import Probability
from olsim.sim.evolve.topics import Topic, topics_of
from olsim.sim.run.chunk import Floats, Ints, Saying

START = "start"
"""The name of the scenario's own language, if it has no other."""

_NEGLIGIBLE = 1e-12
_MOST_CONSTRAINTS_FOR_NAMES = 10
"""With more, a typology takes too long to be worked out only for its numbers."""
_DIGEST_DIGITS = 10

Outputs = tuple[frozenset[str], ...]
"""For each topic, the outputs that can win when there is no noise."""


class Language(NamedTuple):
    name: str
    sayings: tuple[Saying, ...]


class Idiolect(NamedTuple):
    data: Ints
    """Positions in the repertoire's data."""
    chances: Floats
    language: Language


class Repertoire:
    """The data that have been said so far, which start as the community's and only grow."""

    def __init__(self, scenario: Scenario, condition: Condition) -> None:
        self.topics = topics_of(condition, scenario.languages)
        self.data = list(condition.community.data)
        self._scenario = scenario
        self._noise: float = scenario.top.get("noise", Probability, 0.0)
        self._numbers = {datum.label: number for number, datum in enumerate(self.data)}
        self._slips: dict[str, list[Datum]] = {}
        self._languages: dict[Outputs, Language] = {}
        self._stack: Stack | None = None
        own_name = str(scenario.top.table.get("language", START))
        self.original = self._language([topic.outputs for topic in self.topics], own_name)
        """The scenario's language."""

    @property
    def is_named(self) -> bool:
        """Whether the scenario's language is one of a typology, or of its table of languages."""
        return self.original.name in self._known_names.values()

    def of_state(self, state: State) -> Idiolect:
        tableaux = [topic.tableau(state) for topic in self.topics]
        spoken = [
            (topic, tableau)
            for topic, tableau in zip(self.topics, tableaux, strict=True)
            if tableau and topic.frequency
        ]
        if not spoken:
            raise OlsimError("a learner has no word that it can say; give it a larger budget")
        stack = self._stacked([tableau for _, tableau in spoken])
        shares = state.grammar.shares(stack)
        rows = np.flatnonzero(shares > _NEGLIGIBLE)
        places = stack.starts.searchsorted(rows, side="right") - 1
        said = []
        for place, candidate, share in zip(
            places.tolist(),
            (rows - stack.starts[places]).tolist(),
            shares[rows].tolist(),
            strict=True,
        ):
            topic, _ = spoken[place]
            said.append((topic.heard(state, candidate), topic.frequency * share))
        noiseless = state.grammar.noiseless()
        optima = [noiseless.optima(tableau) if tableau else 0 for tableau in tableaux]
        return self._idiolect(said, self._language(self._outputs(state, optima)))

    def of_winners(self, state: State, winners: Mapping[Tableau, int]) -> Idiolect:
        """The speech of a language of the typology. The state matters only for words."""
        tableaux = [topic.tableau(state) for topic in self.topics]
        optima = [winners[tableau] if tableau else 0 for tableau in tableaux]
        said = [
            (topic.heard(state, candidate), topic.frequency / best.bit_count())
            for topic, best in zip(self.topics, optima, strict=True)
            if topic.frequency
            for candidate in each(best)
        ]
        return self._idiolect(said, self._language(self._outputs(state, optima)))

    def _stacked(self, tableaux: list[Tableau]) -> Stack:
        if self._stack is None or self._stack.tableaux != tuple(tableaux):
            self._stack = Stack(tableaux, QUICK_EVALUATIONS)
        return self._stack

    def _idiolect(self, said: list[tuple[Datum, float]], language: Language) -> Idiolect:
        # The order of data is that of the topics, so no draw depends on how they are numbered.
        chances: dict[int, float] = defaultdict(float)
        for datum, chance in self._with_noise(said) if self._noise else said:
            number = self._numbers.setdefault(datum.label, len(self.data))
            if number == len(self.data):
                self.data.append(datum)
            chances[number] += chance
        weights = np.array(list(chances.values()))
        return Idiolect(np.array(list(chances)), weights / weights.sum(), language)

    def _with_noise(self, said: list[tuple[Datum, float]]) -> Iterator[tuple[Datum, float]]:
        for datum, chance in said:
            if datum.label not in self._slips:
                self._slips[datum.label] = list(forms.slips(datum, self._scenario.languages))
            slips = self._slips[datum.label] or [datum]
            yield datum, chance * (1 - self._noise)
            yield from ((slip, chance * self._noise / len(slips)) for slip in slips)

    def _outputs(self, state: State, optima: list[int]) -> list[dict[str, str]]:
        return [
            {forms.output_of(datum): datum.label for datum in _each_heard(topic, state, best)}
            for topic, best in zip(self.topics, optima, strict=True)
        ]

    def _language(self, labelled: list[dict[str, str]], own_name: str | None = None) -> Language:
        """Given each topic's outputs and their labels. Only the scenario's has its own name."""
        outputs = tuple(map(frozenset, labelled))
        if outputs not in self._languages:
            said = sorted(
                (topic.name, output, label)
                for topic, labels in zip(self.topics, labelled, strict=True)
                for output, label in labels.items()
            )
            digest = "#" + sha256(repr(said).encode()).hexdigest()[:_DIGEST_DIGITS]
            name = self._known_names.get(outputs, own_name or digest)
            sayings = tuple(Saying(name, own_name is not None, *row) for row in said)
            self._languages[outputs] = Language(name, sayings)
        return self._languages[outputs]

    @cached_property
    def _known_names(self) -> dict[Outputs, str]:
        """Of several languages that differ only where nothing is said, the first lends its name."""
        names: dict[Outputs, str] = {}
        for name, mapping in self._known_mappings():
            if all(topic.name in mapping for topic in self.topics):
                names.setdefault(tuple(mapping[topic.name] for topic in self.topics), name)
        return names

    def _known_mappings(self) -> Iterator[tuple[str, dict[str, frozenset[str]]]]:
        top = self._scenario.top
        universe = self._scenario.universe
        if "languages" in top:
            for name, table in top.section("languages").table.items():
                yield name, {input: frozenset([form]) for input, form in table.items()}
        elif "language" in top or len(universe.con) <= _MOST_CONSTRAINTS_FOR_NAMES:
            with suppress(TooLargeError):
                typology = self._scenario.languages.typology if universe.tableaux else []
                for number, language in enumerate(typology, 1):
                    pairs = zip(universe.tableaux, language.winners, strict=True)
                    yield str(number), {t.input: _overt(t, winners) for t, winners in pairs}


def _each_heard(topic: Topic, state: State, candidates: int) -> Iterator[Datum]:
    return (topic.heard(state, candidate) for candidate in each(candidates))


def _overt(tableau: Tableau, candidates: int) -> frozenset[str]:
    return frozenset(tableau.overt[candidate] for candidate in each(candidates))

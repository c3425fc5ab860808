"""What there is to talk about. Each generation has the scenario's inputs, as often as it does."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from olsim.learners.lexical import derivation
from olsim.learners.state import State
from olsim.ot.bits import each
from olsim.ot.data import Datum, Word
from olsim.ot.grammars.observations import contest_of
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau
from olsim.ot.universe import Universe
from olsim.scenario.condition import Condition
from olsim.scenario.forms import output_of
from olsim.scenario.languages import Languages


@dataclass
class Topic(ABC):
    """An input, a word or an ERC, on which each speaker's grammar has its own say."""

    universe: Universe
    name: str
    frequency: float = 0.0
    outputs: dict[str, str] = field(default_factory=dict)
    """What the scenario's own speakers make of it, each with the label of what is heard."""

    @abstractmethod
    def tableau(self, state: State) -> Tableau | None:
        """None if a speaker in this state cannot say it."""

    @abstractmethod
    def heard(self, state: State, candidate: int) -> Datum:
        """What a listener gets when this candidate wins."""


@dataclass(kw_only=True)
class _Input(Topic):
    fixed: Tableau
    bare: bool
    """Whether the listener gets only the output, as in phonotactic learning."""
    _heard: dict[str, Datum] = field(default_factory=dict)

    def tableau(self, state: State) -> Tableau:
        return self.fixed

    def heard(self, state: State, candidate: int) -> Datum:
        form = self.fixed.overt[candidate]
        if form not in self._heard:
            gen = self.universe.gen
            self._heard[form] = gen.own_input(form) if self.bare else Datum.of(self.fixed, form)
        return self._heard[form]


@dataclass(kw_only=True)
class _Erc(Topic):
    fixed: Tableau
    holds: Datum
    fails: Datum

    def tableau(self, state: State) -> Tableau:
        return self.fixed

    def heard(self, state: State, candidate: int) -> Datum:
        return self.holds if candidate else self.fails


@dataclass(kw_only=True)
class _Word(Topic):
    morphemes: list[str]
    spoken: Callable[[Word], Datum]

    def tableau(self, state: State) -> Tableau | None:
        return derivation.tableau_of(self.universe, state.lexicon, self.morphemes)

    def heard(self, state: State, candidate: int) -> Datum:
        word = derivation.pronounced(self.universe, state.lexicon, self.morphemes, candidate)
        return self.spoken(word)


def topics_of(condition: Condition, languages: Languages) -> list[Topic]:
    """Where there is a target, they include its inputs that are never spoken of."""
    community = condition.community
    universe = community.universe
    topics: dict[str, Topic] = {}

    def add(topic: Topic, frequency: float, datum: Datum) -> None:
        known = topics.setdefault(topic.name, topic)
        known.frequency += frequency
        known.outputs.setdefault(output_of(datum), datum.label)

    behind: dict[str | None, list[tuple[Datum, float]]] = defaultdict(list)
    for mapping, frequency in community.mappings:
        behind[mapping.output].append((mapping, frequency))
    for datum, frequency in zip(community.meant, community.frequencies, strict=True):
        if not datum.mappings and not datum.word:
            add(_erc(universe, datum), frequency, datum)
        elif datum.word and condition.learner.lexical:
            word = datum.word
            said = _Word(universe, word.name, morphemes=word.names, spoken=languages.spoken)
            add(said, frequency, datum)
        else:
            # A bare form stands for all the inputs that are pronounced so.
            bare = datum.word is not None or datum.label == datum.output
            sources = (behind[datum.output] if bare else []) or [(datum, 1.0)]
            total = sum(weight for _, weight in sources)
            for source, weight in sources:
                tableau = source.mappings[0].tableau
                topic = _Input(universe, tableau.input, fixed=tableau, bare=bare)
                add(topic, frequency * weight / total, datum)
    if community.target and not any(datum.word for datum in community.meant):
        for tableau, winners in zip(universe.tableaux, community.target, strict=True):
            for winner in each(winners):
                topic = _Input(universe, tableau.input, fixed=tableau, bare=False)
                add(topic, 0.0, Datum.of(tableau, tableau.overt[winner]))
    return list(topics.values())


def _erc(universe: Universe, datum: Datum) -> _Erc:
    ercs = [reading for reading in datum.readings if isinstance(reading, BareErc)]
    reverse = Datum.of_erc(ercs[0].reverse())
    return _Erc(universe, datum.label, fixed=contest_of(ercs), holds=datum, fails=reverse)

"""The inputs of a scenario for which a grammar's outputs are worth knowing."""

from collections.abc import Sequence
from dataclasses import replace

from olsim.learners.lexical.derivation import pronounced, readings_of, tableau_of
from olsim.learners.lexicon import Lexicon
from olsim.ot.bits import members
from olsim.ot.data import Datum
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.grammars.predictions import Question
from olsim.scenario import Scenario
from olsim.scenario.datasets import OWN_INPUTS, dataset_of
from olsim.scenario.held_out import Item, listed_tests
from olsim.study.wording import listed

_SPEAKING_KEYS = ("speakers", "target", "language", "stream")


class Questions:
    """Given a learner's lexicon, a word is named by its morphemes, and has the input it learned."""

    def __init__(self, scenario: Scenario, lexicon: Lexicon) -> None:
        self.scenario = scenario
        self._lexicon = lexicon
        self.data: list[tuple[Datum, float]] = []
        """Each datum that is meant, with its frequency. A file may hold only a grammar."""
        if scenario.languages.listed or any(key in scenario.top for key in _SPEAKING_KEYS):
            community = scenario.community(lexical=bool(lexicon.entries))
            self.data = list(zip(community.meant, community.frequencies, strict=True))

    @property
    def notes(self) -> list[str]:
        if not self._lexicon.entries:
            return [OWN_INPUTS] if any(datum.word for datum, _ in self.data) else []
        if unmet := self.unmet():
            return [f"Left out, for a morpheme that the learner never met: {listed(unmet)}."]
        return []

    def unmet(self) -> list[str]:
        """The words of the data for which a lexicon lacks a morpheme."""
        entries = self._lexicon.entries
        words = [datum.word for datum, _ in self.data if datum.word and entries]
        return [word.name for word in words if not all(name in entries for name in word.names)]

    def heard(self) -> list[Question]:
        """But for a word with a morpheme that the learner never met."""
        by_input: dict[str, list[tuple[Datum, float]]] = {}
        for datum, frequency in self.data:
            if datum.input is not None:
                by_input.setdefault(datum.input, []).append((datum, frequency))
        return list(filter(None, map(self._heard, by_input.values())))

    def dataset(self) -> Dataset:
        """The scenario's data. Given a lexicon, each word has the input that it gives."""
        if not self._lexicon.entries:
            return self.scenario.dataset()
        data = []
        lost = []
        for datum, frequency in self.data:
            if datum.word is None:
                data.append((datum, frequency))
            elif readings := readings_of(self.scenario.universe, self._lexicon, datum.word):
                tableau, winner = readings[0]
                data.append((Datum.of(tableau, tableau.overt[winner]), frequency))
            else:
                lost.append(datum.label)
        gaps = [Item(gap.input, gap.tableau, {}) for gap in self.unheard()]
        dataset = dataset_of(self.scenario.top, self.scenario.universe, data, gaps)
        notes = ["Each word's input is made of the underlying forms that the run learned."]
        if lost:
            notes.append(f"From those, Gen does not make {listed(lost)}, which are left out.")
        return replace(dataset, notes=(*dataset.notes, *notes))

    def tests(self) -> list[Question]:
        """The scenario's `test`."""
        with self.scenario.top.at("test"):
            return [self.named(test.input) for test in listed_tests(self.scenario.top)]

    def unheard(self) -> list[Question]:
        """The empty cells and the words not heard, or else the inputs that the scenario lists."""
        universe = self.scenario.universe
        if self._lexicon.entries:
            languages = self.scenario.languages
            heard = {datum.input for datum, _ in self.data}
            words = [d.word for d, _ in languages.listed if d.word and d.input not in heard]
            gaps = [*languages.gaps, *(word.names for word in words)]
            return list(filter(None, map(self._word, gaps)))
        if universe.segments and "inputs" not in self.scenario.top:
            return []
        return [Question(tableau.input, tableau) for tableau in universe.tableaux]

    def named(self, input: str) -> Question:
        """A word, by its morphemes, or else any input."""
        universe = self.scenario.universe
        morphemes = input.split("-")
        if word := self._word(morphemes):
            return word
        try:
            tableau = universe.gen.named(input)
        except OlsimError as error:
            strangers = [name for name in morphemes if name not in self._lexicon.entries]
            if not self._lexicon.entries or not strangers:
                raise
            problem = unknown("morpheme", strangers[0], self._lexicon.entries)
            raise OlsimError(f"{input} is no input ({error}), and no word: {problem}") from None
        return Question(tableau.input, tableau)

    def _heard(self, heard: list[tuple[Datum, float]]) -> Question | None:
        """For the data of one input."""
        datum, _ = heard[0]
        question: Question | None = Question(str(datum.input), datum.mappings[0].tableau)
        if datum.word and self._lexicon.entries:
            question = self._word(datum.word.names)
        if question is None:
            return None
        spellings = dict(question.spellings)
        if self.scenario.universe.system:
            spellings |= {str(d.output): d.word.spelled for d, _ in heard if d.word}
        return question._replace(heard=heard, spellings=spellings)

    def _word(self, morphemes: Sequence[str]) -> Question | None:
        universe = self.scenario.universe
        tableau = tableau_of(universe, self._lexicon, morphemes)
        if tableau is None:
            return None
        spellings = {}
        if universe.system:
            for candidate in members(tableau.contenders):
                said = pronounced(universe, self._lexicon, morphemes, candidate)
                spellings[tableau.overt[candidate]] = said.spelled
        return Question("-".join(morphemes), tableau, spellings=spellings)

"""The inputs of a scenario for which a grammar's outputs are worth knowing."""

from olsim.learners.lexical.derivation import tableau_of
from olsim.learners.lexicon import Lexicon
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.grammars.predictions import Question
from olsim.ot.tableau import Tableau
from olsim.scenario import Scenario
from olsim.scenario.held_out import listed_tests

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

    def heard(self) -> list[Question]:
        """But for a word with a morpheme that the learner never met."""
        by_input: dict[str, list[tuple[Datum, float]]] = {}
        for datum, frequency in self.data:
            if datum.input is not None:
                by_input.setdefault(datum.input, []).append((datum, frequency))
        tableaux = [self._tableau_heard(heard[0][0]) for heard in by_input.values()]
        return [
            Question(input, tableau, heard)
            for (input, heard), tableau in zip(by_input.items(), tableaux, strict=True)
            if tableau
        ]

    def tests(self) -> list[Question]:
        """The scenario's `test`."""
        with self.scenario.top.at("test"):
            return [self.named(test.input) for test in listed_tests(self.scenario.top)]

    def unheard(self) -> list[Question]:
        """A paradigm's empty cells, or else the inputs that the scenario lists."""
        universe = self.scenario.universe
        if self._lexicon.entries:
            gaps = self.scenario.languages.gaps
            cells = {"-".join(gap): tableau_of(universe, self._lexicon, gap) for gap in gaps}
            return [Question(name, tableau) for name, tableau in cells.items() if tableau]
        if universe.segments and "inputs" not in self.scenario.top:
            return []
        return [Question(tableau.input, tableau) for tableau in universe.tableaux]

    def named(self, input: str) -> Question:
        """A word, by its morphemes, or else any input."""
        universe = self.scenario.universe
        morphemes = input.split("-")
        if word := tableau_of(universe, self._lexicon, morphemes):
            return Question(input, word)
        try:
            tableau = universe.gen.named(input)
        except OlsimError as error:
            strangers = [name for name in morphemes if name not in self._lexicon.entries]
            if not self._lexicon.entries or not strangers:
                raise
            problem = unknown("morpheme", strangers[0], self._lexicon.entries)
            raise OlsimError(f"{input} is no input ({error}), and no word: {problem}") from None
        return Question(tableau.input, tableau)

    def _tableau_heard(self, datum: Datum) -> Tableau | None:
        if datum.word and self._lexicon.entries:
            return tableau_of(self.scenario.universe, self._lexicon, datum.word.names)
        return datum.mappings[0].tableau

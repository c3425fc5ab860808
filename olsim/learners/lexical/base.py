"""What the lexicon learners have in common."""

from abc import abstractmethod
from collections.abc import Sequence

from olsim.learners.base import Events, Learner
from olsim.learners.chance import Chance
from olsim.learners.events.lexical import Began, Recorded
from olsim.learners.events.ranking import Contradicted, Failed, Started
from olsim.learners.lexical.conditions import conditions_of
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.options import OWN_START
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError
from olsim.ot.universe import Universe

HALTS = (Contradicted, Failed)


class LexiconLearner(Learner):
    """Records the words that it hears, and works on them when the data have ended.

    It ranks by BCD, breaking ties by the order of the constraints. It takes each mapping's ERCs
    against all rivals at once, so it makes no errors, and the tie policy does not matter to it.
    """

    lexical = True

    def __init__(self, universe: Universe, options: Learner.Options | None = None) -> None:
        super().__init__(universe, options)
        if universe.system is None:
            raise OlsimError("it learns underlying forms, so it needs a [system]")
        self.system, self.conditions = universe.system, conditions_of(self.con)

    @abstractmethod
    def finish(self, notes: Notebook) -> Events:
        """The work done once the data have ended. It is not resumed after an event that halts."""

    def hear(self, state: State, datum: Datum) -> Events:
        """The response to a word that has just been recorded, or to a form with no morphemes."""
        if not datum.word:
            notes = self.notebook(state)
            yield from notes.learn_phonotactics(datum.label, datum.readings[0])
            yield from notes.rerank()

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        return super().ignored(data) | OWN_START

    def start(self, chance: Chance) -> Events:
        yield Started(self.conditions.rank(0))

    def step(self, state: State, datum: Datum, chance: Chance) -> Events:
        if len(datum.readings) > 1:
            raise OlsimError(f"'{datum.label}' has several readings; a lexicon learner needs one")
        if datum.word in state.lexicon.words:
            return
        if datum.word:
            yield (recorded := Recorded(datum.word, len(self.system.features)))
            state = recorded.apply(state)
        yield from self.hear(state, datum)

    def conclude(self, state: State, chance: Chance) -> Events:
        notes = self.notebook(state)
        for event in self.finish(notes):
            if event.opens_step or isinstance(event, HALTS):
                yield from notes.rerank()
            yield event
            if isinstance(event, HALTS):
                return
        yield from notes.rerank()

    def notebook(self, state: State) -> Notebook:
        return Notebook(state, self.system, self.conditions)


def learn_phonotactics(notes: Notebook) -> Events:
    """Take each word's output as its own input."""
    yield Began("phonotactics")
    for form in notes.forms:
        yield from notes.learn_phonotactics(form.word.label, form.identity)

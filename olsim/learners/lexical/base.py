"""What the lexicon learners have in common."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property

from olsim.learners.base import Events, Learner
from olsim.learners.chance import Chance
from olsim.learners.events import Event, fold
from olsim.learners.events.lexical import Aligned, Began, Recorded
from olsim.learners.events.ranking import Contradicted, Failed, Noted, Started
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.obstacles import mistake
from olsim.learners.lexical.output_driven import counterexample, plainly_output_driven
from olsim.learners.lexical.paradigm import Form
from olsim.learners.lexical.spaces import space_of
from olsim.learners.lexicon import Lexicon
from olsim.learners.options import OWN_START
from olsim.learners.state import State
from olsim.ot.data import Datum, Word
from olsim.ot.errors import OlsimError
from olsim.ot.universe import Universe

HALTS = (Contradicted, Failed)


class LexiconLearner(Learner):
    """Records the words that it hears, and works on them when the data have ended.

    It ranks by BCD, breaking ties by the order of the constraints. It takes each mapping's ERCs
    against all rivals at once, so the tie policy does not matter to it. It fails unless in the end
    each word beats every other output, whatever the values of the features that it left unset.
    """

    lexical = True

    def __init__(self, universe: Universe, options: Learner.Options | None = None) -> None:
        super().__init__(universe, options)
        self.space = space_of(universe)
        self.conditions = self.space.conditions

    @abstractmethod
    def finish(self, notes: Notebook) -> Events:
        """The work done once the data have ended. It is not resumed after an event that halts."""

    def hear_word(self, state: State, word: Word, earlier: Lexicon) -> Events:
        """The response to a word that has just been recorded in the `earlier` lexicon."""
        yield from ()

    def hear_form(self, state: State, datum: Datum) -> Events:
        """The response to a form with no morphemes."""
        notes = self.notebook(state, [])
        yield from notes.learn_phonotactics(datum.label, spoken(datum), datum.readings[0])
        yield from notes.rerank()

    def fillings(self, notes: Notebook, form: Form) -> Iterable[int]:
        """The inputs that must give a word: by default, all that agree with the lexicon."""
        return form.lexica(notes.known, notes.plus)

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        return super().ignored(data) | OWN_START

    def start(self, chance: Chance) -> Events:
        yield Started(self.conditions.rank(0))

    def step(self, state: State, datum: Datum, chance: Chance) -> Events:
        if len(datum.readings) > 1 and not datum.word:
            raise OlsimError(f"'{datum.label}' has several readings; a lexicon learner needs one")
        if not datum.word:
            yield from self.hear_form(state, datum)
        elif datum.word not in state.lexicon.words:
            recording = list(self._record(state, datum.word))
            yield from recording
            yield from self.hear_word(fold(state, recording), datum.word, state.lexicon)

    def at_rest(self, state: State, datum: Datum) -> bool:
        if datum.word:
            return datum.word in state.lexicon.words
        return super().at_rest(state, datum)

    def conclude(self, state: State, chance: Chance) -> Events:
        notes = self.notebook(state)
        for event in self.finish(notes):
            if event.opens_step or isinstance(event, HALTS):
                yield from notes.rerank()
            if isinstance(event, HALTS):
                yield from self.halt(event)
                return
            yield event
        yield from notes.rerank()
        if reason := self._first_mistake(notes):
            yield from self.halt(Failed(reason))

    def halt(self, event: Event) -> Events:
        """Stop on words, and blame them only if the learner's own assumptions are known to hold."""
        if self.counterexample:
            yield Noted(
                f"{self.counterexample} The learner assumes that it is, so the words may be "
                "learnable: cpr-search tells."
            )
        elif not self.output_driven:
            yield Noted("The fault may lie with its own assumptions: cpr-search makes fewer.")
        if isinstance(event, Contradicted) and not self.output_driven:
            event = Failed(f"it takes each word as its own input, and {event.describe(self.con)}")
        yield event

    def notebook(self, state: State, words: Iterable[Word] | None = None) -> Notebook:
        return Notebook(state, self.space, words)

    @cached_property
    def listed(self) -> bool:
        """Whether the universe lists every input of a feature system, with every candidate."""
        system = self.universe.system
        if system is None or not system.listable or system.candidates != "all":
            return False
        return system.inputs == list(system.rich_base())

    @cached_property
    def counterexample(self) -> str | None:
        """A sentence that shows that the system is not output-driven, if that can be shown."""
        system = self.universe.system
        return counterexample(system, self.con) if system and self.listed else None

    @cached_property
    def output_driven(self) -> bool:
        """Whether the system is known to be."""
        if self.listed:
            return not self.counterexample
        return self.universe.system is not None and plainly_output_driven(self.universe.system)

    def _record(self, state: State, word: Word) -> Events:
        """A new allomorph may change how a morpheme's features line up, which unsets them all."""
        recorded = Recorded(word, self.space.width)
        yield recorded
        if not self.space.aligned:
            return
        lexicon = recorded.apply(state).lexicon
        for name in dict.fromkeys(word.names):
            skeleton = self.space.skeleton(name, lexicon.entries[name])
            if entry := state.lexicon.entries.get(name):
                if self.space.skeleton(name, entry).outline == skeleton.outline:
                    continue
                notes = self.notebook(state, [next(iter(entry.words))])
                features = notes.paradigm.spans[name].features & notes.known
                yield from notes.retract(features, f"it has a new allomorph in {word.spelled}")
            yield Aligned(name, skeleton.show(0, 0), skeleton.length, len(skeleton.slots))

    def _first_mistake(self, notes: Notebook) -> str | None:
        for form in notes.forms:
            for values in self.fillings(notes, form):
                parts = form.parts(values)
                if parts and not self.space.gives(parts, form.word.output, notes.hierarchy):
                    reason = mistake(self.space, form.word, parts, notes.hierarchy)
                    if form.features & notes.unset:
                        return f"features that it left unset matter: {reason}"
                    return reason
        return None


def spoken(datum: Datum) -> str:
    return datum.output or datum.label


def learn_phonotactics(notes: Notebook) -> Events:
    """Take each word's output as its own input."""
    yield Began("phonotactics")
    for form in notes.forms:
        yield from notes.learn_phonotactics(form.word.label, form.word.spelled, form.identity)

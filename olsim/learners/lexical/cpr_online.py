from collections.abc import Iterable, Sequence

from olsim.learners.base import Events
from olsim.learners.events.lexical import Relied, Withdrew
from olsim.learners.events.ranking import Contradicted, Failed
from olsim.learners.lexical.base import spoken
from olsim.learners.lexical.cpr import Cpr
from olsim.learners.lexical.notebook import Knowledge, Notebook
from olsim.learners.lexical.paradigm import Group, distinct
from olsim.learners.lexical.skeleton import outline_of
from olsim.learners.lexicon import Inference, Lexicon, Slot
from olsim.learners.state import State
from olsim.ot.data import Datum, Word
from olsim.ot.errors import TooLargeError
from olsim.ot.readings import Reading

MAX_REAL_WORDS = 2_000


class CprOnline(Cpr):
    """CPR, one word at a time: it concludes what it can, and takes back what a later word upsets.

    Merchant (2008, 2.1.3) only mentions an online version. "Has not alternated" can stop being
    true, so such settings are provisional, and each inference records those that it rests on. Once
    all the words are heard, it knows what `cpr` knows. It assigns defaults when the data end.
    """

    def admit(self, data: Sequence[Datum]) -> None:
        words = sum(1 for datum in data if datum.word)
        if self.space.aligned and words > MAX_REAL_WORDS:
            raise TooLargeError(
                f"it looks over all its words at each new one, so the limit is {MAX_REAL_WORDS:,} "
                f"and there are {words:,}; use cpr, or cpr-search with online = true"
            )

    def hear_form(self, state: State, datum: Datum) -> Events:
        notes = self.notebook(state)
        before = notes.knowledge
        for event in self._learn_output(notes, datum.label, spoken(datum), datum.readings[0]):
            yield event
            if isinstance(event, Contradicted):
                return
        yield from self._deduce_anew(notes, before, [], spoken(datum))

    def hear_word(self, state: State, word: Word, earlier: Lexicon) -> Events:
        notes = self.notebook(state)
        before = notes.knowledge
        source = word.spelled
        _, alternating = notes.paradigm.surface(notes.everything)
        features = _provisional(notes) & alternating
        yield from notes.retract(features, f"it alternates in {source}")
        realigned = self.space.realigned(word, earlier, state.lexicon)
        fallen = {*notes.paradigm.named(features), *map(outline_of, realigned)}
        upset = [i for i in notes.inferences if not fallen.isdisjoint(i.premises)]
        yield from self._withdraw(notes, upset, f"it rested on a setting that {source} upset")

        form = next(form for form in notes.forms if form.word == word)
        for event in self._learn_output(notes, word.label, source, form.identity):
            if isinstance(event, Contradicted):
                yield from self.halt(event)
                return
            yield event
        news = [notes.forms.index(form), *(i for m in realigned for i in notes.paradigm.having[m])]
        yield from self._deduce_anew(notes, before, news, source)

    def finish(self, notes: Notebook) -> Events:
        return self.complete(notes)

    def examine(self, notes: Notebook, group: Group) -> Events:
        before = notes.knowledge
        yield from super().examine(notes, group)
        if notes.knowledge == before:
            return
        inference = Inference(
            notes.paradigm.named(notes.known & ~before.known),
            self.conditions.ercs(notes.store & ~before.store),
            self._premises(notes, group, before),
        )
        notes.inferences.add(inference)
        yield Relied(inference)

    def _premises(self, notes: Notebook, group: Group, before: Knowledge) -> tuple[Slot, ...]:
        """Every stored ERC took part in the tests, but only the settings of these morphemes."""
        paradigm = notes.paradigm
        used = paradigm.features(group) & before.known
        premises = set(paradigm.named(used & _provisional(notes)))
        if self.space.aligned:
            spans = distinct(notes.forms[i] for i in group)
            premises.update(outline_of(span.skeleton.morpheme) for span in spans)
        for earlier in notes.inferences:
            if earlier.ercs or paradigm.find(earlier.slots) & used:
                premises.update(earlier.premises)
        features = paradigm.named(paradigm.find(premises))
        return (*features, *sorted(premises.difference(features)))

    def _learn_output(self, notes: Notebook, label: str, source: str, reading: Reading) -> Events:
        """Take an output as its own input. That is certain, so any guesses give way to it."""
        if not self.conditions.consistent(notes.store | self.conditions.of(reading)):
            yield from self._withdraw(notes, notes.inferences, f"{source} contradicts the store")
        for event in notes.learn_phonotactics(label, source, reading):
            if isinstance(event, Contradicted):
                yield from notes.rerank()
            yield event

    def _deduce_anew(
        self, notes: Notebook, before: Knowledge, words: list[int], source: str
    ) -> Events:
        plus, alternating = notes.paradigm.surface(notes.everything)
        yield from notes.assign(notes.unset & ~alternating, plus, "non-alternation", source)
        notes.guessing = True
        for event in self.deduce(notes, [*words, *notes.affected(before)]):
            if not isinstance(event, Failed):  # a later word may yet upset the cause
                yield event
        yield from notes.rerank()

    def _withdraw(self, notes: Notebook, inferences: Iterable[Inference], cause: str) -> Events:
        for inference in sorted(inferences):
            notes.inferences.remove(inference)
            yield Withdrew(inference)
            yield from notes.retract(notes.paradigm.find(inference.slots) & notes.known, cause)
            yield from notes.drop(self.conditions.rows(inference.ercs) & notes.guesses, cause)


def _provisional(notes: Notebook) -> int:
    """The features that are set, but not by an inference."""
    return notes.known & ~notes.paradigm.find(s for i in notes.inferences for s in i.slots)

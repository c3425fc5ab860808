from olsim.learners.base import Events
from olsim.learners.events.lexical import Relied, Withdrew, spoken
from olsim.learners.events.ranking import Contradicted, Failed
from olsim.learners.lexical.cpr import Cpr
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.paradigm import Group
from olsim.learners.lexicon import Inference
from olsim.learners.state import State
from olsim.ot.data import Datum


class CprOnline(Cpr):
    """CPR, one word at a time: it concludes what it can, and takes back what a later word upsets.

    Merchant (2008, 2.1.3) only mentions an online version. "Has not alternated" can stop being
    true, so such settings are provisional, and each inference records those that it rests on. Once
    all the words are heard, it knows what `cpr` knows. It assigns defaults when the data end.
    """

    def hear(self, state: State, datum: Datum) -> Events:
        notes = self.notebook(state)
        before, source = notes.knowledge, spoken([datum.label])
        new = [i for i, form in enumerate(notes.forms) if form.word == datum.word]
        plus, alternating = notes.paradigm.surface(range(len(notes.forms)))

        if fallen := _provisional(notes) & alternating:
            yield from notes.retract(fallen, f"it alternates in {source}")
            upset = {i for i in notes.inferences if notes.paradigm.find(i.premises) & fallen}
            yield from self._withdraw(notes, upset, f"it rested on a setting that {source} upset")

        mapping = datum.readings[0]
        if not self.conditions.consistent(notes.store | self.conditions.of(mapping)):
            yield from self._withdraw(notes, notes.inferences, f"{source} contradicts the store")
        for event in notes.learn_phonotactics(datum.label, mapping):
            if isinstance(event, Contradicted):
                yield from notes.rerank()
                yield event
                return
            yield event

        yield from notes.assign(notes.unset & ~alternating, plus, "non-alternation", source)
        notes.guessing = True
        for event in self.deduce(notes, [*new, *notes.affected(before)]):
            if not isinstance(event, Failed):  # a later word may yet upset the cause
                yield event
        yield from notes.rerank()

    def finish(self, notes: Notebook) -> Events:
        return self.complete(notes)

    def examine(self, notes: Notebook, group: Group) -> Events:
        before = notes.knowledge
        yield from super().examine(notes, group)
        if notes.knowledge == before:
            return
        # Every stored ERC took part in the tests, but only the settings of these morphemes.
        paradigm = notes.paradigm
        used = paradigm.features(group) & before.known
        premises = used & _provisional(notes)
        for earlier in notes.inferences:
            if earlier.ercs or paradigm.find(earlier.slots) & used:
                premises |= paradigm.find(earlier.premises)
        inference = Inference(
            paradigm.named(notes.known & ~before.known),
            self.conditions.ercs(notes.store & ~before.store),
            paradigm.named(premises),
        )
        notes.inferences.add(inference)
        yield Relied(inference)

    def _withdraw(self, notes: Notebook, inferences: set[Inference], cause: str) -> Events:
        for inference in sorted(inferences):
            notes.inferences.remove(inference)
            yield Withdrew(inference)
            yield from notes.retract(notes.paradigm.find(inference.slots), cause)
            yield from notes.drop(self.conditions.rows(inference.ercs) & notes.guesses, cause)


def _provisional(notes: Notebook) -> int:
    """The features that are set, but not by an inference."""
    return notes.known & ~notes.paradigm.find(s for i in notes.inferences for s in i.slots)

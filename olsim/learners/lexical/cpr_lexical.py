from collections.abc import Iterable
from functools import reduce
from operator import and_, or_

from olsim.learners.base import Events
from olsim.learners.events.lexical import Began, Tested
from olsim.learners.events.ranking import Failed
from olsim.learners.lexical.base import LexiconLearner
from olsim.learners.lexical.notebook import LocalLexica, Notebook
from olsim.learners.lexical.pairs import Agenda
from olsim.learners.lexical.paradigm import Group, signs


class CprLexical(LexiconLearner):
    """CPR without the join: contrast pairs set features, and only whole words give ERCs.

    From Merchant (2008, 2.1-2.2). He stores the errors that MRCD meets and draws among tied pairs;
    this takes the ERCs against all rivals, which makes the result independent of the pairs' order,
    and takes tied pairs alphabetically. A pair is tried again only when the store or one of its
    own morphemes has changed, as he suggests.
    """

    def finish(self, notes: Notebook) -> Events:
        yield from self.set_steady_features(notes)
        yield from self.deduce(notes, notes.everything)
        yield from self.complete(notes)

    def set_steady_features(self, notes: Notebook) -> Events:
        """Stage 1: a feature that does not alternate has its surface value."""
        yield Began("initial lexicon")
        plus, alternating = notes.paradigm.surface(notes.everything)
        yield from notes.assign(notes.unset & ~alternating, plus, "non-alternation", "all words")

    def deduce(self, notes: Notebook, words: Iterable[int]) -> Events:
        """Stage 2: examine these words and their pairs, then all that this affects, and so on.

        What has no consistent local lexicon gives `Failed`, and is passed over if that is ignored.
        """
        agenda = Agenda(notes.pairs)
        agenda.add(words, notes.known, notes.plus)
        for group in agenda:
            before = notes.knowledge
            yield from self.examine(notes, group)
            if notes.knowledge != before:
                agenda.add(notes.affected(before), notes.known, notes.plus)
                agenda.discard(group)

    def examine(self, notes: Notebook, group: Group) -> Events:
        """Learn from a fully specified word, or from a contrast pair."""
        if len(group) == 1:
            yield from notes.learn_word(group[0], notes.plus)
            return
        paradigm = notes.paradigm
        unset = paradigm.features(group) & notes.unset
        lexica = notes.local_lexica(group)
        spoken = paradigm.spoken(group)
        yield Tested(paradigm.labels(group), spoken, paradigm.named(unset), signs(lexica, unset))
        if lexica:
            yield from self.extract(notes, group, lexica)
        else:
            yield Failed(f"no local lexicon of {spoken} is consistent")

    def extract(self, notes: Notebook, pair: Group, lexica: LocalLexica) -> Events:
        """Set the features on which the consistent local lexica agree."""
        always = reduce(and_, lexica)
        sometimes = reduce(or_, lexica)
        agreed = notes.paradigm.features(pair) & notes.unset & (always | ~sometimes)
        if agreed:
            yield from notes.assign(agreed, always, "contrast", notes.paradigm.spoken(pair))

    def complete(self, notes: Notebook) -> Events:
        """Stage 3: what is still unset gets its default, and every word gives its ERCs."""
        yield Began("defaults")
        notes.guessing = bool(notes.unset)
        defaults = notes.paradigm.defaults(notes.known, notes.plus)
        yield from notes.assign(notes.unset, defaults, "default", "")
        for i in notes.everything:
            yield from notes.learn_word(i, notes.plus)
        notes.guessing = True
        for i in notes.everything:
            yield from notes.commit(i)

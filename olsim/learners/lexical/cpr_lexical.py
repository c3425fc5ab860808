from collections.abc import Iterable
from functools import reduce
from operator import and_, or_

from olsim.learners.base import Events
from olsim.learners.events.lexical import Began, Tested, spoken
from olsim.learners.events.ranking import Failed
from olsim.learners.lexical.base import LexiconLearner
from olsim.learners.lexical.notebook import LocalLexica, Notebook
from olsim.learners.lexical.paradigm import Group, signs
from olsim.ot.errors import TooLargeError

MAX_UNSET_IN_A_PAIR = 18


class CprLexical(LexiconLearner):
    """CPR without the join: contrast pairs set features, and only whole words give ERCs.

    From Merchant (2008, 2.1-2.2). He stores the errors that MRCD meets and draws among tied pairs;
    this takes the ERCs against all rivals, which makes the result independent of the pairs' order,
    and takes tied pairs alphabetically. A pair is tried again only when the store or one of its
    own morphemes has changed, as he suggests.
    """

    def finish(self, notes: Notebook) -> Events:
        yield from self.set_steady_features(notes)
        yield from self.deduce(notes, range(len(notes.forms)))
        yield from self.complete(notes)

    def set_steady_features(self, notes: Notebook) -> Events:
        """Stage 1: a feature that does not alternate has its surface value."""
        yield Began("initial lexicon")
        plus, alternating = notes.paradigm.surface(range(len(notes.forms)))
        yield from notes.assign(notes.unset & ~alternating, plus, "non-alternation", "all words")

    def deduce(self, notes: Notebook, words: Iterable[int]) -> Events:
        """Stage 2: examine these words and their pairs, then all that this affects, and so on.

        What has no consistent local lexicon gives `Failed`, and is passed over if that is ignored.
        """
        agenda = _agenda(notes, words, [])
        while agenda:
            group, before = agenda.pop(), notes.knowledge
            yield from self.examine(notes, group)
            if notes.knowledge != before:
                agenda = _agenda(notes, notes.affected(before), agenda)
                agenda = [other for other in agenda if other != group]

    def examine(self, notes: Notebook, group: Group) -> Events:
        """Learn from a fully specified word, or from a contrast pair."""
        if len(group) == 1:
            yield from notes.learn_word(group[0], notes.plus)
            return
        words, unset = notes.paradigm.labels(group), notes.paradigm.features(group) & ~notes.known
        lexica = notes.local_lexica(group)
        yield Tested(words, notes.paradigm.named(unset), signs(lexica, unset))
        if lexica:
            yield from self.extract(notes, group, lexica)
        else:
            yield Failed(f"no local lexicon of {spoken(words)} is consistent")

    def extract(self, notes: Notebook, pair: Group, lexica: LocalLexica) -> Events:
        """Set the features on which the consistent local lexica agree."""
        always, sometimes = reduce(and_, lexica), reduce(or_, lexica)
        if agreed := notes.paradigm.features(pair) & ~notes.known & (always | ~sometimes):
            yield from notes.assign(agreed, always, "contrast", spoken(notes.paradigm.labels(pair)))

    def complete(self, notes: Notebook) -> Events:
        """Stage 3: what is still unset is minus, and every word gives its ERCs."""
        yield Began("defaults")
        notes.guessing = bool(notes.unset)
        yield from notes.assign(notes.unset, 0, "default", "")
        for word in range(len(notes.forms)):
            yield from notes.learn_word(word, notes.plus)


def _agenda(notes: Notebook, words: Iterable[int], waiting: list[Group]) -> list[Group]:
    """From the end: fully specified words, then pairs by their number of unset features."""
    words, features, unset = list(words), notes.paradigm.features, notes.unset
    groups = notes.paradigm.contrast_pairs(words).union(waiting, zip(words))
    sized = [((features(group) & unset).bit_count(), group) for group in groups]
    due = sorted([(n, group) for n, group in sized if bool(n) == (len(group) > 1)], reverse=True)
    if due and due[0][0] > MAX_UNSET_IN_A_PAIR:
        raise TooLargeError(
            f"the contrast pair {' ~ '.join(notes.paradigm.labels(due[0][1]))} has {due[0][0]} "
            f"unset features; the limit is {MAX_UNSET_IN_A_PAIR}, so use odl or shorter morphemes"
        )
    return [group for _, group in due]

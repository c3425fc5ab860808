from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations
from operator import or_

from olsim.learners.base import Events
from olsim.learners.chance import Chance
from olsim.learners.events.lexical import Began, Reason, Tested, spoken
from olsim.learners.events.ranking import Failed, Noted
from olsim.learners.lexical.base import LexiconLearner, learn_phonotactics
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.output_driven import counterexample
from olsim.learners.lexical.paradigm import Group, assignments, in_order, signs


class Odl(LexiconLearner):
    """The Output-Driven Learner: it tests one disparity at a time, and not every local lexicon.

    From Tesar (2014), known through a summary of its three steps. It takes ERCs against all
    rivals, and where several words or features would do, the first in alphabetical order. When it
    sets the fewest features, the words that are already right must stay consistent too; without
    that it learns a superset of two stress-length languages. What it need not set stays unset.
    """

    def start(self, chance: Chance) -> Events:
        yield from super().start(chance)
        if sentence := counterexample(self.system, self.con):
            yield Noted(f"{sentence} odl assumes that it is, and so may set features wrongly.")

    def finish(self, notes: Notebook) -> Events:
        yield from learn_phonotactics(notes)
        words = range(len(notes.forms))
        settled = None
        while failing := [i for i in words if not self._right(notes, i, _mismatched(notes, i))]:
            before = notes.knowledge
            yield from self._single_forms(notes, notes.affected(settled) if settled else words)
            settled = notes.knowledge
            if notes.knowledge == before:
                yield from self._contrast_pair(notes, failing)
            if notes.knowledge == before:
                yield from self._induce(notes, failing)
        # In an output-driven system the unset features are now free. In another they may not be.
        for i in words:
            if not self._right(notes, i, [notes.plus]):
                yield Failed(f"it is wrong on {notes.forms[i].word.label} if unset means minus")

    def _right(self, notes: Notebook, word: int, lexica: Iterable[int]) -> bool:
        hierarchy = self.conditions.rank(notes.store)
        needs = (notes.needs((word,), values) for values in lexica)
        return all(rows is not None and self.conditions.holds(rows, hierarchy) for rows in needs)

    def _single_forms(self, notes: Notebook, words: Iterable[int]) -> Events:
        waiting = set(words)
        while waiting:
            word, before = min(waiting), notes.knowledge
            waiting.remove(word)
            yield from self._test(notes, (word,), "single form")
            if notes.knowledge != before:
                waiting.update(notes.affected(before))

    def _contrast_pair(self, notes: Notebook, failing: list[int]) -> Events:
        """Test the pairs in which an unset feature alternates, until one sets a feature."""
        known = notes.known
        for pair in sorted(notes.paradigm.contrast_pairs(failing)):
            if notes.known == known and notes.paradigm.surface(pair)[1] & ~known:
                yield from self._test(notes, pair, "contrast")

    def _test(self, notes: Notebook, group: Group, reason: Reason) -> Events:
        """Set each feature that cannot have its other value, even with the rest as they surface.

        Features that alternate within the group have no one surface value, so all are tried.
        """
        if not (unset := notes.paradigm.features(group) & ~notes.known):
            return
        plus, alternating = notes.paradigm.surface(group)
        free, steady = unset & alternating, unset & ~alternating
        nearest = [notes.plus | plus & steady | values for values in assignments(free)]
        flips = [0] * bool(free) + [1 << bit for bit in in_order(steady)]
        lexica = [values ^ flip for flip in flips for values in nearest]
        fit = [values for values in lexica if notes.needs(group, values) is not None]
        words, unfit = notes.paradigm.labels(group), sorted(set(lexica).difference(fit))
        named = notes.paradigm.named(unset)
        yield Tested(words, named, signs(fit, unset), signs(unfit, unset), exhaustive=False)

        if free and not fit:
            yield Failed(f"no local lexicon of {spoken(words)} is consistent")
            return
        values = plus & steady | (fit[0] & free if free else 0)
        varying = reduce(or_, [other ^ values for other in fit], 0)
        yield from self._set(notes, unset & ~varying, values, reason, spoken(words))

    def _set(
        self, notes: Notebook, features: int, values: int, reason: Reason, source: str
    ) -> Events:
        """Where a newly set feature surfaces unfaithfully, the word tells of the ranking."""
        yield from notes.assign(features, values, reason, source)
        for word in notes.paradigm.containing(features):
            form = notes.forms[word]
            unfaithful = features & (values & form.minus | ~values & form.plus)
            if unfaithful and not form.plus & form.minus & ~notes.known:
                yield from notes.learn_word(word, notes.plus | form.plus & ~notes.known, "matched")

    def _induce(self, notes: Notebook, failing: list[int]) -> Events:
        """Guess that a failing word's unset features do not matter, or that the fewest do."""
        yield Began("induction")
        notes.guessing = True
        for word in failing:
            for values in _mismatched(notes, word):
                if notes.needs((word,), values) and not self._right(notes, word, [values]):
                    yield from notes.learn_word(word, values, "mismatched")
                    return
        yield from self._fewest_features(notes, failing)

    def _fewest_features(self, notes: Notebook, failing: list[int]) -> Events:
        """The words that are already right must stay so, with their unset features mismatched."""
        context = notes.store
        for word in set(range(len(notes.forms))).difference(failing):
            for values in _mismatched(notes, word):
                context |= notes.needs((word,), values) or 0
        for word, features, values in _repairs(notes, failing):
            rows = notes.needs((word,), values)
            if rows is not None and self.conditions.consistent(context | rows):
                source = spoken(notes.paradigm.labels((word,)))
                yield from self._set(notes, features, values, "fewest features", source)
                return
        yield Failed(f"no setting makes {notes.forms[failing[0]].word.label} consistent")


def _repairs(notes: Notebook, words: list[int]) -> Iterator[tuple[int, int, int]]:
    """A word, some unset features, fewest first, and an input with only those as they surface."""
    unset = {i: [1 << b for b in in_order(notes.forms[i].features & ~notes.known)] for i in words}
    for size in range(1, max(map(len, unset.values())) + 1):
        for word in words:
            for features in map(sum, combinations(unset[word], size)):
                for values in _mismatched(notes, word):
                    yield word, features, values ^ features


def _mismatched(notes: Notebook, word: int) -> list[int]:
    """The inputs furthest from a word. There is one, unless a morpheme alternates within it."""
    form = notes.forms[word]
    free = form.plus & form.minus & ~notes.known
    return [notes.plus | form.minus & ~form.plus & ~notes.known | v for v in assignments(free)]

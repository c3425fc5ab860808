from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import or_

from olsim.learners.base import Events
from olsim.learners.chance import Chance
from olsim.learners.events import Event
from olsim.learners.events.lexical import Began, Reason, Tested
from olsim.learners.events.ranking import Failed, Noted
from olsim.learners.lexical.base import LexiconLearner, learn_phonotactics
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.paradigm import Form, Group, in_order, signs
from olsim.learners.lexical.skeleton import assignments
from olsim.learners.lexicon import Lexicon
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError, TooLargeError

MAX_UNSET_IN_A_WORD = 16
"""At the end, unless the system is known to be output-driven."""


class Odl(LexiconLearner):
    """The Output-Driven Learner: it tests one disparity at a time, and not every local lexicon.

    From Tesar (2014), known through a summary of its three steps. It takes ERCs against all
    rivals, and where several words or features would do, the first in alphabetical order. When it
    sets the fewest features, the words that are already right must stay consistent too; without
    that it learns a superset of two stress-length languages. What it need not set stays unset.
    """

    def admit(self, data: Sequence[Datum]) -> None:
        """Its tests change one feature and leave the rest, so each such change must give a form."""
        lexicon = Lexicon.of((datum.word for datum in data if datum.word), self.space.width)
        for name, entry in sorted(lexicon.entries.items()):
            skeleton = self.space.skeleton(name, entry)
            if not skeleton.free:
                raise OlsimError(
                    f"it tests one feature at a time, but those that alternate in {name}, "
                    f"{skeleton.show(0, 0)}, do not combine freely; use cpr or cpr-search"
                )

    def start(self, chance: Chance) -> Events:
        yield from super().start(chance)
        if self.counterexample:
            risk = "odl assumes that it is, and so may set features wrongly."
            yield Noted(f"{self.counterexample} {risk}")

    def halt(self, event: Event) -> Events:
        for other in super().halt(event):
            if not (self.counterexample and isinstance(other, Noted)):  # it said so at the start
                yield other

    def finish(self, notes: Notebook) -> Events:
        yield from learn_phonotactics(notes)
        settled = None
        while failing := [i for i in notes.everything if not _right(notes, i)]:
            before = notes.knowledge
            words = notes.affected(settled) if settled else notes.everything
            yield from self._single_forms(notes, words)
            settled = notes.knowledge
            if notes.knowledge == before:
                yield from self._contrast_pair(notes, failing)
            if notes.knowledge == before:
                yield from self._induce(notes, failing)

    def fillings(self, notes: Notebook, form: Form) -> Iterable[int]:
        """In an output-driven system the furthest inputs vouch for all the nearer ones."""
        if self.output_driven:
            return _mismatched(notes, form)
        unset = (form.features & notes.unset).bit_count()
        if unset > MAX_UNSET_IN_A_WORD:
            raise TooLargeError(
                f"odl left {unset} features of {form.word.spelled} unset, and the system may not "
                f"be output-driven; the limit for checking them is {MAX_UNSET_IN_A_WORD}"
            )
        return super().fillings(notes, form)

    def _single_forms(self, notes: Notebook, words: Iterable[int]) -> Events:
        waiting = set(words)
        while waiting:
            i = min(waiting)
            waiting.remove(i)
            before = notes.knowledge
            yield from self._test(notes, (i,), "single form")
            if notes.knowledge != before:
                waiting.update(notes.affected(before))

    def _contrast_pair(self, notes: Notebook, failing: list[int]) -> Events:
        """Test the pairs in which an unset feature alternates, until one sets a feature."""
        unset = notes.unset
        for pair in sorted(notes.pairs.of(failing)):
            _, alternating = notes.paradigm.surface(pair)
            if alternating & unset:
                yield from self._test(notes, pair, "contrast")
            if notes.unset != unset:
                return

    def _test(self, notes: Notebook, group: Group, reason: Reason) -> Events:
        """Set each feature that cannot have its other value, even with the rest as they surface.

        Features that alternate within the group have no one surface value, so all are tried.
        """
        paradigm = notes.paradigm
        unset = paradigm.features(group) & notes.unset
        if not unset:
            return
        plus, alternating = paradigm.surface(group)
        free = unset & alternating
        steady = unset & ~alternating
        nearest = [notes.plus | plus & steady | values for values in assignments(free)]
        flips = [1 << bit for bit in in_order(steady)]
        if free:
            flips.insert(0, 0)
        lexica = [values ^ flip for flip in flips for values in nearest]
        fit = [values for values in lexica if notes.needs(group, values) is not None]
        unfit = sorted(set(lexica).difference(fit))
        spoken = paradigm.spoken(group)
        yield Tested(
            paradigm.labels(group),
            spoken,
            paradigm.named(unset),
            signs(fit, unset),
            signs(unfit, unset),
            exhaustive=False,
        )

        if free and not fit:
            yield Failed(f"no local lexicon of {spoken} is consistent")
            return
        values = plus & steady | (fit[0] & free if free else 0)
        varying = reduce(or_, [other ^ values for other in fit], 0)
        yield from self._set(notes, unset & ~varying, values, reason, spoken)

    def _set(
        self, notes: Notebook, features: int, values: int, reason: Reason, source: str
    ) -> Events:
        """Where a newly set feature surfaces unfaithfully, the word tells of the ranking."""
        yield from notes.assign(features, values, reason, source)
        for i in notes.paradigm.containing(features):
            form = notes.forms[i]
            unfaithful = features & (values & form.minus | ~values & form.plus)
            if unfaithful and not form.plus & form.minus & notes.unset:
                yield from notes.learn_word(i, notes.plus | form.plus & notes.unset, "matched")

    def _induce(self, notes: Notebook, failing: list[int]) -> Events:
        """Guess that a failing word's unset features do not matter, or that the fewest do."""
        yield Began("induction")
        notes.guessing = True
        for i in failing:
            for values in _mismatched(notes, notes.forms[i]):
                if notes.needs((i,), values) and not _right(notes, i, [values]):
                    yield from notes.learn_word(i, values, "mismatched")
                    return
        yield from self._fewest_features(notes, failing)

    def _fewest_features(self, notes: Notebook, failing: list[int]) -> Events:
        """The words that are already right must stay so, with their unset features mismatched."""
        context = notes.store
        for i in set(notes.everything).difference(failing):
            for values in _mismatched(notes, notes.forms[i]):
                context |= notes.needs((i,), values) or 0
        for i, features, values in _repairs(notes, failing):
            rows = notes.needs((i,), values)
            if rows is not None and self.conditions.consistent(context | rows):
                source = notes.forms[i].word.spelled
                yield from self._set(notes, features, values, "fewest features", source)
                return
        yield Failed(f"no setting makes {notes.forms[failing[0]].word.label} consistent")


def _right(notes: Notebook, i: int, lexica: Iterable[int] | None = None) -> bool:
    """Whether BCD gives a word from these inputs, by default the furthest from it."""
    conditions = notes.conditions
    hierarchy = conditions.rank(notes.store)
    needs = (notes.needs((i,), values) for values in lexica or _mismatched(notes, notes.forms[i]))
    return all(rows is not None and conditions.holds(rows, hierarchy) for rows in needs)


def _repairs(notes: Notebook, words: list[int]) -> Iterator[tuple[int, int, int]]:
    """A word, some unset features, fewest first, and an input with only those as they surface."""
    unset = {i: [1 << b for b in in_order(notes.forms[i].features & notes.unset)] for i in words}
    for size in range(1, max(map(len, unset.values())) + 1):
        for i in words:
            for features in map(sum, combinations(unset[i], size)):
                for values in _mismatched(notes, notes.forms[i]):
                    yield i, features, values ^ features


def _mismatched(notes: Notebook, form: Form) -> list[int]:
    """The inputs furthest from a word. There is one, unless a morpheme alternates within it."""
    free = form.plus & form.minus & notes.unset
    furthest = notes.plus | form.minus & ~form.plus & notes.unset
    return [furthest | values for values in assignments(free)]

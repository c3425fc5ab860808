"""A lexicon learner's working copy of its state."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from olsim.learners.base import Events, revision
from olsim.learners.events.lexical import Assigned, Ground, Mapped, Reason, Retracted
from olsim.learners.events.ranking import Contradicted, Dropped, Failed, Stored
from olsim.learners.lexical.pairs import AlternatingPairs, ContrastPairs
from olsim.learners.lexical.paradigm import Form, Group, Paradigm, in_order
from olsim.learners.lexical.search import Solution
from olsim.learners.lexical.spaces import Space
from olsim.learners.state import State
from olsim.ot.data import Word
from olsim.ot.erc import Erc
from olsim.ot.ranking.rcd import minimal_conflict
from olsim.ot.readings import Reading

LocalLexica = dict[int, int]
"""For each consistent local lexicon, by its plus features, the rows it needs beyond the store."""


class Knowledge(NamedTuple):
    known: int
    plus: int
    store: int


class Notebook:
    """The state as sets of bits. Each change yields the events that make the same change to it.

    `known` is the features that are set, `plus` those set to plus, and `store` the stored ERCs.
    It may be opened on only some of the words, which is all that a local change needs.
    """

    def __init__(self, state: State, space: Space, words: Iterable[Word] | None = None) -> None:
        self.space = space
        self.conditions = space.conditions
        self.lexicon = state.lexicon
        """As it was when the notebook was opened."""
        self.paradigm = Paradigm(state.lexicon, space, words)
        self.forms = self.paradigm.forms
        self.known, self.plus = self.paradigm.read()
        self.store = self.conditions.rows(state.store.ercs)
        self.guesses = self.conditions.rows(state.store.guesses)
        self.given = self.certain
        """The ERCs that it owes to forms with no morphemes, if it was opened before any word's."""
        self.inferences = set(state.lexicon.inferences)
        self.hierarchy = state.hierarchy
        self.guessing = False
        """Whether the ERCs stored from now on rest on values that may be wrong."""
        self._cause: str | None = None
        self._viable: dict[int, tuple[Knowledge, LocalLexica]] = {}

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.known, self.plus, self.store)

    @property
    def unset(self) -> int:
        return self.paradigm.all & ~self.known

    @property
    def certain(self) -> int:
        """The stored ERCs that are not guesses."""
        return self.store & ~self.guesses

    @property
    def everything(self) -> range:
        """All the words."""
        return range(len(self.forms))

    @cached_property
    def pairs(self) -> ContrastPairs:
        return (AlternatingPairs if self.space.aligned else ContrastPairs)(self.paradigm)

    def affected(self, since: Knowledge) -> Iterable[int]:
        """The words that may now have something new to tell."""
        if self.store != since.store:
            return self.everything
        return self.paradigm.containing(self.known ^ since.known | self.plus ^ since.plus)

    def needs(self, group: Group, values: int) -> int | None:
        """What a local lexicon needs beyond the store, or None if it is inconsistent.

        A word that has several derivations from its input needs what they all need.
        """
        rows = 0
        for i in group:
            derivations = self.forms[i].derivations(values)
            if len(derivations) == 1:
                rows |= derivations[0].rows
                continue
            shared = self.conditions.shared(self.store, frozenset(d.rows for d in derivations))
            if shared is None:
                return None
            rows |= shared
        return self.conditions.beyond(self.store, rows)

    def local_lexica(self, group: Group) -> LocalLexica:
        """Test every local lexicon. One that fails on either word alone fails on the pair."""
        shared = self.forms[group[0]].features & self.forms[group[-1]].features
        agreeing: dict[int, list[tuple[int, int]]] = {}
        for values, rows in self._viable_for(group[-1]).items():
            agreeing.setdefault(values & shared, []).append((values, rows))
        return {
            values | others: rows | more
            for values, rows in self._viable_for(group[0]).items()
            for others, more in agreeing.get(values & shared, ())
            if not rows or not more or self.conditions.consistent(self.store | rows | more)
        }

    def assign(self, features: int, values: int, reason: Reason, source: str) -> Events:
        for bit in in_order(features):
            self.known |= 1 << bit
            self.plus |= values & 1 << bit
            slot = self.paradigm.slots[bit]
            yield Assigned(slot, self._sign(bit), reason, source, self._entry(slot.morpheme))

    def retract(self, features: int, cause: str) -> Events:
        for bit in in_order(features):
            sign = self._sign(bit)
            self.known &= ~(1 << bit)
            self.plus &= ~(1 << bit)
            slot = self.paradigm.slots[bit]
            yield Retracted(slot, sign, cause, self._entry(slot.morpheme))

    def news(self, ercs: Iterable[Erc], store: int) -> tuple[Erc, ...]:
        """Those of the ERCs that the store and the earlier ones do not entail."""
        found = []
        for erc in ercs:
            if not self.conditions.entails(store, erc):
                found.append(erc)
                store |= self.conditions.rows([erc])
        return tuple(found)

    def keep(self, erc: Erc, source: str) -> Events:
        row = self.conditions.rows([erc])
        yield from self.drop(row & self.store, source)  # a guess that has become certain
        self.store |= row
        if self.guessing:
            self.guesses |= row
        self._cause = source
        yield Stored(erc, source, self.guessing)

    def drop(self, rows: int, cause: str) -> Events:
        if rows:
            self.store &= ~rows
            self.guesses &= ~rows
            self._cause = cause
            yield from map(Dropped, self.conditions.ercs(rows))

    def restore(self, earlier: Knowledge, cause: str) -> Events:
        """Take back all that was set and stored since."""
        yield from self.retract(self.known & ~earlier.known, cause)
        yield from self.drop(self.store & ~earlier.store, cause)

    def learn_word(self, i: int, values: int, ground: Ground = "lexicon") -> Events:
        """Store the ERCs of a word, with these features as plus in its input."""
        form = self.forms[i]
        rows = self.needs((i,), values)
        if rows is None:
            input = form.show(values)
            yield Failed(f"no ranking meets its ERCs and gives {form.word.spelled} from {input}")
        elif rows:
            yield from self._derive(form, values, rows, ground)

    def commit(self, i: int, within: int | None = None) -> Events:
        """Choose among a fully specified word's derivations, and store the ERCs of the one chosen.

        It is one that needs least beyond the rows `within`, which are by default the store.
        """
        form = self.forms[i]
        within = self.store if within is None else within
        choices = []
        for derivation in form.derivations(self.plus):
            beyond = self.conditions.beyond(within, derivation.rows)
            if derivation.twin is None and beyond is not None:
                choices.append((beyond.bit_count(), derivation.rows))
        if choices:
            _, chosen = min(choices, key=lambda choice: choice[0])
            if rows := self.conditions.beyond(self.store, chosen):
                yield from self._derive(form, self.plus, rows, "lexicon")

    def change(self, plus: int, reason: Reason, source: str) -> Events:
        """Give every feature a value, and leave alone those that have the right one."""
        yield from self.retract(self.known & (self.plus ^ plus), source)
        yield from self.assign(self.unset, plus, reason, source)

    def adopt(self, solution: Solution, reason: Reason, source: str) -> Events:
        """Change to a whole lexicon, and to ERCs that give every word from it."""
        store = solution.store
        yield from self.change(self.paradigm.values(solution.forms), reason, source)
        yield from self.drop(self.conditions.unentailed(store, self.guesses), source)
        self.guessing = True
        for i in self.everything:
            yield from self.commit(i, store)
        for erc in self.news(self.conditions.basis(store), self.store):
            yield from self.keep(erc, source)

    def learn_phonotactics(self, label: str, spoken: str, reading: Reading) -> Events:
        """Store the ERCs of a mapping that owes nothing to the lexicon, even if guesses imply them.

        It must not contradict the guesses alone.
        """
        rows = self.conditions.of(reading)
        beyond = self.conditions.beyond(self.certain, rows)
        if beyond is None:
            table = self.conditions.table(self.certain | rows)
            conflict = minimal_conflict(table, self.conditions.con)
            yield Contradicted(tuple([table.ercs[row] for row in conflict]))
        elif beyond:
            yield Mapped(label, spoken, reading.input, "phonotactics")
            yield from self._learn([reading], beyond, self.certain)

    def rerank(self, cause: str | None = None) -> Events:
        """Bring the hierarchy up to date, if the store has changed or there is another cause."""
        cause = self._cause or cause
        if cause is not None:
            before = self.hierarchy
            self.hierarchy = self.conditions.rank(self.store)
            self._cause = None
            yield from revision(before, self.hierarchy, cause)

    def _sign(self, bit: int) -> str:
        return "+" if self.plus >> bit & 1 else "-"

    def _entry(self, morpheme: str) -> str:
        return self.paradigm.spans[morpheme].show(self.known, self.plus)

    def _derive(self, form: Form, values: int, rows: int, ground: Ground) -> Events:
        yield Mapped(form.word.label, form.word.spelled, form.show(values), ground)
        mappings = [derivation.mapping for derivation in form.derivations(values)]
        yield from self._learn(mappings, rows, self.store)

    def _learn(self, readings: Sequence[Reading], rows: int, store: int) -> Events:
        for erc in self.news(self.conditions.ercs(rows), store):
            yield from self.keep(erc, _source(erc, readings))

    def _viable_for(self, i: int) -> LocalLexica:
        form = self.forms[i]
        now = Knowledge(self.known & form.features, self.plus & form.features, self.store)
        then, viable = self._viable.get(i, (None, {}))
        if now != then:
            tested = ((values, self.needs((i,), values)) for values in form.lexica(*now[:2]))
            viable = {values: rows for values, rows in tested if rows is not None}
            self._viable[i] = now, viable
        return viable


def _source(erc: Erc, readings: Sequence[Reading]) -> str:
    """The winner-loser pair that gives an ERC, unless it is only what several derivations share."""
    for reading in readings:
        if erc in reading.ercs.ercs:
            return reading.pair(reading.ercs.ercs.index(erc))
    return f"every derivation from /{readings[0].input}/"

"""A lexicon learner's working copy of its state."""

from collections.abc import Iterable
from typing import NamedTuple

from olsim.learners.base import Events, revision
from olsim.learners.events.lexical import Assigned, Ground, Mapped, Reason, Retracted, spoken
from olsim.learners.events.ranking import Contradicted, Dropped, Failed, Stored
from olsim.learners.lexical.conditions import Conditions
from olsim.learners.lexical.paradigm import Group, Paradigm, assignments, in_order
from olsim.learners.state import State
from olsim.ot.erc import Erc
from olsim.ot.ranking.rcd import minimal_conflict
from olsim.ot.readings import Reading
from olsim.ot.systems.system import System

LocalLexica = dict[int, int]
"""For each consistent local lexicon, by its plus features, the rows it needs beyond the store."""


class Knowledge(NamedTuple):
    known: int
    plus: int
    store: int


class Notebook:
    """The state as sets of bits. Each change yields the events that make the same change to it.

    `known` is the features that are set, `plus` those set to plus, and `store` the stored ERCs.
    """

    def __init__(self, state: State, system: System, conditions: Conditions) -> None:
        self.conditions, self.paradigm = conditions, Paradigm(state.lexicon, system)
        self.forms = self.paradigm.forms
        self.known, self.plus = self.paradigm.read(state.lexicon)
        self.store, self.guesses = conditions.rows(state.ercs), conditions.rows(state.store.guesses)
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

    def affected(self, since: Knowledge) -> list[int]:
        """The words that may now have something new to tell."""
        changed = self.known ^ since.known | self.plus ^ since.plus
        return self.paradigm.containing(changed if self.store == since.store else -1)

    def needs(self, group: Group, values: int) -> int | None:
        """What a local lexicon needs beyond the store, or None if it is inconsistent."""
        rows = 0
        for i in group:
            if (mapping := self.forms[i].mapping(values)) is None:
                return None
            rows |= self.conditions.of(mapping)
        return self.conditions.beyond(self.store, rows)

    def local_lexica(self, group: Group) -> LocalLexica:
        """Test every local lexicon. One that fails on either word alone fails on the pair."""
        first, second = self._viable_for(group[0]), self._viable_for(group[-1])
        shared = self.forms[group[0]].features & self.forms[group[-1]].features
        agreeing: dict[int, list[tuple[int, int]]] = {}
        for values, rows in second.items():
            agreeing.setdefault(values & shared, []).append((values, rows))
        store, consistent = self.store, self.conditions.consistent
        return {
            values | others: rows | more
            for values, rows in first.items()
            for others, more in agreeing.get(values & shared, ())
            if not rows or not more or consistent(store | rows | more)
        }

    def assign(self, features: int, values: int, reason: Reason, source: str) -> Events:
        for bit in in_order(features):
            self.known |= 1 << bit
            self.plus |= values & 1 << bit
            slot = self.paradigm.slots[bit]
            entry = self.paradigm.entry(slot.morpheme, self.known, self.plus)
            yield Assigned(slot, "-+"[values >> bit & 1], reason, source, entry)

    def retract(self, features: int, cause: str) -> Events:
        for bit in in_order(features):
            slot, value = self.paradigm.slots[bit], "-+"[self.plus >> bit & 1]
            self.known &= ~(1 << bit)
            self.plus &= ~(1 << bit)
            entry = self.paradigm.entry(slot.morpheme, self.known, self.plus)
            yield Retracted(slot, value, cause, entry)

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
        self.guesses |= row if self.guessing else 0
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

    def learn_word(self, word: int, values: int, ground: Ground = "lexicon") -> Events:
        """Store the ERCs of a word, with these features as plus in its input."""
        form = self.forms[word]
        mapping, rows = form.mapping(values), self.needs((word,), values)
        if rows == 0:
            return
        label, names = form.word.label, [morpheme.name for morpheme in form.word.morphemes]
        input = ", ".join(f"{name} {self.paradigm.entry(name, -1, values)}" for name in names)
        if mapping and rows:
            yield Mapped(label, input, ground)
            yield from self._learn(mapping, rows, self.store)
        else:
            yield Failed(f"no ranking meets its ERCs and gives {spoken([label])} from {input}")

    def learn_phonotactics(self, label: str, mapping: Reading) -> Events:
        """Store the ERCs of a mapping that owes nothing to the lexicon, even if guesses imply them.

        It must not contradict the guesses alone.
        """
        certain, rows = self.store & ~self.guesses, self.conditions.of(mapping)
        if (beyond := self.conditions.beyond(certain, rows)) is None:
            table = self.conditions.table(certain | rows)
            conflict = minimal_conflict(table, self.conditions.con)
            yield Contradicted(tuple([table.ercs[row] for row in conflict]))
        elif beyond:
            yield Mapped(label, mapping.input, "phonotactics")
            yield from self._learn(mapping, beyond, certain)

    def rerank(self) -> Events:
        """Bring the hierarchy up to date with the store."""
        if self._cause is not None:
            before, self.hierarchy = self.hierarchy, self.conditions.rank(self.store)
            yield from revision(before, self.hierarchy, self._cause)
            self._cause = None

    def _learn(self, mapping: Reading, rows: int, store: int) -> Events:
        for erc in self.news(self.conditions.ercs(rows), store):
            yield from self.keep(erc, mapping.pair(mapping.ercs.ercs.index(erc)))

    def _viable_for(self, word: int) -> LocalLexica:
        features = self.forms[word].features
        now = Knowledge(self.known & features, self.plus & features, self.store)
        then, viable = self._viable.get(word, (None, {}))
        if now != then:
            lexica = (now.plus | values for values in assignments(features & ~self.known))
            tested = ((values, self.needs((word,), values)) for values in lexica)
            viable = {values: rows for values, rows in tested if rows is not None}
            self._viable[word] = now, viable
        return viable

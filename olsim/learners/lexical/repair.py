"""Keeping a lexicon and ranking that give every word so far, with the least change at each word.

A change is to one entry, or to the hierarchy. Of single changes one to an entry is tried first, for
it needs a look at only that morpheme's words.
"""

from collections.abc import Iterator
from itertools import product

from olsim.learners.base import Events
from olsim.learners.events.lexical import Relied, Withdrew
from olsim.learners.events.ranking import Erred, Failed, Noted
from olsim.learners.lexical.fitting import Problem
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.obstacles import winner_instead
from olsim.learners.lexical.search import Option, Solution
from olsim.learners.lexical.skeleton import outline_of
from olsim.learners.lexical.spaces import Parts
from olsim.learners.lexicon import Inference, Lexicon
from olsim.learners.state import State
from olsim.ot.data import Word
from olsim.ot.erc import Erc
from olsim.ot.systems.features import Units

Forms = dict[str, Units]


class Repair:
    """The response to one datum. The forms to keep are those of the `earlier` lexicon."""

    def __init__(self, problem: Problem, state: State, earlier: Lexicon) -> None:
        self.problem = problem
        self.space = problem.space
        self.state = state
        self.earlier = earlier

    def take_in(self, word: Word) -> Events:
        source = word.spelled
        choices = {name: self._kept(name) for name in word.names}
        guess = {name: options[0].form for name, options in choices.items()}
        forms = self._first_fit(word, choices)
        yield from self._error(word, forms or guess)
        if forms is None:
            forms = next(filter(None, self._with_one_entry_changed(word, choices)), None)

        # Words that conflict go on doing so until one of their morphemes has a new allomorph.
        impasses = set(self.state.lexicon.inferences)
        upset = set(map(outline_of, self.space.realigned(word, self.earlier, self.state.lexicon)))
        lifted = [impasse for impasse in impasses if not upset.isdisjoint(impasse.premises)]
        yield from map(Withdrew, lifted)
        if lifted or (forms is None and not impasses):
            yield from self.search(source, forms or guess)
        else:
            yield from self._set(word, forms or guess, source)

    def search(self, source: str, fallback: Forms) -> Events:
        """Change only the hierarchy if that will do, and otherwise the fewest entries too."""
        solution = self._cheapest()
        notes = Notebook(self.state, self.space)
        if solution is None:
            yield from notes.change(notes.paradigm.values(fallback, notes.plus), "repair", source)
            yield from self._give_up()
            return
        yield from notes.adopt(solution, "repair", source)
        if not self.space.conditions.holds(notes.store, notes.hierarchy):
            yield from notes.rerank(source)

    def _cheapest(self) -> Solution | None:
        names = list(self.state.lexicon.entries)
        kept = {name: [Option(0, option.form) for option in self._kept(name)] for name in names}
        if solution := self.problem.solve(kept, patience=0):
            return solution
        changed = {
            name: [Option(1, option.form) for option in self._others(name)] for name in names
        }
        return self.problem.solve({name: kept[name] + changed[name] for name in names})

    def _give_up(self) -> Events:
        conflict = self.problem.conflict()
        assert conflict, "the search found no solution"
        if not self.space.aligned:
            yield Noted(f"No grammar fits: {conflict.text}")
            yield Failed("no values of the features give all the words so far")
            return
        yield Noted(f"No grammar fitted the first {len(self.state.lexicon.words):,} words")
        names = sorted({name for word in conflict.words for name in word.names})
        yield Relied(Inference((), (), tuple(map(outline_of, names))))

    def _held(self, name: str) -> Units | None:
        entry = self.earlier.entries.get(name)
        return None if entry is None else self.space.form(name, entry)

    def _kept(self, name: str) -> list[Option]:
        """The form that a morpheme has, or all its options if it is new or must give that up."""
        options = self.problem.options(name)
        held = self._held(name)
        return [option for option in options if option.form == held] or options

    def _others(self, name: str) -> list[Option]:
        kept = self._kept(name)
        return [option for option in self.problem.options(name) if option not in kept]

    def _with_one_entry_changed(
        self, word: Word, choices: dict[str, list[Option]]
    ) -> Iterator[Forms | None]:
        entries = self.state.lexicon.entries
        for name in sorted(choices, key=lambda name: len(entries[name].words)):
            yield self._first_fit(word, choices | {name: self._others(name)})

    def _first_fit(self, word: Word, choices: dict[str, list[Option]]) -> Forms | None:
        """Forms with which the hierarchy gives this word, and the others that they change."""
        entries = self.state.lexicon.entries
        for options in product(*choices.values()):
            forms = {name: option.form for name, option in zip(choices, options, strict=True)}
            changed = [name for name, form in forms.items() if form != self._held(name)]
            others = (other for name in changed for other in entries[name].words)
            if self._gives(word, forms) and all(self._gives(other, forms) for other in others):
                return forms
        return None

    def _gives(self, word: Word, forms: Forms) -> bool:
        return self.space.gives(self._parts(word, forms), word.output, self.state.hierarchy)

    def _parts(self, word: Word, forms: Forms) -> Parts:
        return tuple(
            (category, forms[name] if name in forms else self._held(name) or ())
            for name, category, _ in word.morphemes
        )

    def _error(self, word: Word, forms: Forms) -> Events:
        """If the grammar as it was, with these forms for new morphemes, gives something else."""
        new = {name: form for name, form in forms.items() if name not in self.earlier.entries}
        if not self._gives(word, new):
            rival = winner_instead(self.space, word, self._parts(word, new), self.state.hierarchy)
            yield Erred(rival.input.strip("/"), word.spelled, rival.loser, rival.erc or Erc(0, 0))

    def _set(self, word: Word, forms: Forms, source: str) -> Events:
        notes = Notebook(self.state, self.space, [word])
        return notes.change(notes.paradigm.values(forms, notes.plus), "repair", source)

from collections.abc import Generator
from typing import NamedTuple

from olsim.learners.base import Events
from olsim.learners.chance import Chance
from olsim.learners.events import Event
from olsim.learners.events.lexical import Began, Fitted, Supposed
from olsim.learners.events.ranking import Failed, Noted
from olsim.learners.lexical.base import HALTS, learn_phonotactics
from olsim.learners.lexical.cpr import Cpr
from olsim.learners.lexical.grammars import Prospect, narrow, prospects
from olsim.learners.lexical.notebook import Knowledge, Notebook
from olsim.learners.lexical.output_driven import counterexample
from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import Hierarchy, r_measure
from olsim.ot.ranking.typology import Language

MAX_SUPPOSITIONS = 20_000
_LISTED = 10


class Solution(NamedTuple):
    """A language that fits. The best sorts first, and no two have the same hierarchy."""

    paradigm: int
    minus_r: int
    hierarchy: Hierarchy
    knowledge: Knowledge
    language: Language


class CprSearch(Cpr):
    """CPR that searches where `cpr` would assign defaults, and keeps the most restrictive grammar.

    Merchant (2008, 3.4-3.5) leaves this open. The best grammar has the smallest inventory over the
    rich base, and then the smallest paradigm; of several, it takes one with the highest r-measure.
    In a system that is not output-driven, CPR's first two stages can rule out the only grammars
    that fit, so there it skips them.
    """

    def start(self, chance: Chance) -> Events:
        yield from super().start(chance)
        if sentence := counterexample(self.system, self.con):
            yield Noted(
                f"{sentence} So cpr-search trusts neither phonotactics nor non-alternation."
            )

    def finish(self, notes: Notebook) -> Events:
        for event in self._attempt(notes):
            if isinstance(event, HALTS):
                yield Noted("No grammar fits: no lexicon and ranking give all the words heard.")
            yield event

    def _attempt(self, notes: Notebook) -> Events:
        if not counterexample(self.system, self.con):
            yield from learn_phonotactics(notes)
            yield from self.set_steady_features(notes)
        yield from self.deduce(notes, range(len(notes.forms)))
        notes.guessing, root = True, notes.knowledge
        for inventory, tier in prospects(notes, self.universe):
            if solutions := (yield from self._search(notes, root, inventory, tier)):
                yield from self._adopt(notes, root, inventory, sorted(solutions))
                return
        yield from notes.restore(root, "backtracking")
        yield Failed("no values of the unset features give all the words")

    def _search(
        self, notes: Notebook, root: Knowledge, inventory: int, tier: list[Prospect]
    ) -> Generator[Event, None, list[Solution]]:
        """Find a lexicon for each of these languages that has one, depth first.

        A branch is entered only if a language that still lacks a lexicon may have one there.
        """
        found: dict[Language, Solution] = {}
        branches, tried = [(root, 0, 0, tier, 0)], 0
        while branches:
            parent, feature, value, hopes, depth = branches.pop()
            hopes = [hope for hope in hopes if hope.language not in found]
            known, plus = parent.known | feature, parent.plus | value
            if not (hopes := [n for hope in hopes if (n := narrow(notes, hope, known, plus))]):
                continue
            yield from notes.restore(parent, "backtracking")
            if feature:
                if (tried := tried + 1) > MAX_SUPPOSITIONS:
                    raise TooLargeError(
                        f"cpr-search gave up after supposing {MAX_SUPPOSITIONS:,} values, which is "
                        "the limit; give it fewer morphemes, or more words for each"
                    )
                (slot,) = notes.paradigm.named(feature)
                yield Supposed(slot, "+" if value else "-", depth, len(hopes))
                if not (yield from self._propagate(notes, feature, value)):
                    continue
            if notes.unset:
                feature = 1 << notes.unset.bit_length() - 1
                branches += [(notes.knowledge, feature, v, hopes, depth + 1) for v in (feature, 0)]
                continue
            for hope in hopes:
                if narrow(notes, hope, notes.known, notes.plus):
                    solution = found[hope.language] = self._solution(notes, hope.language)
                    yield Fitted(solution.hierarchy, inventory, solution.paradigm)
        return list(found.values())

    def _propagate(self, notes: Notebook, feature: int, value: int) -> Generator[Event, None, bool]:
        """Set a feature and all that follows. The result is whether that met no dead end."""
        yield from notes.assign(feature, value, "search", "")
        for event in self.deduce(notes, notes.paradigm.containing(feature)):
            if isinstance(event, Failed):
                return False
            yield event
        return True

    def _solution(self, notes: Notebook, language: Language) -> Solution:
        hierarchy = self.conditions.rank(self.conditions.rows(language.ercs))
        paradigm = len(self.system.paradigm(language.winners))
        r = r_measure(hierarchy, self.con.faithfulness)
        return Solution(paradigm, -r, hierarchy, notes.knowledge, language)

    def _adopt(
        self, notes: Notebook, root: Knowledge, inventory: int, solutions: list[Solution]
    ) -> Events:
        best, source = solutions[0], "the most restrictive grammar"
        yield Began("best grammar")
        if notes.knowledge != best.knowledge:
            yield from notes.restore(root, "backtracking")
            yield from notes.assign(notes.unset, best.knowledge.plus, "search", source)
        basis = self.conditions.basis(self.conditions.rows(best.language.ercs))
        for erc in notes.news(basis, notes.store):
            yield from notes.keep(erc, source)
        tied = [solution.hierarchy for solution in solutions if solution.paradigm == best.paradigm]
        if len(tied) > 1:
            listed = "; ".join(map(self.con.show_hierarchy, tied[:_LISTED]))
            more = f"; and {len(tied) - _LISTED} more" if tied[_LISTED:] else ""
            yield Noted(
                f"{len(tied)} grammars fit equally well, each with an inventory of {inventory} and "
                f"a paradigm of {best.paradigm}. It keeps the first: {listed}{more}."
            )

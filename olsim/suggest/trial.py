"""Finding the constraints for one way to cut the words and one direction for each alternation."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain
from math import inf
from typing import NamedTuple

from olsim.morphology.cuts import CutRow
from olsim.morphology.recutting import Precedents, derived, rederived
from olsim.ot.bits import members
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.rcd import rank
from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.ot.systems.segments.paths import BestPaths, Path, output_of
from olsim.suggest.alternations import Alternations, Derivation, Directions
from olsim.suggest.grammar import build_system
from olsim.suggest.pool import Contrast, Pool, is_unfaithful
from olsim.suggest.rivals import Processes
from olsim.suggest.selection import ANY_EXCEPTION, EXCEPTION, Preferences
from olsim.suggest.work import Effort

MOST_STEMS = 100
"""The constraints are chosen for a varied sample of the stems, which others join if they fail."""

_FIRST_STEMS = 60
_FIRST_WORDS = 240
_STEMS_ADDED = 10
_ROUNDS = 24
_OVERAPPLIED = 600
"""Rivals to begin with. The evaluator finds any others that matter."""
_RIVALS_A_WORD = 2
_RECUT = 1
"""What a stem adds in place of an exception, if it had only been cut wrongly."""
_STORED = 0.6
"""The complexity of a segment in the lexicon, or of an alternation in a stem."""
_DISPARITY = 12
"""That of a disparity in every word, so that the form heard elsewhere tends to be basic."""

Failures = dict[int, list[tuple[Path, Path]]]
"""The rows that come out wrong, with their words and the rivals that beat or tie them."""


class Result(NamedTuple):
    complexity: float
    processes: Processes
    constraints: tuple[int, ...]
    exceptions: frozenset[int]
    evidence: Preferences

    def without(self, rows: Collection[int]) -> "Result":
        complexity = self.complexity + EXCEPTION * len(rows)
        if rows and not self.exceptions:
            complexity += ANY_EXCEPTION
        return self._replace(complexity=complexity, exceptions=self.exceptions.union(rows))


def varied_rows(alternations: Alternations) -> list[int]:
    """The rows whose cuts are evident, taking in turn one of each kind."""
    cuts = alternations.cuts
    kinds: dict[object, list[int]] = defaultdict(list)
    for number, row in enumerate(cuts.rows):
        if not cuts.is_lone(number):
            affixes = [cuts.frame(column, pieces) for column, pieces in enumerate(row) if pieces]
            kinds[*alternations.in_stem(number), *affixes].append(number)
    # The larger kinds come first, and keep their share, so that exceptions do not crowd them out.
    turns = [
        ((i + 0.5) / len(rows) ** 0.5, row) for rows in kinds.values() for i, row in enumerate(rows)
    ]
    return [row for _, row in sorted(turns)]


class Trial:
    def __init__(
        self,
        alternations: Alternations,
        directions: Directions,
        pool: Pool,
        work: Effort,
        reversed_too: tuple[Directions, ...] = (),
    ) -> None:
        """The words must also come from the underlying forms of `reversed_too`."""
        self.alternations = alternations
        self.directions = directions
        self._pool = pool
        self._work = work
        self._reversed_too = reversed_too
        self._affixes = alternations.affix_forms(directions)
        self._rivals: list[tuple[int, Path, Path]] = []
        first = min(
            max(_FIRST_WORDS // len(alternations.cuts.templates), _STEMS_ADDED), _FIRST_STEMS
        )
        self._words = {row: self.derivations(row) for row in varied_rows(alternations)[:first]}
        self._lexical = self._lexical_complexity()

    def also(self, directions: Directions) -> "Trial":
        both = (*self._reversed_too, directions)
        return Trial(self.alternations, self.directions, self._pool, self._work, both)

    def gen_complexity(self) -> int:
        return self._processes(frozenset()).complexity

    def derivations(self, row: int) -> list[Derivation]:
        ways = (self.directions, *self._reversed_too)
        return list(
            dict.fromkeys(chain(*(self.alternations.derivations(row, way) for way in ways)))
        )

    def screen(self, bound: float, *, thorough: bool = False) -> Result | None:
        """The simplest constraints for the rivals known so far, if they come under the bound."""
        found = self._selected(self._alone_in_needing(EXCEPTION), bound, thorough)
        if found is None or not thorough:
            return found
        # A selection does not see what Gen would save without the stems that alone need some of it.
        left_out = found.exceptions | self._alone_in_needing(1)
        if left_out == found.exceptions:
            return found
        return self._selected(left_out, found.complexity, thorough) or found

    def _selected(self, left_out: frozenset[int], bound: float, thorough: bool) -> Result | None:
        while True:
            processes = self._processes(left_out)
            spent = self._lexical + processes.complexity
            if spent + EXCEPTION * len(left_out) >= bound:
                return None
            evidence = self._evidence(processes, left_out)
            selection = evidence.select(bound - spent)
            if selection is None:
                return None
            if thorough:
                selection = evidence.simplified(selection)
            left_out |= selection.exceptions
            if self._processes(left_out).gen == processes.gen:
                total = spent + selection.complexity
                return Result(total, processes, selection.constraints, left_out, evidence)

    def refine(self, outcome: Result) -> Result:
        """Go on until the evaluator finds no rival that beats a word of the stems that are kept.

        If rounds or work run out first, the stems that still fail are left out.
        """
        thorough = False
        tried = []
        while True:
            failures = self._failures(outcome, self._words)
            tried.append(outcome.without(failures))
            if len(tried) == _ROUNDS or self._work.exhausted:
                break
            if not failures:
                failures = self._newcomers(outcome)
                if failures:
                    tried.clear()
                elif thorough:
                    break
                else:
                    thorough = True
            for row, pairs in failures.items():
                self._rivals += [(row, winner, loser) for winner, loser in pairs]
            outcome = self.screen(inf, thorough=thorough) or outcome
            self._work.report()
        best = min(tried, key=lambda found: found.complexity)
        best = best.without(self._failures(best, self._others()))
        grammar = self.grammar(best)
        miscut = [row for row in best.exceptions if self._fits_otherwise(row, grammar)]
        complexity = best.complexity - (EXCEPTION - _RECUT) * len(miscut)
        return best._replace(complexity=complexity)

    @cached_property
    def _precedents(self) -> Precedents:
        return Precedents(self.alternations.cuts, self._pool.inventory)

    def _others(self) -> list[int]:
        return [row for row in self.alternations.rows if row not in self._words]

    def _newcomers(self, outcome: Result) -> Failures:
        """Bring into the sample some of the other stems that come out wrong."""
        room = min(_STEMS_ADDED, MOST_STEMS - len(self._words))
        failures = self._failures(outcome, self._others()) if room else {}
        rows = list(failures)[:: len(failures) // (room + 1) + 1][:room]
        for row in rows:
            self._words[row] = self.derivations(row)
        return {row: failures[row] for row in rows}

    def grammar(
        self, outcome: Result, without: int | None = None, inventory: Inventory | None = None
    ) -> BestPaths:
        """Under a ranking that BCD gives, as the learner's will be.

        An inventory may be given that has more segments after those of the words.
        """
        inventory = inventory or self._pool.inventory
        gen = outcome.processes.gen
        suggestions = {c: self._pool.suggestion(c) for c in outcome.constraints}
        con, system = build_system(gen, list(suggestions.values()), inventory)
        if not suggestions:
            return BestPaths(system, [0])
        rows = ~outcome.evidence.rows_of(outcome.exceptions)
        hierarchy = rank(outcome.evidence.table(outcome.constraints, rows), con, bcd(con))
        assert hierarchy is not None, "a selection is consistent"
        ranking = [c for stratum in hierarchy for c in members(stratum)]
        if without is not None:
            ranked = [outcome.constraints[c] for c in ranking]
            others = [suggestions[c] for c in ranked if c != without]
            return BestPaths(build_system(gen, others, inventory)[1], range(len(others)))
        return BestPaths(system, ranking)

    def gaps(self, grammar: BestPaths) -> Iterator[set[Segments]]:
        """What a grammar says in each gap."""
        cuts = self.alternations.cuts
        for row, words in enumerate(cuts.rows):
            stem = self.alternations.stem_form(row, self.directions)
            for column, pieces in enumerate(words):
                if pieces is None and cuts.is_heard(column):
                    yield set(map(output_of, grammar.of(cuts.input(column, stem, self._affixes))))

    def recut(self, outcome: Result) -> dict[int, CutRow]:
        """The rows that the grammar derives, cut as it derives them."""
        found = self.alternations
        stems = [found.stem_form(row, self.directions) for row in found.rows]
        grammar = self.grammar(outcome)
        return rederived(found.cuts, stems, self._affixes, grammar, self._pool.inventory)

    def _lexical_complexity(self) -> float:
        forms = [self.alternations.stem_form(row, self.directions) for row in self._words]
        alternating = [self.alternations.in_stem(row) for row in self._words]
        words = (self.alternations.derivations(row, self.directions) for row in self._words)
        paths = [word.path for word in chain(*words)]
        disparities = sum(map(is_unfaithful, chain(*paths))) / max(len(paths), 1)
        return _STORED * sum(map(len, forms + alternating)) + _DISPARITY * disparities

    def _processes(self, left_out: frozenset[int]) -> Processes:
        kept = (words for row, words in self._words.items() if row not in left_out)
        return Processes((word.path for word in chain(*kept)), self._pool.inventory)

    def _alone_in_needing(self, complexity: int) -> frozenset[int]:
        """The stems for whose sake alone Gen grows by at least so much."""
        inventory = self._pool.inventory
        needs = {
            row: Processes((word.path for word in words), inventory).needs
            for row, words in self._words.items()
        }
        users = Counter(chain(*needs.values()))
        return frozenset(
            row
            for row, own in needs.items()
            if sum(price for need, price in own.items() if users[need] == 1) >= complexity
        )

    def _evidence(self, processes: Processes, left_out: frozenset[int]) -> Preferences:
        contrasts: dict[tuple[int, Contrast], None] = {}

        def add(row: int, winner: Path, losers: Iterator[Path]) -> None:
            heard = output_of(winner)
            for loser in losers:
                if output_of(loser) != heard:
                    contrasts[row, self._pool.contrast(winner, loser)] = None

        winners = [
            (row, w.path) for row in self._words if row not in left_out for w in self._words[row]
        ]
        for row, winner in winners:
            if len(contrasts) < _OVERAPPLIED:
                add(row, winner, processes.overapplied(winner))
        for row, winner in winners:
            add(row, winner, processes.underapplied(winner))
        for row, winner, loser in self._rivals:
            if row not in left_out and processes.allow(loser):
                add(row, winner, iter([loser]))
        pairs = [(row, self._pool.preferences(contrast)) for row, contrast in contrasts]
        return Preferences(
            self._pool,
            self._pool.faithfulness.stock(processes.gen),
            pairs,
            len(left_out),
            self._work,
        )

    def _failures(self, outcome: Result, rows: Iterable[int]) -> Failures:
        grammar = self.grammar(outcome)
        failures = {}
        for row in rows:
            if row in outcome.exceptions:
                continue
            words = self._words.get(row) or self.derivations(row)
            self._work.spend(len(words))
            pairs = [
                (word.path, rival)
                for word in words
                for rival in grammar.beating(word.input, output_of(word.path))[:_RIVALS_A_WORD]
            ]
            if pairs and (row in self._words or not self._fits_otherwise(row, grammar)):
                failures[row] = pairs
        return failures

    def _fits_otherwise(self, row: int, grammar: BestPaths) -> bool:
        """Whether the grammar derives a row from some other cut of its words."""
        cuts = self.alternations.cuts
        if row in cuts.fixed:
            return False
        return derived(cuts, row, self._precedents.stems(row), self._affixes, grammar) is not None

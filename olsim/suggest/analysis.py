"""From a table of paradigms to an analysis that the learner is known to learn."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from olsim.learners.lexical.fitting import conflict
from olsim.morphology.cuts import CutRow, Cuts
from olsim.morphology.proposals import propose_cuts
from olsim.ot.errors import TooLargeError
from olsim.ot.paradigm_table import ParadigmTable
from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.ot.systems.segments.operations import Operations
from olsim.ot.systems.segments.paths import BestPaths, output_of
from olsim.ot.systems.segments.search import MAX_INPUT_LENGTH
from olsim.scenario.paradigm import words_of_cells
from olsim.suggest.alternations import Alternations
from olsim.suggest.grammar import build_system
from olsim.suggest.markedness import Suggestion
from olsim.suggest.pool import Pool
from olsim.suggest.search import Search
from olsim.suggest.trial import MOST_STEMS, Result, Trial, varied_rows
from olsim.suggest.unheard import unheard_consonants
from olsim.suggest.work import Effort

_ALLOPHONY = 16
"""The most complexity that is added so that two sounds may each give way to the other."""


class Reason(NamedTuple):
    """A constraint, and what goes wrong without it."""

    constraint: Suggestion
    stems: int
    """How many have a word that goes wrong."""
    example: tuple[Segments, Segments] | None
    """One of those words, and what would be said in its place."""


@dataclass(frozen=True)
class Analysis:
    inventory: Inventory
    whole: Cuts
    kept: Cuts
    """The same, with gaps in place of the words that are not explained."""
    gen: Operations
    general: list[Suggestion]
    """The faithfulness constraints that come with Gen."""
    reasons: list[Reason]
    exhausted: bool
    """Whether the search was cut short by the bound on its work."""
    unheard: list[str]
    """The consonants that no word has, but a gap needs."""


def analyse(table: ParadigmTable, inventory: Inventory, work: Effort) -> Analysis:
    words = list(map(inventory.read, table.words()))
    longest = max(words, key=len)
    if len(longest) > MAX_INPUT_LENGTH:
        raise TooLargeError(
            f"{inventory.spell(longest)} has over {MAX_INPUT_LENGTH} segments, which is the limit"
        )
    proposals = [Alternations(cuts, inventory) for cuts in propose_cuts(table, inventory)]
    spliced = {
        form: None
        for alternations in proposals
        for row in varied_rows(alternations)[:MOST_STEMS]
        for form in alternations.spliced(row)
    }
    pool = Pool(inventory, words, list(spliced))
    search = Search(pool, work)
    trial, outcome = _with_allophony(*search.best(proposals))
    recut = trial.recut(outcome)
    whole = trial.alternations.cuts.with_rows(recut)
    grammar = trial.grammar(outcome)
    salvaged = {
        row: _salvaged(whole, row, trial, grammar) for row in outcome.exceptions - recut.keys()
    }
    constraints = list(map(pool.suggestion, outcome.constraints))
    general = pool.faithfulness.stock(outcome.processes.gen).general
    analysis = Analysis(
        inventory,
        whole,
        whole.with_rows(salvaged),
        outcome.processes.gen,
        list(map(pool.suggestion, general)),
        [
            _reason(constraint, trial, outcome, pool)
            for constraint in outcome.constraints[len(general) :]
        ],
        search.cut_short,
        unheard_consonants(trial, outcome, inventory),
    )
    return replace(analysis, kept=_learnable(analysis, constraints, table))


def _with_allophony(trial: Trial, outcome: Result) -> tuple[Trial, Result]:
    """Where two sounds never contrast, let a gap be filled rightly from either of them."""
    if outcome.exceptions or all(map(all, trial.alternations.cuts.rows)):
        return trial, outcome
    for directions in dict.fromkeys(trial.alternations.reversals(trial.directions)):
        both = trial.also(directions)
        screened = both.screen(outcome.complexity + _ALLOPHONY)
        if (
            screened is None
            or screened.exceptions
            or screened.processes.gen != outcome.processes.gen
        ):
            continue
        refined = both.refine(screened)
        worth_it = not refined.exceptions and refined.complexity < outcome.complexity + _ALLOPHONY
        if worth_it and _gaps(both, refined) != _gaps(trial, outcome):
            trial = both
            outcome = refined
    return trial, outcome


def _gaps(trial: Trial, outcome: Result) -> list[set[Segments]]:
    return list(trial.gaps(trial.grammar(outcome)))


def _salvaged(cuts: Cuts, row: int, trial: Trial, grammar: BestPaths) -> CutRow:
    """The most words of an exceptional stem that the grammar gives from one of its allomorphs."""
    affixes = trial.alternations.affix_forms(trial.directions)
    words = {column: pieces for column, pieces in enumerate(cuts.rows[row]) if pieces}
    best: list[int] = []
    for basic in words:
        stem = words[basic][cuts.stem_in(basic)]
        right = [
            column
            for column, pieces in words.items()
            if not grammar.beating(cuts.input(column, stem, affixes), sum(pieces, ()))
        ]
        if basic in right and len(right) > len(best):
            best = right
    return tuple(words[column] if column in best else None for column in range(len(cuts.templates)))


def _reason(constraint: int, trial: Trial, outcome: Result, pool: Pool) -> Reason:
    grammar = trial.grammar(outcome, without=constraint)
    wrong: dict[int, tuple[Segments, Segments]] = {}
    for row in trial.alternations.rows:
        if row not in outcome.exceptions:
            for word in trial.derivations(row):
                heard = output_of(word.path)
                for rival in grammar.beating(word.input, heard):
                    wrong.setdefault(row, (heard, output_of(rival)))
    return Reason(pool.suggestion(constraint), len(wrong), next(iter(wrong.values()), None))


def _learnable(analysis: Analysis, constraints: list[Suggestion], table: ParadigmTable) -> Cuts:
    """The last word is the learner's: leave out any that its own search finds in conflict."""
    con, system = build_system(analysis.gen, constraints, analysis.inventory)
    kept = analysis.kept
    while True:
        cells = kept.table(table, analysis.inventory).cells()
        found = conflict(con, system, words_of_cells(cells, system))
        if found is None:
            return kept
        names = {word.name for word in found.words}
        last = max(i for i, cell in enumerate(cells) if cell.name in names)
        row, column = divmod(last, len(kept.templates))
        words = kept.rows[row]
        kept = kept.with_rows({row: (*words[:column], None, *words[column + 1 :])})

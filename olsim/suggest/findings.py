"""What a suggestion comes to, in names and sentences."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from olsim.ot.paradigm_table import ParadigmTable, shown, uncut
from olsim.ot.systems.segments.inventory import Inventory
from olsim.suggest.alternations import Alternations, Value
from olsim.suggest.analysis import Analysis, Reason
from olsim.suggest.grammar import IDLE, gen_table
from olsim.suggest.phonotactics import Gap

_THIN = 2
"""A constraint that so few stems need may describe an accident."""


class SuggestedConstraint(NamedTuple):
    name: str
    definition: dict[str, Any]
    reason: str = ""


@dataclass(frozen=True)
class Account:
    words: int
    gen: dict[str, Any] = field(default_factory=dict)
    constraints: list[SuggestedConstraint] = field(default_factory=list)
    affixes: dict[str, str] = field(default_factory=dict)
    """Each one's allomorphs, as the words are cut."""
    alternations: list[str] = field(default_factory=list)
    left_over: list[str] = field(default_factory=list)
    """The words that are not explained, each with its morphemes' names."""
    exhausted: bool = False
    """Whether the bound on work cut the search short."""
    thin: list[str] = field(default_factory=list)
    """The markedness constraints that only a stem or two need."""
    unheard: list[str] = field(default_factory=list)
    """The consonants that no word has, but a gap needs."""

    @property
    def verdict(self) -> str:
        if not self.thin:
            return self.coverage
        return f"{self.coverage} Only a stem or two need {', '.join(self.thin)}, so be wary."

    @property
    def coverage(self) -> str:
        if not self.left_over:
            return f"This explains all {self.words:,} words."
        cause = (
            "within the bound on work" if self.exhausted else "that is simpler than listing them"
        )
        return (
            f"This is only a partial analysis: it explains {self.words - len(self.left_over):,} of "
            f"{self.words:,} words. For those left over, no account was found {cause}; they may be "
            "opaque or irregular."
        )


def paradigm_findings(analysis: Analysis, table: ParadigmTable) -> Account:
    inventory = analysis.inventory
    kept = analysis.kept.table(table, inventory)
    cells = analysis.whole.table(table, inventory).cells()
    typed = [word for stem in table.stems for word in stem.words]
    left_over = [
        f"{uncut(word)} ({cell.name})"
        for word, cell, remaining in zip(typed, cells, kept.cells(), strict=True)
        if word and remaining.allomorphs is None
    ]
    constraints = [SuggestedConstraint(*general) for general in analysis.general]
    constraints += [_with_reason(reason, inventory) for reason in analysis.reasons]
    return Account(
        len(table.words()),
        gen_table(analysis.gen, inventory),
        constraints
        or [SuggestedConstraint(*IDLE, "Nothing alternates, so any constraint will do.")],
        kept.affix_forms(),
        list(_alternations(Alternations(analysis.kept, inventory), kept, inventory)),
        left_over,
        analysis.exhausted,
        [
            reason.constraint.name
            for reason in analysis.reasons
            if 0 < reason.stems <= _THIN and reason.constraint.definition.keys() & {"ban", "agree"}
        ],
        analysis.unheard,
    )


def word_list_findings(gaps: list[Gap], words: int, inventory: Inventory) -> Account:
    constraints = [
        SuggestedConstraint(*constraint, f"Rules out {inventory.spell(example)}, for one.")
        for constraint, example in gaps
    ]
    return Account(words, {"delete": True}, [SuggestedConstraint(*IDLE), *constraints])


def _with_reason(reason: Reason, inventory: Inventory) -> SuggestedConstraint:
    if reason.example is None:
        return SuggestedConstraint(*reason.constraint)
    heard, rival = map(inventory.spell, reason.example)
    stems = "1 stem" if reason.stems == 1 else f"{reason.stems:,} stems"
    doubt = ", so it may be an accident" if reason.stems <= _THIN else ""
    sentence = f"{heard}, not {rival}. Needed for {'only ' if doubt else ''}{stems}{doubt}."
    return SuggestedConstraint(*reason.constraint, sentence)


def _alternations(found: Alternations, table: ParadigmTable, inventory: Inventory) -> Iterator[str]:
    """A line for each kind, such as "b ~ p, d ~ t in 4 stems: xleb-a, xlep"."""

    def symbols(values: list[Value]) -> str:
        heard = sorted(inventory.symbols[value] for value in values if value is not None)
        return " ~ ".join([*heard, "∅"] if None in values else heard)

    for numbers in found.kinds():
        alternations = [found.listed[number] for number in numbers]
        sets = ", ".join(dict.fromkeys(symbols(alternation.values) for alternation in alternations))
        rows = {row for row in found.rows if set(found.in_stem(row)) & set(numbers)}
        where = ", ".join(dict.fromkeys(alternation.morpheme for alternation in alternations))
        if rows:
            where = "1 stem" if len(rows) == 1 else f"{len(rows):,} stems"
        words = [
            shown(table.stems[row].words[column]) for row, column in found.examples(numbers[0])
        ]
        yield f"{sets} in {where}: {', '.join(words)}"

"""Cutting a scenario's paradigm where it has no hyphens. Its own constraints decide how."""

from collections.abc import Iterator
from dataclasses import replace

from olsim.formats.paradigms import read_paradigm
from olsim.learners.lexical.fitting import Analysis, fit
from olsim.morphology.cuts import Cuts
from olsim.morphology.proposals import propose_cuts
from olsim.morphology.recutting import rederived
from olsim.ot.bits import members
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.paradigm_table import ParadigmTable
from olsim.ot.systems.segments.paths import BestPaths
from olsim.ot.systems.segments.system import SegmentSystem
from olsim.ot.universe import Universe
from olsim.scenario.paradigm import words_of_cells
from olsim.scenario.section import Section

_WORK = 2_000_000
"""For the lexicon search, on each way to cut the words."""


def with_cuts(top: Section, universe: Universe) -> Section:
    """The scenario with hyphens in its paradigm, and a note of what was chosen."""
    system = universe.segments
    with top.at("paradigm"):
        if system is None:
            raise OlsimError('real words need a [system] with segments, such as segments = "ipa"')
        table = read_paradigm(top.table["paradigm"])
        if table.is_cut:
            return top
        proposals = propose_cuts(table, system.inventory)
        cuts = next(_learnable(proposals, table, system), None)
    cut = (cuts or proposals[0]).table(table, system.inventory)
    affixes = "; ".join(f"{name} is {forms}" for name, forms in cut.affix_forms().items())
    note = f"The words were cut so that {affixes}."
    if cuts is None:
        note += " No cuts were found that these constraints can learn; hyphens would give others."
    changes = {"paradigm": cut.as_rows(), "notes": [*top.strings("notes"), note]}
    return replace(top, table={**top.table, **changes})


def _learnable(
    proposals: list[Cuts], table: ParadigmTable, system: SegmentSystem
) -> Iterator[Cuts]:
    """The cuts that have a grammar, those with the fewest allomorphs first."""
    for cuts in sorted(proposals, key=Cuts.count_allomorphs):
        lone = [row for row in range(len(cuts.rows)) if cuts.is_lone(row)]
        evident = cuts.with_rows(dict.fromkeys(lone, (None,) * len(cuts.templates)))
        found = _fit(evident, table, system)
        if found is None:
            continue
        grammar = BestPaths(system, [c for stratum in found.hierarchy for c in members(stratum)])
        stems = [found.lexicon.get(stem.name, ()) for stem in table.stems]
        recut = cuts.with_rows(rederived(cuts, stems, found.lexicon, grammar, system.inventory))
        if _fit(recut, table, system):
            yield recut


def _fit(cuts: Cuts, table: ParadigmTable, system: SegmentSystem) -> Analysis | None:
    words = words_of_cells(cuts.table(table, system.inventory).cells(), system)
    try:
        return fit(system.con, system, words, _WORK)
    except TooLargeError:
        return None

"""Every hierarchy that BCD can return, by following each of its ties."""

from collections.abc import Iterator

from olsim.ot.con import Con
from olsim.ot.erc import ErcTable
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.bcd import best_strata
from olsim.ot.ranking.rcd import Stage


def tied_hierarchies(table: ErcTable, con: Con) -> Iterator[Hierarchy]:
    """None if the ERCs are inconsistent. There can be factorially many, so they come lazily."""
    first = Stage.first(table + con.fixed_table)
    stack: list[tuple[Stage, Hierarchy]] = [] if first.exhaust().unranked else [(first, ())]
    while stack:
        stage, strata = stack.pop()
        if not stage.unranked:
            yield strata
            continue
        for stratum in reversed(best_strata(stage, stage.rankable(), con)):
            stack.append((stage.place(stratum), (*strata, stratum)))

"""The algorithms that rank all the data at once, by name."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking import rcd
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.evidence import Evidence
from olsim.ot.ranking.lfcd import generalizations, lfcd
from olsim.ot.ranking.max_r import max_r

ALGORITHMS = ("rcd", "bcd", "lfcd", "max-r")


class Tie(NamedTuple):
    """Strata that BCD found equally good."""

    chosen: int
    strata: tuple[int, ...]


def by_bcd(ercs: Iterable[Erc], con: Con) -> Hierarchy:
    """For ERCs that are known to be consistent."""
    hierarchy = rcd.rank(ErcTable.of(ercs, len(con)), con, bcd(con))
    assert hierarchy
    return hierarchy


def rank_evidence(
    evidence: Evidence, algorithm: str, seed: int | None
) -> tuple[Hierarchy | None, list[Tie]]:
    """A hierarchy, if the data are consistent. A tie goes to the first, or to a seeded draw."""
    if not evidence.consistent:
        return None, []
    con = evidence.con
    ties = []
    choose: Callable[[Sequence[int]], int] = min if seed is None else Random(seed).choice

    def tie_break(strata: Sequence[int]) -> int:
        tie = Tie(choose(strata), tuple(strata))
        ties.append(tie)
        return tie.chosen

    match algorithm:
        case "rcd":
            bias: rcd.Bias = rcd.unbiased
        case "bcd":
            bias = bcd(con, tie_break)
        case "lfcd":
            bias = lfcd(con, generalizations(con, evidence.dataset.tableaux))
        case _:
            bias = max_r(con)
    return rcd.rank(evidence.table, con, bias), ties

"""Fusional Reduction (Brasoveanu & Prince): the Most Informative and Skeletal Bases.

The published algorithm recurses on every residue, of which there can be exponentially many. But it
keeps a fusion only if some ERC is in none of its residues, and so has all its Ws. That fusion is of
what remains once everything has been ranked that can be without that ERC's Ws. So one ranking for
each ERC finds the same basis.
"""

from collections.abc import Iterable, Iterator

from olsim.ot.bits import members
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.ranking.fusion import fuse
from olsim.ot.ranking.rcd import Stage, consistent

MAX_ERCS = 10_000


def most_informative_basis(ercs: Iterable[Erc]) -> list[Erc]:
    """The fewest ERCs equivalent to a consistent set, each with every L that the set entails."""
    return [fusion for fusion, _ in reduction(ercs)]


def skeletal_basis(ercs: Iterable[Erc]) -> list[Erc]:
    """The Most Informative Basis without the Ls that follow by transitivity."""
    return [skeleton for _, skeleton in reduction(ercs)]


def reduction(ercs: Iterable[Erc]) -> list[tuple[Erc, Erc]]:
    """Each row of the Most Informative Basis with its skeleton, the highest rankings first."""
    rows = {erc for erc in ercs if erc.l}
    if len(rows) > MAX_ERCS:
        raise TooLargeError(f"{len(rows):,} distinct ERCs; the limit for a basis is {MAX_ERCS:,}")
    if not rows:
        return []
    whole = fuse(rows)
    table = ErcTable.of(rows, (whole.w | whole.l).bit_length())
    if not consistent(table):
        raise OlsimError("inconsistent ERCs have no basis")
    return sorted(_kept(table), key=lambda pair: (-pair[0].l.bit_count(), pair))


def _kept(table: ErcTable) -> Iterator[tuple[Erc, Erc]]:
    first = Stage.first(table)
    for stage in {first.exhaust(~w) for w in {erc.w for erc in table.ercs}}:
        rankable = stage.rankable()
        fusion = Erc(rankable, stage.unranked & ~rankable)
        residues = 0
        for c in members(rankable):
            residues |= stage.rows & ~table.w[c]
        if unshared := stage.with_rows(residues).rankable(fusion.l):
            yield fusion, Erc(rankable, unshared)

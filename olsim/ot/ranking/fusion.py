"""Fusion of ERCs (Prince 2002)."""

from collections.abc import Iterable

from olsim.ot.erc import Erc


def fuse(ercs: Iterable[Erc]) -> Erc:
    """Column by column, L absorbs and e is the identity. The ERCs jointly entail their fusion."""
    w = l = 0
    for erc in ercs:
        w |= erc.w
        l |= erc.l
    return Erc(w & ~l, l)


def fusional_closure(ercs: Iterable[Erc]) -> set[Erc]:
    """The fusions of all non-empty subsets, of which there may be exponentially many."""
    closure: set[Erc] = set()
    for erc in ercs:
        closure |= {erc, *(fuse((erc, other)) for other in closure)}
    return closure

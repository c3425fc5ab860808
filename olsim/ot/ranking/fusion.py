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

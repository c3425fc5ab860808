"""Reasoning about sets of ERCs, remembered, for a lexicon learner asks the same things often."""

from collections.abc import Iterable
from functools import lru_cache
from threading import Lock

from olsim.ot.bits import each
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.join import join
from olsim.ot.ranking.rcd import Stage, rank
from olsim.ot.readings import Mapping, Reading

_ANSWERS_KEPT = 1 << 16
_HIERARCHIES_KEPT = 64


class Conditions:
    """Every ERC met so far in one table, so that a set of ERCs is one int of rows.

    Rows are numbered as they are met, which depends on earlier runs, so their order must never
    reach an event. Con's fixed rankings are taken with every set.
    """

    def __init__(self, con: Con) -> None:
        self.con = con
        self._lock = Lock()
        self._index: dict[Erc, int] = {}
        self._ercs: list[Erc] = []
        self._table = ErcTable([0] * len(con), [0] * len(con), 0)
        self._fixed = self.rows(con.fixed)
        remember = lru_cache(_ANSWERS_KEPT)
        self.of = remember(self._of)
        self.shared = remember(self._shared)
        self.consistent = remember(self._consistent)
        self.beyond = remember(self._beyond)
        self.join = remember(self._join)
        self.rank = remember(self._rank)
        self._essential = remember(self._without_entailed)
        self._unsatisfied = lru_cache(_HIERARCHIES_KEPT)(ErcTable.unsatisfied)
        self._held_down = remember(self._never_placed)

    def rows(self, ercs: Iterable[Erc]) -> int:
        index = self._index
        distinct = set(ercs)
        with self._lock:  # a cluster's worker has several threads
            if new := [erc for erc in distinct if erc not in index]:
                index.update({erc: row for row, erc in enumerate(new, len(index))})
                self._ercs += new
                self._table += ErcTable.of(new, len(self.con))
        return sum([1 << index[erc] for erc in distinct])

    def ercs(self, rows: int) -> tuple[Erc, ...]:
        """Strongest first: an ERC comes before those that it entails."""
        return tuple(sorted([self._ercs[row] for row in each(rows)], key=_weakness))

    def table(self, rows: int) -> ErcTable:
        return ErcTable.of(self.ercs(rows), len(self.con))

    def basis(self, store: int) -> tuple[Erc, ...]:
        """The normal form of a consistent store: the same for all stores that say the same."""
        return self.join(store, frozenset([0]))

    def entails(self, store: int, erc: Erc) -> bool:
        """For a consistent store."""
        return not erc.l & ~self._held_down(store, erc.w)

    def unentailed(self, store: int, rows: int) -> int:
        """The rows that a consistent store does not entail."""
        return sum([1 << r for r in each(rows & ~store) if not self.entails(store, self._ercs[r])])

    def holds(self, rows: int, hierarchy: Hierarchy) -> bool:
        return not rows & self._unsatisfied(self._table, hierarchy)

    def _of(self, reading: Reading) -> int:
        """The ERCs of a reading against every other output, less those that the others entail."""
        ercs = reading.ercs.ercs
        if isinstance(reading, Mapping):
            overt = reading.tableau.overt
            ercs = [
                erc for erc, its in zip(ercs, overt, strict=True) if its != overt[reading.winner]
            ]
        return self._essential(frozenset(ercs))

    def _without_entailed(self, ercs: frozenset[Erc]) -> int:
        kept: list[Erc] = []
        for erc in sorted(ercs, key=_weakness):
            if erc.l and all(w & ~erc.w or erc.l & ~l for w, l in kept):
                kept.append(erc)
        rows = self.rows(kept)
        if self.consistent(rows):
            for erc in reversed(kept):
                others = rows ^ 1 << self._index[erc]
                if self.entails(others, erc):
                    rows = others
        return rows

    def _consistent(self, rows: int) -> bool:
        return not self._never_placed(rows, 0)

    def _beyond(self, store: int, rows: int) -> int | None:
        """The rows that the store does not entail, or None if they contradict it."""
        if not self.consistent(store | rows):
            return None
        return self.unentailed(store, rows)

    def _shared(self, store: int, alternatives: frozenset[int]) -> int | None:
        """What each alternative that fits the store needs, or None if none fits it."""
        fitting = frozenset(rows for rows in alternatives if self.consistent(store | rows))
        if len(fitting) < 2:
            return min(fitting, default=None)
        return self.rows(self.join(store, fitting))

    def _join(self, store: int, sets: frozenset[int]) -> tuple[Erc, ...]:
        """The join of consistent sets, each taken with the store."""
        joined = join([self.table(self._fixed | store | rows) for rows in sets])
        assert joined is not None
        return tuple(sorted(joined, key=_weakness))

    def _rank(self, store: int) -> Hierarchy:
        """BCD on the basis, so that the result does not depend on how the store came about."""
        hierarchy = rank(ErcTable.of(self.basis(store), len(self.con)), self.con, bcd(self.con))
        assert hierarchy
        return hierarchy

    def _never_placed(self, rows: int, forbidden: int) -> int:
        return Stage(self._table, self.con.all, self._fixed | rows).exhaust(~forbidden).unranked


@lru_cache(maxsize=4)
def conditions_of(con: Con) -> Conditions:
    """One table for all the runs of a sweep."""
    return Conditions(con)


def _weakness(erc: Erc) -> tuple[int, int, Erc]:
    return erc.w.bit_count(), -erc.l.bit_count(), erc

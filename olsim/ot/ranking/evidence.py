"""The winner-loser pairs of a dataset, as one comparative tableau."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from olsim.ot.bits import each, members
from olsim.ot.con import Con
from olsim.ot.data import MAX_READINGS_TRIED, Datum, hopeless, satisfiable
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import TooLargeError
from olsim.ot.ranking.rcd import consistent
from olsim.ot.readings import Reading, comparisons

MAX_COMPARISONS = 100_000_000


class Evidence:
    """Every form heard must win. `table` has the rows of each one's reading, in order."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.con = dataset.con
        heard = zip(dataset.tableaux, dataset.observed, strict=True)
        pairs = len(dataset.ercs) + sum(
            len(tableau.candidates) * len(forms) for tableau, forms in heard
        )
        if pairs * len(self.con) > MAX_COMPARISONS:
            raise TooLargeError(
                f"{pairs:,} winner-loser pairs on {len(self.con):,} constraints make over "
                f"{MAX_COMPARISONS:,} comparisons, which is the limit; mark fewer winners"
            )
        self.data = dataset.data()
        self.ambiguous = [datum for datum in self.data if len(datum.readings) > 1]

    @cached_property
    def readings(self) -> list[Reading]:
        """A reading of each datum. If no choice of readings fits, ambiguous data are left out."""
        certain = [datum for datum in self.data if len(datum.readings) == 1]
        readings = [datum.readings[0] for datum in certain]
        if self.ambiguous and _fits(self.data, self.con):
            readings += _parse(certain, self.ambiguous, self.con)
        return readings

    @cached_property
    def table(self) -> ErcTable:
        return comparisons(self.readings, len(self.con))

    @cached_property
    def consistent(self) -> bool:
        return len(self.readings) == len(self.data) and consistent(
            self.table + self.con.fixed_table
        )

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(reading.size for reading in self.readings)]

    def pair(self, row: int) -> tuple[Reading, int]:
        """The reading and the rival that a row compares."""
        i = bisect_right(self._starts, row) - 1
        return self.readings[i], row - self._starts[i]

    def erc(self, row: int) -> Erc:
        return self.table.ercs[row]

    def name(self, row: int) -> str:
        reading, rival = self.pair(row)
        return reading.pair(rival)

    @cached_property
    def contests(self) -> list[int]:
        """The rows, but for those of a winner against itself."""
        placed = zip(self._starts, self.readings, strict=False)
        return [start + row for start, reading in placed for row in each(reading.contests)]

    def ercs(self) -> list[Erc]:
        """All that a ranking must satisfy."""
        return [*self.table.ercs, *self.con.fixed]

    def hopeless(self) -> list[str]:
        """A sentence for each rival that no constraint counts against."""
        unopposed = map(self.pair, each(self.table.rows & ~self.table.won(self.con.all)))
        suspects = dict.fromkeys(r for r, rival in unopposed if r.contests >> rival & 1)
        return hopeless((Datum(reading.input, (reading,)) for reading in suspects), self.con)

    def can_spare(self, constraints: int) -> bool:
        """Whether, without these constraints, some ranking still makes every loser lose."""
        table = self.table
        w = list(table.w)
        l = list(table.l)
        for c in members(constraints):
            w[c] = l[c] = 0
        rest = ErcTable(w, l, table.size)
        decisive = rest.won(self.con.all) == table.won(self.con.all)
        return decisive and consistent(rest + self.con.fixed_table)


def _fits(data: Sequence[Datum], con: Con) -> bool:
    if (verdict := satisfiable(data, con)) is None:
        raise TooLargeError(
            f"gave up after {MAX_READINGS_TRIED:,} ways of parsing the overt forms; "
            "name the winning structures, or use olsim run"
        )
    return verdict


def _parse(certain: list[Datum], ambiguous: list[Datum], con: Con) -> Iterator[Reading]:
    """For each datum in turn, the first reading that leaves the rest satisfiable."""
    settled = list(certain)
    waiting = sorted(ambiguous, key=lambda d: -len(d.readings))
    table = comparisons((datum.readings[0] for datum in certain), len(con)) + con.fixed_table
    while waiting:
        datum = waiting.pop()
        *earlier, last = (
            Datum(datum.label, (r,)) for r in datum.readings if consistent(table + r.ercs)
        )
        settled.append(next((d for d in earlier if _fits([*settled, d, *waiting], con)), last))
        reading = settled[-1].readings[0]
        yield reading
        table += reading.ercs

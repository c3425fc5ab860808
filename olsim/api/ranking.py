"""What `rank` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from olsim.api.results import Strata
from olsim.ot.bits import each, mask_of
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.hierarchy import Hierarchy, r_measure, s_measure
from olsim.ot.ranking.basis import reduction
from olsim.ot.ranking.bounding import bounded
from olsim.ot.ranking.conflict import smallest_conflict
from olsim.ot.ranking.evidence import Evidence
from olsim.ot.ranking.ties import tied_hierarchies
from olsim.scenario import Scenario

MAX_TIED_HIERARCHIES = 1_000

Record = dict[str, Any]


class Grammar(NamedTuple):
    origin: str
    """The algorithm that found it, or where else it came from."""
    hierarchy: Hierarchy | None
    values: tuple[float, ...] | None = None
    ties: tuple[tuple[int, tuple[int, ...]], ...] = ()
    """Each stratum that was chosen from a tie, with all that were tied."""


@dataclass(frozen=True, repr=False)
class Ranking:
    """A hierarchy and the data behind it. Each analysis is worked out when it is asked for.

    All are plain lists and dicts of names. An ERC is `{"w": [names], "l": [names]}`.
    """

    dataset: Dataset
    evidence: Evidence
    grammar: Grammar
    notes: list[str]
    """What was assumed."""

    def __repr__(self) -> str:
        return f"<Ranking, {self.grammar.origin}: {self.hierarchy or 'inconsistent data'}>"

    @property
    def consistent(self) -> bool:
        return self.evidence.consistent

    @property
    def hierarchy(self) -> Strata | None:
        found = self.grammar.hierarchy
        return None if found is None else Strata.of(found, self.dataset.con)

    @property
    def fits(self) -> bool:
        """Whether the hierarchy is known to be right on all the data. One given may not be."""
        found = self.grammar.hierarchy
        return self.consistent and found is not None and not self.evidence.table.unsatisfied(found)

    @property
    def faithfulness(self) -> list[str]:
        return self.dataset.con.named(self.dataset.con.faithfulness)

    @property
    def r_measure(self) -> int | None:
        found = self.grammar.hierarchy
        return None if found is None else r_measure(found, self.dataset.con.faithfulness)

    @property
    def s_measure(self) -> int | None:
        found = self.grammar.hierarchy
        return None if found is None else s_measure(found, self.dataset.con.faithfulness)

    @property
    def ties(self) -> list[Record]:
        """Each of BCD's ties: the stratum's number from 1, what was chosen, and what else tied."""
        con, hierarchy = self.dataset.con, self.grammar.hierarchy or ()
        return [
            {
                "stratum": hierarchy.index(chosen) + 1,
                "chosen": con.named(chosen),
                "others": [con.named(stratum) for stratum in tied if stratum != chosen],
            }
            for chosen, tied in self.grammar.ties
        ]

    @cached_property
    def tied_hierarchies(self) -> list[Record]:
        """Every hierarchy that BCD could return, with its r-measure."""
        con = self.dataset.con
        every = tied_hierarchies(self.evidence.table, con) if self.consistent else ()
        if len(found := list(islice(every, MAX_TIED_HIERARCHIES + 1))) > MAX_TIED_HIERARCHIES:
            raise TooLargeError(
                f"BCD ties over {MAX_TIED_HIERARCHIES:,} hierarchies, which is the limit; "
                "--seed draws one"
            )
        return [
            {"hierarchy": Strata.of(h, con), "r_measure": r_measure(h, con.faithfulness)}
            for h in found
        ]

    @cached_property
    def comparative_tableau(self) -> list[Record]:
        """Every winner-loser pair, with its ERC."""
        return list(map(self._pair, self.evidence.contests))

    @cached_property
    def conflict(self) -> list[Record]:
        """The fewest pairs that cannot all hold. Empty for consistent data."""
        rows = [] if self.consistent else smallest_conflict(self.evidence.table, self.dataset.con)
        return list(map(self._pair, rows))

    @cached_property
    def hopeless(self) -> list[str]:
        """A sentence for each rival that no ranking can make lose to its winner."""
        return self.evidence.hopeless()

    @property
    def most_informative_basis(self) -> list[Record]:
        return [self._erc(fusion) for fusion, _ in self._reduction]

    @property
    def skeletal_basis(self) -> list[Record]:
        return [self._erc(skeleton) for _, skeleton in self._reduction]

    @cached_property
    def _reduction(self) -> list[tuple[Erc, Erc]]:
        return reduction(self.evidence.ercs()) if self.consistent else []

    @cached_property
    def bounded(self) -> list[Record]:
        """Candidates that can never win. `by` is None where it takes several rivals together."""
        return [
            {
                "input": tableau.input,
                "candidate": tableau.candidates[candidate],
                "by": None if rival is None else tableau.candidates[rival],
            }
            for tableau, candidate, rival in bounded(self.dataset.tableaux)
        ]

    @cached_property
    def unnecessary(self) -> list[str]:
        """Constraints that do no work: without any one, every loser can still be made to lose."""
        con = self.dataset.con
        spare = (c for c in range(len(con)) if self.consistent and self.evidence.can_spare(1 << c))
        return con.named(mask_of(spare))

    @property
    def unnecessary_together(self) -> bool:
        """Whether all the unnecessary constraints can be dropped at once."""
        return self.evidence.can_spare(self.dataset.con.mask(self.unnecessary))

    def predictions(self, test: object = None) -> list[Record]:
        """For each input, the forms that win under some refinement of the hierarchy.

        The inputs are the data's own, heard or not, or else those of `test`: a file, scenario,
        rows or data frame with the same constraints.
        """
        if (hierarchy := self.grammar.hierarchy) is None:
            return []
        dataset = self.dataset if test is None else Scenario.load(test).dataset()
        ours, theirs = self.dataset.con, dataset.con
        if odd := sorted(set(ours.names) ^ set(theirs.names)):
            holder = "the grammar has" if odd[0] in ours.names else "the test tableaux have"
            raise OlsimError(f"only {holder} the constraint '{odd[0]}'; both need the same ones")
        hierarchy = tuple(theirs.mask(stratum) for stratum in ours.strata(hierarchy))
        found = []
        for tableau, heard in zip(dataset.tableaux, dataset.observed, strict=True):
            best = list(each(tableau.optima(hierarchy)))
            outputs = list(dict.fromkeys(tableau.overt[x] for x in best))
            winners = [tableau.candidates[x] for x in best]
            right = set(heard) in (set(outputs), set(winners)) if heard else None
            found.append(
                {"input": tableau.input, "outputs": outputs, "heard": list(heard), "right": right}
            )
        return found

    def unattested(self, predictions: Iterable[Record] | None = None) -> list[str]:
        """The outputs that the grammar admits and the data never showed."""
        attested = {datum.output for datum in self.evidence.data}.union(*self.dataset.observed)
        rows = self.predictions() if predictions is None else predictions
        admitted = dict.fromkeys(form for row in rows for form in row["outputs"])
        return [form for form in admitted if form not in attested]

    def as_dict(self) -> Record:
        """The result, without the analyses that take time on large data."""
        return {
            "algorithm": self.grammar.origin,
            "consistent": self.consistent,
            "hierarchy": self.hierarchy,
            "r_measure": self.r_measure,
            "s_measure": self.s_measure,
            "faithfulness": self.faithfulness,
            "ties": self.ties,
            "conflict": self.conflict,
            "hopeless": self.hopeless,
            "notes": self.notes,
        }

    def _pair(self, row: int) -> Record:
        return {"pair": self.evidence.name(row), **self._erc(self.evidence.erc(row))}

    def _erc(self, erc: Erc) -> Record:
        return {"w": self.dataset.con.named(erc.w), "l": self.dataset.con.named(erc.l)}

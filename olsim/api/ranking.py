"""What `rank` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from olsim.api.strata import Strata
from olsim.ot.bits import each, mask_of
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.hierarchy import Hierarchy, r_measure, s_measure
from olsim.ot.ranking.basis import reduction
from olsim.ot.ranking.bounding import bounded
from olsim.ot.ranking.conflict import smallest_conflict
from olsim.ot.ranking.evidence import Evidence
from olsim.ot.ranking.rankers import Tie
from olsim.ot.ranking.ties import tied_hierarchies
from olsim.ot.tableau import Tableau
from olsim.scenario import Scenario

MAX_TIED_HIERARCHIES = 1_000

Record = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Ranking:
    """A hierarchy and the data behind it. Each analysis is worked out when it is asked for.

    All are plain lists and dicts of names. An ERC is `{"w": [names], "l": [names]}`.
    """

    dataset: Dataset
    evidence: Evidence
    origin: str
    """The algorithm that found the grammar, or where else it came from."""
    grammar: Grammar | None
    """None if the data are inconsistent."""
    choices: tuple[Tie, ...]
    notes: list[str]
    """What was assumed."""

    def __repr__(self) -> str:
        return f"<Ranking, {self.origin}: {self.hierarchy or 'inconsistent data'}>"

    @property
    def consistent(self) -> bool:
        return self.evidence.consistent

    @property
    def hierarchy(self) -> Strata | None:
        return Strata.of(self.grammar.hierarchy, self.dataset.con) if self.grammar else None

    @property
    def strategy(self) -> str | None:
        """Praat's name for the way in which the grammar's values decide, if it has any."""
        return self.grammar.strategy if self.grammar else None

    @property
    def values(self) -> dict[str, float] | None:
        """The ranking values or weights of a grammar that was given."""
        if not (self.grammar and self.grammar.values):
            return None
        return dict(zip(self.dataset.con.names, self.grammar.values, strict=True))

    @property
    def weighted(self) -> bool:
        """If so, `hierarchy` is only the order of the weights."""
        return isinstance(self.grammar, Weighted)

    @property
    def fits(self) -> bool:
        """Whether a ranking is known to be right on all the data. One that is given may not be."""
        found = self._ranking
        return self.consistent and found is not None and not self.evidence.table.unsatisfied(found)

    @property
    def faithfulness(self) -> list[str]:
        return self.dataset.con.named(self.dataset.con.faithfulness)

    @property
    def r_measure(self) -> int | None:
        found = self._ranking
        return None if found is None else r_measure(found, self.dataset.con.faithfulness)

    @property
    def s_measure(self) -> int | None:
        found = self._ranking
        return None if found is None else s_measure(found, self.dataset.con.faithfulness)

    @property
    def ties(self) -> list[Record]:
        """Each of BCD's ties: the stratum's number from 1, what was chosen, and what else tied."""
        con = self.dataset.con
        hierarchy = self._ranking or ()
        return [
            {
                "stratum": hierarchy.index(chosen) + 1,
                "chosen": con.named(chosen),
                "others": [con.named(stratum) for stratum in tied if stratum != chosen],
            }
            for chosen, tied in self.choices
        ]

    @cached_property
    def tied_hierarchies(self) -> list[Record]:
        """Every hierarchy that BCD could return, with its r-measure."""
        con = self.dataset.con
        every = tied_hierarchies(self.evidence.table, con) if self.consistent else ()
        found = list(islice(every, MAX_TIED_HIERARCHIES + 1))
        if len(found) > MAX_TIED_HIERARCHIES:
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
        """For each input, the forms that can win: under some refinement, if there are strata.

        The inputs are the data's own, heard or not, or else those of `test`: a file, scenario,
        rows or data frame with the same constraints.
        """
        if self.grammar is None:
            return []
        dataset = self.dataset if test is None else self._test_items(test)
        return [
            {"input": tableau.input, **_verdict(tableau, self.grammar.optima(tableau), heard)}
            for tableau, heard in zip(dataset.tableaux, dataset.observed, strict=True)
        ]

    def _test_items(self, test: object) -> Dataset:
        con = self.dataset.con
        dataset = Scenario.load(test).dataset()
        self.notes.extend(note for note in dataset.notes if note not in self.notes)
        if odd := sorted(set(con.names) ^ set(dataset.con.names)):
            holder = "the grammar has" if odd[0] in con.names else "the test tableaux have"
            raise OlsimError(f"only {holder} the constraint '{odd[0]}'; both need the same ones")
        return dataset.over(con)

    def unattested(self, predictions: Iterable[Record] | None = None) -> list[str]:
        """The outputs that the grammar admits and the data never showed."""
        attested = {datum.output for datum in self.evidence.data}.union(*self.dataset.observed)
        rows = self.predictions() if predictions is None else predictions
        admitted = dict.fromkeys(form for row in rows for form in row["outputs"])
        return [form for form in admitted if form not in attested]

    def as_dict(self) -> Record:
        """The result, without the analyses that take time on large data."""
        return {
            "algorithm": self.origin,
            "consistent": self.consistent,
            "hierarchy": self.hierarchy,
            "strategy": self.strategy,
            "values": self.values,
            "r_measure": self.r_measure,
            "s_measure": self.s_measure,
            "faithfulness": self.faithfulness,
            "ties": self.ties,
            "conflict": self.conflict,
            "hopeless": self.hopeless,
            "notes": self.notes,
        }

    @property
    def _ranking(self) -> Hierarchy | None:
        return None if self.weighted or not self.grammar else self.grammar.hierarchy

    def _pair(self, row: int) -> Record:
        return {"pair": self.evidence.name(row), **self._erc(self.evidence.erc(row))}

    def _erc(self, erc: Erc) -> Record:
        return {"w": self.dataset.con.named(erc.w), "l": self.dataset.con.named(erc.l)}


def _verdict(tableau: Tableau, optima: int, heard: dict[str, float]) -> Record:
    """What is heard may name overt forms, or candidates in full."""
    outputs = list(dict.fromkeys(tableau.overt[x] for x in each(optima)))
    winners = {tableau.candidates[x] for x in each(optima)}
    right = set(heard) in (set(outputs), winners) if heard else None
    return {"outputs": outputs, "heard": list(heard), "right": right}

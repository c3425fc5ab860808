"""What a learner hears."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from olsim.ot.bits import each, members
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.rcd import consistent, rank
from olsim.ot.tableau import Tableau, comparisons

MAX_READINGS_TRIED = 20_000


class Mapping(NamedTuple):
    """The claim that one candidate of a tableau wins."""

    tableau: Tableau
    winner: int

    @property
    def ercs(self) -> ErcTable:
        return self.tableau.ercs(self.winner)

    def rivals(self, hierarchy: Hierarchy, pooled: bool) -> int:
        """The candidates that a hierarchy does not rule out, with marks pooled or in conflict."""
        if pooled:
            return self.tableau.unbeaten(self.winner, hierarchy)
        return self.tableau.ercs(self.winner).unsatisfied(hierarchy)

    def pair(self, loser: int) -> str:
        """The name of a winner-loser pair."""
        tableau = self.tableau
        if tableau.bare:
            return f"{tableau.input} (reversed)" if self.winner else tableau.input
        return f"{tableau.label} {tableau.candidates[self.winner]} ~ {tableau.candidates[loser]}"


class Morpheme(NamedTuple):
    name: str
    category: str
    length: int


class Word(NamedTuple):
    """An output whose morphemes are known but whose input is not."""

    label: str
    morphemes: tuple[Morpheme, ...]
    output: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Datum:
    """One thing that a speaker can say. A grammar is right on it if one of its readings holds.

    An input-output pair has one reading. An overt form has one for each of its parses, and is
    then `hidden`. A word has one, its output taken as its own input, for learners with no lexicon.
    """

    label: str
    readings: tuple[Mapping, ...]
    hidden: bool = False
    word: Word | None = None

    @classmethod
    def of(cls, tableau: Tableau, form: str, label: str | None = None) -> Self:
        """Hearing a form for an input: an overt form, or else a candidate named in full."""
        if form in tableau.parses:
            winners = tableau.parses[form]
        elif form in tableau.candidates:
            winners = [tableau.candidates.index(form)]
        else:
            raise OlsimError(unknown(f"candidate of {tableau.label}", form, tableau.parses))
        readings = tuple(Mapping(tableau, winner) for winner in winners)
        if label is None:
            label = readings[0].pair(0) if tableau.bare else f"{tableau.label} → {form}"
        return cls(label, readings, len(winners) > 1 or tableau.candidates[winners[0]] != form)

    @classmethod
    def of_ercs(cls, label: str, ercs: Iterable[Erc], width: int) -> Self:
        """A bare ERC, or several of which one must hold."""
        return cls(label, tuple(Mapping(Tableau.of_erc(label, erc, width), 0) for erc in ercs))

    @cached_property
    def parses(self) -> int:
        """The candidates of the first reading's tableau that sound like this datum."""
        tableau = self.readings[0].tableau
        return sum(1 << reading.winner for reading in self.readings if reading.tableau is tableau)

    def holds(self, ranking: Sequence[int]) -> bool:
        """Whether one of the readings wins under a total ranking."""
        first = self.readings[0].tableau
        return bool(first.most_harmonic(ranking, first.all) & self.parses) or any(
            tableau.most_harmonic(ranking, tableau.all) >> winner & 1
            for tableau, winner in self.readings
            if tableau is not first
        )


def satisfiable(data: Sequence[Datum], con: Con) -> bool | None:
    """Whether one ranking is right on all the data. None if there are too many readings to say."""
    certain = [datum.readings[0] for datum in data if len(datum.readings) == 1]
    doubtful = sorted((d for d in data if len(d.readings) > 1), key=lambda d: len(d.readings))
    stack = [comparisons(certain, len(con))]
    for _ in range(MAX_READINGS_TRIED):
        if not stack:
            return False
        table = stack.pop()
        if (hierarchy := rank(table, con)) is None:
            continue
        ranking = [1 << c for stratum in hierarchy for c in members(stratum)]
        if (datum := next((d for d in doubtful if not d.holds(ranking)), None)) is None:
            return True
        stack += filter(consistent, (table + reading.ercs for reading in datum.readings))
    return None


def hopeless(data: Iterable[Datum], con: Con) -> list[str]:
    """A sentence for each rival that no ranking can make lose to its winner."""
    found = []
    for datum in data:
        if len(datum.readings) > 1:
            continue
        (tableau, winner), table = datum.readings[0], datum.readings[0].ercs
        for rival in each(table.rows & ~table.won(con.all) & ~(1 << winner)):
            bounded = table.lost(con.all) >> rival & 1
            names = tableau.candidates[winner], tableau.candidates[rival]
            if tableau.bare and bounded:
                found.append(f"ERC {datum.label} has an L and no W, so it can never hold.")
            elif bounded:
                found.append(
                    f"For {tableau.label}, {names[0]} can never win: "
                    f"no constraint prefers it to {names[1]}."
                )
            elif not tableau.bare:
                found.append(
                    f"For {tableau.label}, {names[0]} and {names[1]} have the same violations, "
                    "so no ranking tells them apart."
                )
    return found

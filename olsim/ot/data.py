"""What a learner hears."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple, Self

from olsim.ot.bits import each, members
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.ranking.rcd import consistent, rank
from olsim.ot.readings import BareErc, Mapping, Reading, comparisons
from olsim.ot.tableau import Tableau

__all__ = ["Datum", "Mapping", "Morpheme", "Word", "hopeless", "satisfiable"]

MAX_READINGS_TRIED = 20_000


class Morpheme(NamedTuple):
    name: str
    category: str
    length: int
    """How many units it has in this word."""


class Word(NamedTuple):
    """An output whose morphemes are known but whose input is not."""

    label: str
    morphemes: tuple[Morpheme, ...]
    output: tuple[int, ...]
    spelled: str

    @classmethod
    def of(cls, morphemes: tuple[Morpheme, ...], output: tuple[int, ...], spelled: str) -> "Word":
        name = "-".join([morpheme.name for morpheme in morphemes])
        return cls(f"{name} → {spelled}", morphemes, output, spelled)

    @property
    def names(self) -> list[str]:
        return [morpheme.name for morpheme in self.morphemes]

    @property
    def name(self) -> str:
        return "-".join(self.names)

    @property
    def shape(self) -> tuple[tuple[str, int], ...]:
        """The category and length of each morpheme."""
        return tuple([(morpheme.category, morpheme.length) for morpheme in self.morphemes])

    @property
    def allomorphs(self) -> list[tuple[int, ...]]:
        """Each morpheme's share of the output."""
        units = iter(self.output)
        return [tuple(islice(units, morpheme.length)) for morpheme in self.morphemes]


@dataclass(frozen=True, eq=False)
class Datum:
    """One thing that a speaker can say. A grammar is right on it if one of its readings holds.

    An input-output pair has one reading. An overt form has one for each of its parses, and is
    then `hidden`. A word has one, its output taken as its own input, for learners with no lexicon.
    """

    label: str
    readings: tuple[Reading, ...]
    """All mappings of one tableau, or all bare ERCs."""
    hidden: bool = False
    word: Word | None = None
    input: str | None = None
    """For a word, its morphemes' names joined by hyphens. None for a bare ERC."""
    output: str | None = None
    """The overt form. None for a bare ERC."""

    @classmethod
    def of(cls, tableau: Tableau, form: str, label: str | None = None) -> Self:
        """Hearing a form for an input: an overt form, or else a candidate named in full."""
        if form in tableau.parses:
            winners = tableau.parses[form]
        elif form in tableau.candidates:
            winners = [tableau.candidates.index(form)]
        else:
            raise OlsimError(unknown(f"candidate of {tableau.label}", form, tableau.parses))
        return cls(
            f"{tableau.label} → {form}" if label is None else label,
            _mappings(tableau, tuple(winners)),
            hidden=len(winners) > 1 or tableau.candidates[winners[0]] != form,
            input=tableau.input,
            output=tableau.overt[winners[0]],
        )

    @classmethod
    def of_word(cls, word: Word, identity: Mapping) -> Self:
        """Hearing a word, whose reading is the mapping of its output onto itself."""
        return cls(
            word.label,
            (identity,),
            word=word,
            input=word.name,
            output=identity.tableau.overt[identity.winner],
        )

    @classmethod
    def of_erc(cls, erc: BareErc) -> Self:
        return cls(erc.label, (erc,))

    @classmethod
    def of_ercs(cls, label: str, ercs: Iterable[Erc], width: int) -> Self:
        """A bare ERC, or several of which one must hold."""
        return cls(label, tuple(BareErc(label, erc, width) for erc in ercs))

    @cached_property
    def mappings(self) -> tuple[Mapping, ...]:
        """The readings, unless they are bare ERCs."""
        readings: Any = self.readings  # which are all of one kind
        return readings if isinstance(readings[0], Mapping) else ()

    @cached_property
    def parses(self) -> int:
        """The candidates of its tableau that sound like this datum."""
        return sum(1 << mapping.winner for mapping in self.mappings)

    def holds(self, ranking: Sequence[int]) -> bool:
        """Whether one of the readings wins under a total ranking."""
        if not self.mappings:
            return any(reading.against(0).holds(ranking) for reading in self.readings)
        tableau = self.mappings[0].tableau
        return bool(tableau.most_harmonic(ranking, tableau.all) & self.parses)


@lru_cache(maxsize=1 << 12)  # the languages of a sweep share most of their forms
def _mappings(tableau: Tableau, winners: tuple[int, ...]) -> tuple[Mapping, ...]:
    return tuple(Mapping(tableau, winner) for winner in winners)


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
    certain = (datum.readings[0] for datum in data if len(datum.readings) == 1)
    return [sentence for reading in certain for sentence in _unbeatable(reading, con)]


def _unbeatable(reading: Reading, con: Con) -> Iterator[str]:
    if isinstance(reading, BareErc):
        if reading.erc.l and not reading.erc.w:
            yield f"ERC {reading.label} has an L and no W, so it can never hold."
        return
    tableau = reading.tableau
    better = reading.ercs.lost(con.all)
    for rival in each(reading.contests & ~reading.ercs.won(con.all)):
        loser = tableau.candidates[rival]
        if better >> rival & 1:
            yield (
                f"For {tableau.label}, {reading.candidate} can never win: "
                f"no constraint prefers it to {loser}."
            )
        else:
            yield (
                f"For {tableau.label}, {reading.candidate} and {loser} have the same violations, "
                "so no ranking tells them apart."
            )

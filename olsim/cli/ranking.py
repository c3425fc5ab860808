"""Showing a ranking with its analyses."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from olsim.api.ranking import Ranking, Record
from olsim.cli.output import console, table
from olsim.ot.bits import members
from olsim.ot.errors import TooLargeError
from olsim.ot.tableau import slashed

if TYPE_CHECKING:
    from rich.console import RenderableType

T = TypeVar("T")
Lines = Iterator["RenderableType"]

_ROWS = 20
_NAMES = 20
"""How many rows of a table, and names of a list, are shown unless all are asked for."""
_LABEL = 28
_GAP = 3
"""The widths of a pair's name and of the space between columns, in a comparative tableau."""
_ANALYSES = (
    "comparative_tableau",
    "most_informative_basis",
    "skeletal_basis",
    "bounded",
    "unnecessary",
)


class RankingView:
    def __init__(self, ranking: Ranking, *, everything: bool, ties: bool, test: str | None) -> None:
        self.ranking = ranking
        self.con = ranking.dataset.con
        self.everything = everything
        self.all_ties = ties
        self.test = test
        self.shortened = False

    def as_dict(self) -> Record:
        ranking = self.ranking
        found = ranking.as_dict()
        analyses = list(_ANALYSES) if self.everything else []
        if self.all_ties:
            analyses.append("tied_hierarchies")
        for name in analyses:
            try:
                found[name] = getattr(ranking, name)
            except TooLargeError as error:
                found[name] = None
                ranking.notes.append(f"No {name}: {error}.")
        if self.everything or self.test or ranking.weighted:
            found["predictions"] = ranking.predictions(self.test)
            found["unattested"] = ranking.unattested(found["predictions"])
        return found

    def screen(self) -> Lines:
        from rich.text import Text

        ranking = self.ranking
        sections: dict[str, Callable[[], Lines]] = {
            "Ties": self._ties,
            "Rivals that cannot lose": lambda: iter(self._some(ranking.hopeless)),
            "The conflict": self._conflict,
            "Comparative tableau": self._comparative,
            "Skeletal Basis": lambda: self._basis(ranking.skeletal_basis),
            "Most Informative Basis": lambda: self._basis(ranking.most_informative_basis),
            "Constraints that do no work": self._unnecessary,
            "Harmonically bounded": self._bounded,
            "What the grammar predicts": self._predictions,
        }
        if ranking.weighted:  # the other sections are about rankings
            sections = {"What the grammar predicts": self._predictions}
        yield from self._summary()
        for title, section in sections.items():
            try:
                lines = list(section())
            except TooLargeError as error:
                lines = [f"Left out: {error}."]
            if lines:
                yield from ["", Text(title, "bold"), *lines]
        if self.shortened:
            yield "\nLong lists were shortened; --all shows them whole."

    def _summary(self) -> Lines:
        ranking = self.ranking
        con = self.con
        if ranking.hierarchy is None:
            yield "The data are inconsistent: no ranking makes every winner win."
        elif ranking.weighted and ranking.values:
            yield f"Grammar ({ranking.origin}), under {ranking.strategy}"
            yield weights_table(ranking.values)
        else:
            yield f"Hierarchy ({ranking.origin}), r = {ranking.r_measure}"
            width = len(str(len(ranking.hierarchy)))
            for number, stratum in enumerate(ranking.hierarchy, 1):
                yield f"  {number:{width}}  {', '.join(stratum)}"
        yield f"\nFaithfulness: {', '.join(ranking.faithfulness) or 'none'} (change with -f)"
        if con.fixed:
            yield f"Fixed: {'; '.join(map(con.show_erc, self._some(con.fixed)))}"

    def _ties(self) -> Lines:
        ties = self.ranking.ties
        for tie in ties:
            others = self._list([f"{{{', '.join(other)}}}" for other in tie["others"]])
            yield f"Stratum {tie['stratum']}: {{{', '.join(tie['chosen'])}}} tied with {others}"
        if self.all_ties:
            tied = self.ranking.tied_hierarchies
            rows = [(str(found["r_measure"]), str(found["hierarchy"])) for found in tied]
            yield table(["r", "BCD's hierarchies"], rows)
        elif ties:
            yield "--ties lists every tied hierarchy, and --seed draws one."

    def _conflict(self) -> Lines:
        if conflict := self.ranking.conflict:
            for pair in conflict:
                yield f"{pair['pair']} needs {self._condition(pair)}"
            given = " with the fixed rankings" if self.con.fixed else ""
            if len(conflict) > 1:
                yield f"These cannot all hold{given}, though any fewer can."
            else:
                yield f"This cannot hold{given}."

    def _comparative(self) -> Lines:
        evidence = self.ranking.evidence
        con = self.con
        rows = evidence.contests
        if not rows:
            return
        strata = self.ranking.grammar.hierarchy if self.ranking.grammar else (con.all,)
        order = [c for stratum in strata for c in members(stratum)]
        room = console().width - min(_LABEL, max(len(evidence.name(row)) for row in rows[:_ROWS]))
        header = [con.names[c] for c in order]
        if sum(len(name) + _GAP for name in header) > room:
            numbers = [str(number) for number in range(1, len(order) + 1)]
            if sum(len(number) + _GAP for number in numbers) > room:
                yield "Too wide for the screen; olsim export --to ercs writes it as a table."
                for row in rows if self.everything else ():
                    yield f"{evidence.name(row)}: {con.show_erc(evidence.erc(row))}"
                return
            yield "  ".join(map("=".join, zip(numbers, header, strict=True)))
            header = numbers
        lines = []
        for row in self._some(rows):
            cells = con.cells(evidence.erc(row))
            lines.append([evidence.name(row), *(cells[c].strip("e") for c in order)])
        yield table(["winner ~ loser", *header], lines)
        yield from self._more(rows)

    def _basis(self, basis: list[Record]) -> Lines:
        yield from map(self._condition, self._some(basis))
        yield from self._more(basis)

    def _unnecessary(self) -> Lines:
        ranking = self.ranking
        if ranking.evidence.contests and (names := ranking.unnecessary):
            yield self._list(names)
            without = "them" if ranking.unnecessary_together else "any one of them, but not all"
            yield f"The winners would still win without {without if names[1:] else 'it'}."

    def _bounded(self) -> Lines:
        found: dict[str, list[str]] = {}
        for row in self.ranking.bounded:
            rival = "collectively" if row["by"] is None else f"by {row['by']}"
            found.setdefault(row["input"], []).append(f"{row['candidate']} ({rival})")
        for input in self._some(list(found), _ROWS // 2):
            yield f"{slashed(input)}: {self._list(found[input], _NAMES // 4)}"
        yield from self._more(list(found), _ROWS // 2)

    def _predictions(self) -> Lines:
        ranking = self.ranking
        if self.test is None and ranking.fits and all(ranking.dataset.observed):
            return
        predictions = ranking.predictions(self.test)
        if news := [
            row for row in predictions if self.test or ranking.weighted or not row["right"]
        ]:
            news.sort(key=lambda row: row["right"] is not False)
            lines = [
                (
                    slashed(row["input"]),
                    self._list(row["outputs"], _NAMES // 4, " or "),
                    _remark(row),
                )
                for row in self._some(news)
            ]
            header = ["input", "output", "heard"][: 2 + any(row["heard"] for row in news)]
            yield table(header, (line[: len(header)] for line in lines))
            yield from self._more(news)
            unattested = self._list(ranking.unattested(predictions), 2 * _NAMES)
            yield f"\nAdmitted but never heard: {unattested or 'nothing'}"

    def _condition(self, erc: Record) -> str:
        return f"{self._list(erc['w'], by=' or ') or 'nothing'} >> {self._list(erc['l'])}"

    def _some(self, things: Sequence[T], most: int = _ROWS) -> Sequence[T]:
        if self.everything or len(things) <= most:
            return things
        self.shortened = True
        return things[:most]

    def _more(self, things: Sequence[object], most: int = _ROWS) -> Lines:
        left = len(things) - len(self._some(things, most))
        if left:
            yield f"... and {left:,} more"

    def _list(self, names: Sequence[str], most: int = _NAMES, by: str = ", ") -> str:
        return " ".join([by.join(self._some(names, most)), *map(str, self._more(names, most))])


def _remark(prediction: Record) -> str:
    heard = ", ".join(prediction["heard"])
    return f"{heard} (wrong)" if prediction["right"] is False else heard


def weights_table(weights: dict[str, float]) -> "RenderableType":
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)
    return table(["constraint", "value"], [(name, f"{weights[name]:.6g}") for name in heaviest])

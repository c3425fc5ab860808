"""Finding a table's header among titles, and telling what kind of table it heads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from olsim.formats.assemble import constraints, located
from olsim.formats.cells import COMMENT, END, is_count, unguard
from olsim.formats.margins import groups_columns
from olsim.formats.table import Row, Table
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError

_TITLE_ROWS = 8
_ROWS_SAMPLED = 200

_ROLES = {
    "input": r"inputs?|ur|underlying.*|tableaux?",
    "candidate": r"(out(put)?|cand(idate)?)s?|sr|surface.*|overt.*",
    "hidden": r"hr|hidden.*|parses?|full.*|structure",
    "input_frequency": r"(tab(leau)?|input)[._ ]?(prob|freq|count)\w*",
    "frequency": r"freq.*|prob(s|abilit.*)?|counts?|tokens?|obs(erved)?([._ ]?(prob|freq)\w*)?"
    r"|(?-i:[pn])"
    r"|(is.?)?(opt(imal|imum)?|win(ner)?s?)\??",
    "label": r"(erc|residue|cand)[\s_]*(#|labels?|names?|id)|ercs?|#|labels?|pairs?|losers?"
    r"|w(inner)?\s*~\s*l(oser)?",
    "remark": r"notes?|comments?|remarks?|gloss(es)?",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items()), re.I)


def role(heading: str) -> str | None:
    """What a column holds, if its heading is one of the usual words for that."""
    match = _ROLE.fullmatch(heading)
    return match.lastgroup if match else None


@dataclass(frozen=True)
class Headed:
    """A table split at its header."""

    table: Table
    header: Row
    below: list[Row]

    @classmethod
    def of(cls, table: Table) -> Self:
        rows = [row for row in table.rows if not _is_comment(row)]
        for i, row in enumerate(rows):
            if any(row.cells[1:]) and not _is_title(row, rows[i + 1 : i + _TITLE_ROWS]):
                break
        else:
            cause = "has no columns; separate them with tabs, commas or semicolons"
            raise OlsimError(f"{table.name} {cause if rows else 'is empty'}")
        below = rows[i + 1 :]
        ends = (n for n, row in enumerate(below) if END.match(next(filter(None, row.cells))))
        below = below[: next(ends, None)]
        if below and _names_families(row, below[0]):
            own = below.pop(0)
            pairs = zip(own.cells, row.cells, strict=True)
            row = own._replace(cells=tuple(name or family for name, family in pairs))
        if not below:
            raise OlsimError(f"{table.place(row)}: there are no data below this row of names")
        return cls(table, row, below)

    @cached_property
    def columns(self) -> list[int]:
        """Those that are not empty throughout."""
        return [
            column
            for column, heading in enumerate(self.header.cells)
            if heading or any(cells[column] for _, cells in self.below)
        ]

    @cached_property
    def abbreviations(self) -> Row | None:
        """OTSoft's second header row."""
        cells = self.below[0].cells
        if not any(cells[column] or self.header.cells[column] for column in self.columns[:2]):
            return self.below[0]
        wide = cells[self._last] or all(map(role, filter(None, cells)))
        return self.below[0] if wide and _is_names(self.below[0]) else None

    @cached_property
    def body(self) -> list[Row]:
        return self.below[1:] if self.abbreviations else self.below

    def sample(self, column: int) -> list[str]:
        """Some of a column's cells that are not blank."""
        return [row.cells[column] for row in self._sampled if row.cells[column]]

    @cached_property
    def _sampled(self) -> list[Row]:
        return [row for row in self.body[:_ROWS_SAMPLED] if not self.repeats_header(row)]

    def repeats_header(self, row: Row) -> bool:
        """People write the constraints' names again above each tableau."""
        return row.cells[self._last] in self._last_names and _is_names(row)

    @cached_property
    def _last(self) -> int:
        return _reach(self.header)

    @cached_property
    def _last_names(self) -> set[str]:
        return {row.cells[self._last] for row in (self.header, self.abbreviations) if row} - {""}

    def holds_text(self, column: int) -> bool:
        sample = self.sample(column)
        return 2 * sum(map(is_count, sample)) < len(sample)

    @cached_property
    def holds_ercs(self) -> bool:
        if re.match(r"(?i)ercs?(?![a-z])", self.header.cells[self.columns[0]]):
            return True
        counts = sum(is_count(cell) and cell != "0" for cell in self._evidence())
        return sum(map(_is_verdict, self._evidence())) > counts

    @property
    def holds_data(self) -> bool:
        """Whether this looks like tableaux or ERCs at all, and not like a sheet of notes."""
        cells = list(self._evidence())
        return 2 * sum(is_count(cell) or _is_verdict(cell) for cell in cells) > len(cells)

    def _evidence(self) -> Iterator[str]:
        for column in self.columns[1:]:
            if (heading := self.header.cells[column]) and not role(heading):
                yield from self.sample(column)

    def con(self, columns: list[int]) -> Con:
        """The constraints that head these columns, unless the header is really a row of data."""
        names = [self.header.cells[column] for column in columns]
        corner = self.header.cells[self.columns[0]]
        numbered = names == [str(n) for n in range(1, len(names) + 1)]
        datalike = all(is_count(name) or _is_verdict(name) for name in names)
        if not names or (datalike and corner and not role(corner) and not numbered):
            raise OlsimError(
                f"{self.table.place(self.header)}: expected a header row that names the constraints"
            )
        rows = filter(None, (self.header, self.abbreviations))
        with located(self.table.place(self.header)):
            return constraints(*([unguard(row.cells[c]) for c in columns] for row in rows))


def _is_verdict(cell: str) -> bool:
    return cell in {"W", "L", "e", "w", "l"}


def _is_names(row: Row) -> bool:
    return not any(is_count(cell) or _is_verdict(cell) for cell in row.cells if cell)


def _reach(row: Row) -> int:
    return max(column for column, cell in enumerate(row.cells) if cell)


def _is_title(row: Row, following: list[Row]) -> bool:
    """Whether the header is still to come. A title is most often narrower than it."""
    if following and _is_names(following[0]):
        after = following[0]
        weights = all(is_count(cell) for cell in row.cells if cell) and "." in "".join(row.cells)
        prose = all(row.cells[:2]) and not any(map(role, row.cells[:3]))
        labelled = role(after.cells[0]) or (not after.cells[0] and _reach(after) != _reach(row))
        if weights or (prose and labelled and any(after.cells[1:])):
            return True
    filled = sum(map(bool, row.cells))
    return any(
        _reach(other) > _reach(row) and _is_names(other) and sum(map(bool, other.cells)) >= filled
        for other in following
    )


def _names_families(row: Row, after: Row) -> bool:
    """Whether a heading such as Markedness spans the names of several constraints.

    OTSoft's layout leaves the corner blank, and there a name twice is a mistake.
    """
    spans = groups_columns(row) and not groups_columns(after)
    same_corner = bool(role(row.cells[0])) and after.cells[0] in ("", row.cells[0])
    return spans and same_corner and _is_names(after)


def _is_comment(row: Row) -> bool:
    return bool(COMMENT.match(row.cells[0])) and _is_names(row)

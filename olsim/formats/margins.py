"""What people put around a table's data: comments, a title, row numbers, a total."""

import re
from collections.abc import Sequence
from itertools import pairwise

from olsim.formats.cells import COMMENT, is_count
from olsim.formats.table import Row, Table

TITLE_ROWS = 10
"""A header is looked for among so many rows."""

NOTES_HEADING = re.compile(r"(?i)notes?|remarks?|comments?|gloss(es)?|meaning|source|#|no\.?")
_NUMBERING = re.compile(r"(?i)|id|#|no\.|nr\.?|rank|row")
_TOTAL = re.compile(r"(Grand [Tt]otal|Total|TOTAL|Sum|SUM)s?:?")


def uncommented(table: Table) -> list[Row]:
    return [row for row in table.rows if not COMMENT.match(next(filter(None, row.cells)))]


def without_title(table: Table, rows: list[Row], notes: list[str]) -> list[Row]:
    """In a list with no header, a title is a first line with spaces above a blank line."""
    if len(rows) < 2:
        return rows
    first, *rest = rows
    apart = rest[0].number > first.number + 1
    if apart and " " in first.cells[0] and not any(" " in row.cells[0] for row in rest):
        notes.append(f"{table.place(first)}: '{first.cells[0]}' was taken for a title.")
        return rest
    return rows


def without_total(rows: list[Row]) -> list[Row]:
    """A spreadsheet's last row may be the word Total, and sums."""
    texts = [cell for row in rows[-1:] for cell in row.cells if cell and not is_count(cell)]
    if len(texts) == 1 and _TOTAL.fullmatch(texts[0]) and any(map(is_count, rows[-1].cells)):
        return rows[:-1]
    return rows


def numbers_rows(heading: str, cells: Sequence[str]) -> bool:
    """Whether a column counts up from 0 or 1, as the row numbers that R and pandas write."""
    numbers = [cell.rstrip(".") for cell in cells]
    runs = ([str(n) for n in range(first, first + len(cells))] for first in (0, 1))
    return bool(_NUMBERING.fullmatch(heading)) and len(cells) > 2 and numbers in runs


def groups_columns(row: Row) -> bool:
    """Whether a heading spans several columns, as a merged cell above their own names does."""
    return any(cell and cell == after for cell, after in pairwise(row.cells))

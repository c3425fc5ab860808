"""Telling tableaux, paradigms and lists of words apart."""

import re
from typing import Literal

from olsim.formats.cells import is_count
from olsim.formats.header import Headed, role
from olsim.formats.layout import find_layout
from olsim.formats.paradigm_layout import find_paradigm_layout
from olsim.formats.read import open_table
from olsim.formats.table import Table
from olsim.formats.word_lists import WORD_HEADING
from olsim.ot.errors import OlsimError
from olsim.ot.paradigm_table import template

Kind = Literal["tableaux", "paradigm", "words"]

_ROWS_SAMPLED = 50
_MOST_NUMERIC = 2
"""Columns of numbers beside words: a count, and the row's number."""
_WORD = re.compile(r"([\d.]+ +)?(?!.*[A-Z]{2})[^\w]*[^\W\d_]\D*( [\d.]+)?")
"""It has a letter and no digit, but for a count beside it."""


def kind_of(source: object, sheet: str | None = None) -> Kind:
    """What is not plainly words is called tableaux, whose reader says best what is wrong."""
    if isinstance(source, list | tuple) and all(isinstance(item, str) for item in source):
        return "words"
    try:
        table = open_table(source, sheet, [])
    except OlsimError:
        return "tableaux"
    if not table.rows or _has_violations(table):
        return "tableaux"
    try:
        headings = find_paradigm_layout(table).words
    except OlsimError:
        headings = None
    if headings and any(map(template, headings.values())):
        return "paradigm"
    return _by_cells(table, headings)


def _by_cells(table: Table, headings: dict[int, str] | None) -> Kind:
    """`headings` are those of its columns of words, if it can be read as a paradigm."""
    sample = table.rows[:_ROWS_SAMPLED]
    columns = [list(filter(None, cells)) for cells in zip(*(r.cells for r in sample), strict=True)]
    numeric = {
        c
        for c, cells in enumerate(columns)
        if 2 * sum(map(is_count, cells)) > len(cells) or _counts(cells[0] if cells else "")
    }
    textual = {c for c, cells in enumerate(columns) if _mostly(_WORD, cells)} - numeric
    if not textual or len(numeric) > _MOST_NUMERIC:
        return "tableaux"
    if len(textual) == 1:
        return "words" if len(columns) <= _MOST_NUMERIC + 2 else "tableaux"
    if headings is None:
        return "paradigm"
    words = [heading for column, heading in headings.items() if column in textual]
    return "words" if len(words) < 2 or all(map(WORD_HEADING.fullmatch, words)) else "paradigm"


def _counts(heading: str) -> bool:
    """One letter, such as N, may as well name an inflection."""
    return len(heading) > 1 and role(heading) == "frequency"


def _mostly(pattern: re.Pattern[str], cells: list[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) >= max(len(cells), 1)


def _has_violations(table: Table) -> bool:
    try:
        headed = Headed.of(table)
        if not headed.holds_data:
            return False
        return headed.holds_ercs or (
            len(headed.columns) > 2 and bool(find_layout(headed).constraints)
        )
    except OlsimError:
        return False

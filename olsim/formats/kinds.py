"""Telling tableaux, paradigms and lists of words apart."""

from typing import Literal

from olsim.formats.cells import is_count
from olsim.formats.header import Headed
from olsim.formats.layout import find_layout
from olsim.formats.paradigm_layout import find_paradigm_layout
from olsim.formats.read import open_table
from olsim.formats.table import Table
from olsim.formats.word_lists import WORD_HEADING
from olsim.ot.errors import OlsimError

Kind = Literal["tableaux", "paradigm", "words"]

_ROWS_SAMPLED = 50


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
    sample = table.rows[:_ROWS_SAMPLED]
    columns = [list(filter(None, cells)) for cells in zip(*(r.cells for r in sample), strict=True)]
    textual = {c for c, cells in enumerate(columns) if 2 * sum(map(is_count, cells)) < len(cells)}
    if len(textual) < 2:
        return "words"
    if sum(map(bool, columns)) - len(textual) > 2:  # more numbers than a count and a row's number
        return "tableaux"
    try:
        headings = find_paradigm_layout(table).words
    except OlsimError:
        return "paradigm"
    words = [heading for column, heading in headings.items() if column in textual]
    return "words" if len(words) < 2 or all(map(WORD_HEADING.fullmatch, words)) else "paradigm"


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

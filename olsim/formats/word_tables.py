"""Reading a table of words, each with the names of its morphemes and its output."""

import re
from unicodedata import normalize

from olsim.formats.cells import unguard
from olsim.formats.files import StrPath
from olsim.formats.header import role
from olsim.formats.margins import NOTES_HEADING, TITLE_ROWS, numbers_rows, uncommented
from olsim.formats.read import open_table
from olsim.formats.table import Row, Table
from olsim.formats.word_lists import WORD_HEADING
from olsim.ot.errors import OlsimError

_CLASS_HEADING = re.compile(r"(?i)(root|stem|(pre|suf|af)fix|morpheme)(e?s)?[ _]?\d?")
_COUNT_HEADING = re.compile(r"(?i)freq(uency|\.)?|counts?|tokens")
_BOUNDARIES = "-+= "
"""What people put at the edge of an affix, as in -ka."""

WordRow = list[str | list[str]]


def read_word_table(
    path: StrPath, *, sheet: str | None = None, notes: list[str] | None = None
) -> list[WordRow]:
    """For each word: its morphemes, its output, and the headings that the morphemes stand under.

    The output is in the column with such a heading, or else the last. The other columns name
    morphemes, but for those headed as notes. If there is only one, it has whole words, whose
    morphemes are joined by hyphens.
    """
    notes = [] if notes is None else notes
    table = open_table(path, sheet, notes)
    headings, rows = _split(table)
    parts = _used_columns(headings, rows)
    for column in [c for c in parts if _COUNT_HEADING.fullmatch(headings[c])]:
        parts.remove(column)
        notes.append(
            f"{table.name}: words are heard equally often; '{headings[column]}' is unused."
        )
    if len(parts) < 2:
        raise OlsimError(f"{table.place(rows[0])}: give a word's morphemes and its output")
    output = _output_column(headings, parts)
    parts.remove(output)
    words: list[WordRow] = []
    for row in rows:
        filled = [c for c in parts if _name(row.cells[c])]
        if not filled or not row.cells[output]:
            raise OlsimError(f"{table.place(row)}: give a word's morphemes and its output")
        names = [_name(row.cells[c]) for c in filled]
        if len(parts) == 1:
            words.append([names[0], unguard(row.cells[output])])
        else:
            words.append([names, unguard(row.cells[output]), [headings[c] for c in filled]])
    return words


def _split(table: Table) -> tuple[tuple[str, ...], list[Row]]:
    """The headings, which are blank if there are none, and the rows below them."""
    rows = uncommented(table)
    if not rows:
        raise OlsimError(f"{table.name} is empty")
    for i, row in enumerate(rows[:TITLE_ROWS]):
        if _is_header(row, first=i == 0):
            if row is rows[-1]:
                raise OlsimError(f"{table.place(row)}: there are no words below this row of names")
            return row.cells, rows[i + 1 :]
    return ("",) * len(rows[0].cells), rows


def _is_header(row: Row, *, first: bool) -> bool:
    """Morphemes are named by their glosses, so one cell that says "root" or "word" is no proof."""
    filled = list(filter(None, row.cells))
    if len(filled) < 2:
        return False
    usual = [c for c in filled if _CLASS_HEADING.fullmatch(c) or WORD_HEADING.fullmatch(c)]
    ends_in_word = first and bool(WORD_HEADING.fullmatch(filled[-1]))
    return "candidate" in map(role, filled) or len(set(usual)) > 1 or ends_in_word


def _used_columns(headings: tuple[str, ...], rows: list[Row]) -> list[int]:
    """Without those that are empty, hold notes, or number the rows under a header."""
    used = []
    for column, heading in enumerate(headings):
        cells = [row.cells[column] for row in rows]
        numbering = any(headings) and numbers_rows(heading, cells)
        if (heading or any(cells)) and not numbering and not NOTES_HEADING.fullmatch(heading):
            used.append(column)
    return used


def _output_column(headings: tuple[str, ...], columns: list[int]) -> int:
    outputs = [column for column in columns if role(headings[column]) == "candidate"]
    words = [column for column in columns if WORD_HEADING.fullmatch(headings[column])]
    return outputs[0] if outputs else (words or columns)[-1]


def _name(cell: str) -> str:
    return normalize("NFC", unguard(cell)).strip(_BOUNDARIES)

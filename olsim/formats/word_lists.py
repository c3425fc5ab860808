"""Reading a plain list of words, each with a count or not."""

import re
from os import PathLike

from olsim.formats.cells import decimal_mark, doubtful_count, frequency, is_count
from olsim.formats.header import role
from olsim.formats.margins import (
    TITLE_ROWS,
    numbers_rows,
    uncommented,
    without_title,
    without_total,
)
from olsim.formats.read import open_table
from olsim.formats.table import Row, Table
from olsim.formats.transcriptions import GLOSS_HEADING, is_gloss, transcription
from olsim.ot.errors import OlsimError
from olsim.ot.paradigm_table import BOUNDARY
from olsim.ot.systems.segments.symbols import joined

WORD_HEADING = re.compile(r"(?i)words?|forms?|ipa|transcriptions?|pronunciations?|outputs?")
_SPACED_COUNT = re.compile(r"(?P<before>[\d.]+) +(?P<word>.+)|(?P<form>.+?) +(?P<after>[\d.]+)")


def read_word_list(
    source: object, *, sheet: str | None = None, notes: list[str] | None = None
) -> dict[str, float]:
    """Each word and its count, in the order of the file. A word that comes twice counts twice.

    The source is a file, a list of words, rows, or a data frame. What was assumed in reading it
    is added to `notes`.
    """
    if isinstance(source, list | tuple):
        source = [[item] if isinstance(item, str | PathLike) else item for item in source]
    notes = [] if notes is None else notes
    table = _with_counts_apart(open_table(source, sheet, notes))
    headings, rows = _split(table, notes)
    rows = without_total(rows)
    words, counts = _columns(table, headings, rows)
    decimal = None if counts is None else _decimal(table, [row.cells[counts] for row in rows])
    found: dict[str, float] = {}
    for row in rows:
        try:
            word = joined(transcription(row.cells[words]).word.split(BOUNDARY))
            tokens = 1.0 if counts is None else _count(row.cells[counts], word, decimal)
        except ValueError as error:
            raise OlsimError(f"{table.place(row)}: {error}") from None
        if word:
            found[word] = found.get(word, 0.0) + tokens
    if not found:
        raise OlsimError(f"{table.name} has no words")
    return found


def _decimal(table: Table, counts: list[str]) -> str | None:
    if cell := doubtful_count(counts):
        raise OlsimError(
            f"{table.name}: the count '{cell}' is ambiguous; "
            f"write {cell.replace('.', '')}, or {cell}0 for a fraction"
        )
    return decimal_mark(counts)


def _count(cell: str, word: str, decimal: str | None) -> float:
    if word and not cell:
        raise ValueError(f"'{word}' has no count, though other words have")
    return frequency(cell, decimal)


def _with_counts_apart(table: Table) -> Table:
    """Give a column of their own to counts that only spaces set apart, as `uniq -c` writes."""
    if not table.rows or len(table.rows[0].cells) > 1:
        return table
    matches = [_SPACED_COUNT.fullmatch(row.cells[0]) for row in table.rows]
    if 2 * sum(map(bool, matches)) <= len(matches):
        return table
    numbered = []
    for row, match in zip(table.rows, matches, strict=True):
        if match:
            cells = [match["word"] or match["form"], match["before"] or match["after"]]
        else:
            cells = row.cells[0].rsplit(maxsplit=1)
        numbered.append((row.number, cells))
    return Table.of(table.name, numbered)


def _split(table: Table, notes: list[str]) -> tuple[tuple[str, ...], list[Row]]:
    """The headings, which are blank if there are none, and the rows below them."""
    rows = uncommented(table)
    if not rows:
        raise OlsimError(f"{table.name} is empty")
    for i, row in enumerate(rows[:TITLE_ROWS]):
        counted = any(len(cell) > 1 and role(cell) == "frequency" for cell in row.cells[1:])
        # Further down, "form" is more likely a word than a heading.
        below_titles = all(re.search(r"[A-Z ]", title.cells[0]) for title in rows[:i])
        if below_titles and (counted or any(map(WORD_HEADING.fullmatch, row.cells))):
            return row.cells, rows[i + 1 :]
    return ("",) * len(rows[0].cells), without_title(table, rows, notes)


def _columns(table: Table, headings: tuple[str, ...], rows: list[Row]) -> tuple[int, int | None]:
    """The column of words, and that of counts if there is one."""
    numeric = []
    textual = []
    for column, heading in enumerate(headings):
        cells = [row.cells[column] for row in rows if row.cells[column]]
        if not cells or GLOSS_HEADING.fullmatch(heading) or all(map(is_gloss, cells)):
            continue
        if role(heading) == "frequency" or 2 * sum(map(is_count, cells)) > len(cells):
            if not numbers_rows(heading, cells):
                numeric.append(column)
        else:
            textual.append(column)
    if not textual:
        raise OlsimError(f"{table.name} has no words")
    # Beside a column headed IPA, one headed Word holds the spelling.
    headed = [c for c in textual if WORD_HEADING.fullmatch(headings[c])]
    transcribed = [c for c in headed if not headings[c].casefold().startswith("word")]
    words = transcribed or headed or textual
    counts = [c for c in numeric if role(headings[c]) == "frequency"] or numeric
    if len(words) > 1:
        raise OlsimError(f"{table.name} has several columns of text; head the words' column Word")
    if len(counts) > 1:
        raise OlsimError(f"{table.name} has several columns of numbers; head one of them Count")
    return words[0], next(iter(counts), None)

"""Reading a table of words, each with the names of its morphemes and its output."""

from unicodedata import normalize

from olsim.formats.cells import unguard
from olsim.formats.files import StrPath
from olsim.formats.header import role
from olsim.formats.read import NOTES_HEADING, open_table
from olsim.formats.table import Row, Table
from olsim.ot.errors import OlsimError

_TITLE_ROWS = 10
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
    table = open_table(path, sheet, [] if notes is None else notes)
    headings, rows = _split(table)
    used = [c for c, heading in enumerate(headings) if heading or any(r.cells[c] for r in rows)]
    output = next((c for c in used if role(headings[c]) == "candidate"), used[-1])
    parts = [c for c in used if c != output and not NOTES_HEADING.fullmatch(headings[c])]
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
    if not table.rows:
        raise OlsimError(f"{table.name} is empty")
    for i, row in enumerate(table.rows[:_TITLE_ROWS]):
        if "candidate" in map(role, row.cells) and sum(map(bool, row.cells)) > 1:
            if row is table.rows[-1]:
                raise OlsimError(f"{table.place(row)}: there are no words below this row of names")
            return row.cells, table.rows[i + 1 :]
    return ("",) * len(table.rows[0].cells), table.rows


def _name(cell: str) -> str:
    return normalize("NFC", unguard(cell)).strip(_BOUNDARIES)

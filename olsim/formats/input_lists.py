"""Reading a list of inputs or forms, each with the output that it should have or not."""

import re

from olsim.formats import praat
from olsim.formats.cells import is_count, unguard
from olsim.formats.files import StrPath
from olsim.formats.header import role
from olsim.formats.margins import TITLE_ROWS, uncommented, without_title
from olsim.formats.read import open_table
from olsim.formats.table import Row
from olsim.formats.text import read_bytes, read_text
from olsim.formats.transcriptions import is_gloss
from olsim.formats.workbook import is_workbook
from olsim.ot.errors import OlsimError

_NARROWEST_TABLEAUX = 3
_ITEM_HEADING = re.compile(r"(?i)(test )?(words?|forms?|items?)|tests?|ipa|transcriptions?")


def read_input_list(path: StrPath, *, outputs: bool, notes: list[str]) -> list[str]:
    """Texts such as "bad" and "bad → bat".

    With `outputs`, a second column that has no heading is taken for them.
    """
    table = open_table(path, None, notes)
    rows = uncommented(table)
    header = next(filter(_is_header, rows[:TITLE_ROWS]), None)
    body = rows[rows.index(header) + 1 :] if header else without_title(table, rows, notes)
    if not body:
        raise OlsimError(f"{table.name} lists no inputs or forms")
    input, output = _headed_columns(header) if header else _text_columns(body, outputs=outputs)
    items = []
    for row in body:
        if not row.cells[input]:
            raise OlsimError(f"{table.place(row, input)}: the cell is empty")
        cells = [row.cells[c] for c in (input, output) if c is not None and row.cells[c]]
        items.append(" → ".join(map(unguard, cells)))
    return list(dict.fromkeys(items))


def holds_tableaux(path: StrPath) -> bool:
    """Whether a file has violations, and not just a list."""
    if not is_workbook(read_bytes(path)) and praat.is_praat(read_text(path)):
        return True
    rows = open_table(path, None, []).rows
    return any(len(row.cells) > _NARROWEST_TABLEAUX for row in rows)


def _headed_columns(header: Row) -> tuple[int, int | None]:
    """That of the inputs, and that of the outputs if there is one."""
    roles = ["input" if _ITEM_HEADING.fullmatch(cell) else role(cell) for cell in header.cells]
    input = roles.index("input" if "input" in roles else "candidate")
    outputs = [c for c, name in enumerate(roles) if name == "candidate" and c != input]
    return input, next(iter(outputs), None)


def _text_columns(body: list[Row], *, outputs: bool) -> tuple[int, int | None]:
    """With no header, the first column of text, and the second if it may hold outputs."""
    texts = [c for c in range(len(body[0].cells)) if any(_is_text(row.cells[c]) for row in body)]
    input = texts[0] if texts else 0
    return input, texts[1] if outputs and len(texts) > 1 else None


def _is_header(row: Row) -> bool:
    return any(_ITEM_HEADING.fullmatch(c) or role(c) in ("input", "candidate") for c in row.cells)


def _is_text(cell: str) -> bool:
    return bool(cell) and not is_count(cell) and not is_gloss(cell)

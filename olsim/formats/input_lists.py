"""Reading a list of inputs or forms, each with the output that it should have or not."""

import re

from olsim.formats import praat
from olsim.formats.cells import COMMENT, is_count, unguard
from olsim.formats.files import StrPath
from olsim.formats.header import role
from olsim.formats.read import open_table
from olsim.formats.table import Row
from olsim.formats.text import read_bytes, read_text
from olsim.formats.transcriptions import is_gloss
from olsim.formats.workbook import is_workbook
from olsim.ot.errors import OlsimError

_TITLE_ROWS = 10
_NARROWEST_TABLEAUX = 3
_ITEM_HEADING = re.compile(r"(?i)(test )?(words?|forms?|items?)|tests?|ipa|transcriptions?")


def read_input_list(path: StrPath, *, outputs: bool, notes: list[str]) -> list[str]:
    """Texts such as "bad" and "bad → bat".

    With `outputs`, a second column that has no heading is taken for them.
    """
    table = open_table(path, None, notes)
    rows = [row for row in table.rows if not COMMENT.match(row.cells[0])]
    top = next((i for i, row in enumerate(rows[:_TITLE_ROWS]) if _is_header(row)), -1)
    body = rows[top + 1 :]
    if not body:
        raise OlsimError(f"{table.name} lists no inputs or forms")
    texts = [c for c in range(len(body[0].cells)) if any(_is_text(row.cells[c]) for row in body)]
    input = texts[0] if texts else 0
    output = texts[1] if outputs and len(texts) > 1 else None
    if top >= 0:
        roles = ["input" if _ITEM_HEADING.fullmatch(c) else role(c) for c in rows[top].cells]
        input = roles.index("input" if "input" in roles else "candidate")
        output = next((c for c, r in enumerate(roles) if r == "candidate" and c != input), None)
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


def _is_header(row: Row) -> bool:
    return any(_ITEM_HEADING.fullmatch(c) or role(c) in ("input", "candidate") for c in row.cells)


def _is_text(cell: str) -> bool:
    return bool(cell) and not is_count(cell) and not is_gloss(cell)

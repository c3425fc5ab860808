"""Reading a feature chart: a row for each segment, and +, - or 0 under each feature."""

import re
from collections import Counter
from typing import NamedTuple

from olsim.formats.cells import unguard
from olsim.formats.margins import uncommented
from olsim.formats.read import open_table
from olsim.formats.table import Row, Table
from olsim.ot.errors import OlsimError

_SIGNS = {
    **dict.fromkeys(["+", "＋", "+1", "✓", "plus", "true"], "+"),
    **dict.fromkeys(["-", "−", "–", "—", "‐", "-1", "minus", "false"], "-"),
    **dict.fromkeys(["0", "", "na", "n/a"], "0"),
    "1": "+",
}
_REMARKS = re.compile(
    r"(?i)id|#|names?|descriptions?|notes?|remarks?|comments?|examples?|gloss(es)?"
)
_SYMBOLS = re.compile(r"(?i)(segment|symbol|phone|phoneme|sound)s?|ipa")
_FEATURES_DOWN = re.compile(r"(?i)features?")


class Chart(NamedTuple):
    features: list[str]
    segments: dict[str, str]
    """Each symbol's sign for each feature."""


def read_chart(source: object, *, notes: list[str] | None = None) -> Chart:
    """From a file, rows or a data frame. What was assumed in reading it is added to `notes`."""
    notes = [] if notes is None else notes
    table = open_table(source, None, notes)
    header, *body = _upright(_without_title(table))
    first = _symbol_column(header, body)
    columns = _feature_columns(table, header, body, first)
    segments: dict[str, str] = {}
    for row in body:
        symbol = unguard(row.cells[first]).strip("[]/")
        if not symbol:
            raise OlsimError(f"{table.place(row)}: these feature values have no segment")
        values = "".join(_sign(table, row, c, symbol, name) for name, c in columns.items())
        if segments.setdefault(symbol, values) != values:
            raise OlsimError(f"{table.place(row)}: {symbol} already has other values")
    cells = {row.cells[column] for row in body for column in columns.values()}
    if not any("-" in values for values in segments.values()):
        notes.append(f"{table.name} has no minus, so whatever is not plus is taken for one.")
        segments = {symbol: values.replace("0", "-") for symbol, values in segments.items()}
    elif "" in cells:
        notes.append(f"{table.name}: an empty cell is taken for 0, which is neither + nor -.")
    return Chart(list(columns), segments)


def _without_title(table: Table) -> list[Row]:
    rows = uncommented(table)
    first = next((i for i, row in enumerate(rows) if any(map(_is_value, row.cells))), 0)
    if not first:
        raise OlsimError(
            f"{table.name} is not a feature chart, which has the features' names in a row, and "
            "below it each segment with its +, - or 0"
        )
    # Segments with no values at all may come between the names and the first sign.
    header = max(range(first), key=lambda i: (sum(map(bool, rows[i].cells)), i))
    return rows[header:]


def _upright(rows: list[Row]) -> list[Row]:
    """Textbooks put the segments across the top, where they are shorter than the names below."""
    across = [cell for cell in rows[0].cells[1:] if cell]
    down = [row.cells[0] for row in rows[1:] if row.cells[0]]
    longer_down = bool(down) and _letters(down) >= 3 and _letters(across) < 1.5
    if not ((_FEATURES_DOWN.fullmatch(rows[0].cells[0]) and _letters(across) < 3) or longer_down):
        return rows
    turned = zip(*(row.cells for row in rows), strict=True)
    return [Row(rows[0].number, cells) for cells in turned if any(cells)]


def _letters(cells: list[str]) -> float:
    return sum(len(re.findall("[A-Za-z]", cell)) for cell in cells) / max(len(cells), 1)


def _symbol_column(header: Row, body: list[Row]) -> int:
    """The one with such a heading, or else the first that has more than signs and numbers."""
    columns = range(len(header.cells))
    headed = [c for c in columns if _SYMBOLS.fullmatch(header.cells[c])]
    lettered = [c for c in columns if any(re.search(r"[^\W\d]", row.cells[c]) for row in body)]
    return [*headed, *lettered, 0][0]


def _feature_columns(table: Table, header: Row, body: list[Row], first: int) -> dict[str, int]:
    names = {}
    for column in sorted(set(range(len(header.cells))) - {first}):
        name = "_".join(header.cells[column].strip("[]±+ ").split())
        if not name and column > first and any(row.cells[column] for row in body):
            raise OlsimError(f"{table.place(header, column)}: this feature has no name")
        if name and not _REMARKS.fullmatch(name):
            names[column] = name
    for name, uses in Counter(names.values()).items():
        if uses > 1:
            raise OlsimError(f"{table.place(header)}: two features are named '{name}'")
    return {name: column for column, name in names.items()}


def _is_value(cell: str) -> bool:
    return bool(cell) and unguard(cell).casefold() in _SIGNS


def _sign(table: Table, row: Row, column: int, symbol: str, feature: str) -> str:
    cell = unguard(row.cells[column]).casefold()
    if cell not in _SIGNS:
        raise OlsimError(
            f"{table.place(row)}: cannot read '{row.cells[column]}' as {symbol}'s value for "
            f"{feature}; write +, - or 0"
        )
    return _SIGNS[cell]

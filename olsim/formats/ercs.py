"""Reading a comparative tableau: labels, then a W, L or e for each constraint."""

from olsim.formats.assemble import distinct
from olsim.formats.cells import ERC_CELLS, unguard
from olsim.formats.header import Headed, role
from olsim.formats.table import Row
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.ot.readings import BareErc


def read_ercs(headed: Headed) -> Dataset:
    table = headed.table
    headings = headed.header.cells
    labels = _label_columns(headed)
    others = [column for column in headed.columns if column not in labels]
    columns = [
        column
        for column in others
        if headings[column] and (role(headings[column]) != "remark" or _all_cells(headed, column))
    ]
    con = headed.con(columns)
    nameless = [column for column in others if not headings[column]]
    rows = [row for row in headed.body if not headed.repeats_header(row)]
    for row in rows:
        for column in nameless:
            if row.cells[column].upper() in ("W", "L"):
                raise OlsimError(
                    f"{table.place(row, column)}: '{row.cells[column]}' is in a column that "
                    f"row {headed.header.number} gives no constraint name"
                )
    names = [
        " ".join(unguard(row.cells[c]) for c in labels if row.cells[c]) or f"E{n}"
        for n, row in enumerate(rows, 1)
    ]
    ercs = [
        BareErc(label, _erc(headed, row, columns), len(con))
        for label, row in zip(distinct(names), rows, strict=True)
    ]
    return Dataset(con, ercs=tuple(ercs))


def _label_columns(headed: Headed) -> list[int]:
    """Usually the first. There may be none, or several, such as Input, Winner and Loser."""
    first, *rest = headed.columns
    headings = headed.header.cells
    named = [
        column
        for column in rest
        if role(headings[column]) not in (None, "remark") and not _all_cells(headed, column)
    ]
    while rest and not headings[rest[0]] and not _all_cells(headed, rest[0]):
        named.append(rest.pop(0))
    constraint = headings[first] and not role(headings[first]) and _all_cells(headed, first)
    return sorted(named if constraint else [first, *named])


def _all_cells(headed: Headed, column: int) -> bool:
    sample = headed.sample(column)
    return bool(sample) and all(cell.lower() in ERC_CELLS for cell in sample)


def _erc(headed: Headed, row: Row, columns: list[int]) -> Erc:
    w = l = 0
    for c, column in enumerate(columns):
        verdict = ERC_CELLS.get(row.cells[column].lower())
        if verdict == "W":
            w |= 1 << c
        elif verdict == "L":
            l |= 1 << c
        elif verdict is None:
            raise OlsimError(
                f"{headed.table.place(row, column)} ({headed.header.cells[column]}): "
                f"'{row.cells[column]}' is not W, L, e or blank"
            )
    return Erc(w, l)

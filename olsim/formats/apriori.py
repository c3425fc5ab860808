"""OTSoft's a priori matrix: a filled cell means that its row dominates its column."""

from collections.abc import Mapping
from unicodedata import normalize

from olsim.formats.assemble import located
from olsim.formats.cells import unguard
from olsim.formats.header import Headed
from olsim.formats.margins import NOTES_HEADING
from olsim.formats.table import Table
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError, unknown

_UNFILLED = {"", "0", "-", "false", "no"}


def is_apriori(headed: Headed) -> bool:
    """Whether the table has the same names down its side as along its top."""
    side, *columns = headed.columns
    return [row.cells[side] for row in headed.below] == [headed.header.cells[c] for c in columns]


def read_apriori(table: Table, con: Con, abbreviations: Mapping[str, str]) -> Con:
    """Con with the matrix's rankings fixed. OTSoft writes the constraints' abbreviations here."""
    known = {normalize("NFC", short): con.index(name) for name, short in abbreviations.items()}
    known |= {normalize("NFC", name): c for c, name in enumerate(con.names)}

    def constraint(cell: str) -> int:
        name = normalize("NFC", unguard(cell))
        if name in known:
            return 1 << known[name]
        alike = {c for other, c in known.items() if other.casefold() == name.casefold()}
        if len(alike) != 1:
            raise OlsimError(unknown("constraint", name, known))
        return 1 << alike.pop()

    headed = Headed.of(table)
    headings = headed.header.cells
    remarks = {heading for heading in headings[1:] if NOTES_HEADING.fullmatch(heading)} - set(known)
    named = [column for column in headed.columns if headings[column] not in remarks]
    side = next((column for column in named if not headings[column]), named[0])
    columns = [column for column in named if column != side]
    with located(table.place(headed.header)):
        lower = {column: constraint(headings[column]) for column in columns}
    for row in headed.below:
        with located(table.place(row)):
            high = constraint(row.cells[side])
            filled = {bit for c, bit in lower.items() if row.cells[c].lower() not in _UNFILLED}
            if filled:
                con = con.fixing([high, sum(filled)])
    return con

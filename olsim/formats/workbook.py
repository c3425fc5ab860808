"""The sheets of a workbook as tables, with each cell as its user sees it."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from olsim.formats.cells import is_count
from olsim.formats.sheet_xml import Merge, Position, address, is_ods, ods_markup, unsaved_formulas
from olsim.formats.table import Table, cell_text, require_room
from olsim.ot.errors import OlsimError, unknown

_ZIP = b"PK\x03\x04"  # .xlsx and .ods
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # .xls


class Sheet(NamedTuple):
    cells: Table
    unsaved: Position | None
    """The first formula that has no saved value."""

    def table(self) -> Table:
        """The cells, if they are all known."""
        if self.unsaved:
            raise OlsimError(
                f"{self.cells.name}, cell {address(self.unsaved)}: the formula has no saved value; "
                "open the workbook in a spreadsheet program and save it, or type the value"
            )
        return self.cells


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_sheets(data: bytes, name: str, sheet: str | None) -> dict[str, Sheet]:
    """The named sheet, or else each visible one that has something in it."""
    with _blaming(name):
        sheets = dict(_sheets(data, name, sheet))
    filled = {title: found for title, found in sheets.items() if found.cells.rows or found.unsaved}
    if not filled:
        place = name if sheet is None else f"{name}, sheet '{sheet}'"
        raise OlsimError(f"{place} is empty")
    return filled


def _sheets(data: bytes, name: str, sheet: str | None) -> Iterator[tuple[str, Sheet]]:
    import python_calamine as calamine

    book = calamine.CalamineWorkbook.from_filelike(BytesIO(data))
    if sheet is not None and sheet not in book.sheet_names:
        raise OlsimError(f"{name}: {unknown('sheet', sheet, book.sheet_names)}")
    visible = [
        about.name
        for about in book.sheets_metadata
        if about.typ == calamine.SheetTypeEnum.WorkSheet
        and about.visible == calamine.SheetVisibleEnum.Visible
    ]
    archive = ZipFile(BytesIO(data)) if data.startswith(_ZIP) else None
    ods = archive if archive and is_ods(archive) else None
    for title in visible if sheet is None else [sheet]:
        cells = book.get_sheet_by_name(title, load_merged_cells=not ods)
        require_room(name, cells.total_height * cells.total_width)
        # Otherwise #REF! would come as a blank, which means no violations.
        values: list[list[Any]] = cells.to_python(skip_empty_area=False, preserve_errors=True)
        rows = [list(map(cell_text, row)) for row in values]
        if ods:
            merges, unsaved = ods_markup(ods, title)
        else:
            merges = cells.merged_cell_ranges
            unsaved = next(unsaved_formulas(archive, title), None) if archive else None
        for merge in merges:
            _spread(rows, merge)
        yield title, Sheet(Table.of(f"{name}, sheet '{title}'", enumerate(rows, 1)), unsaved)


def _spread(rows: list[list[str]], merge: Merge) -> None:
    """A merged cell counts in each cell that it covers, but a title stays in its first column."""
    (top, left), (bottom, right) = merge
    if top >= len(rows) or left >= len(rows[top]):
        return
    text = rows[top][left]
    if not is_count(text) and not any(rows[top][:left]):
        right = left
    for row in rows[top : bottom + 1]:
        covered = len(row[left : right + 1])
        row[left : right + 1] = [text] * covered


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Report damage as the file's fault."""
    from python_calamine import CalamineError

    try:
        yield
    except BaseException as error:
        damage = CalamineError | OSError | BadZipFile | zlib.error | ParseError
        # A Rust panic, which some damage causes, has no class that can be imported.
        if isinstance(error, damage) or type(error).__name__ == "PanicException":
            raise OlsimError(f"{name} cannot be read as a workbook ({error})") from error
        raise

"""What calamine does not tell: formulas with no saved value, and the merged cells of an .ods."""

import re
from collections.abc import Iterator
from io import BytesIO
from posixpath import join
from string import ascii_uppercase
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

Position = tuple[int, int]
"""A row and a column, from 0."""
Merge = tuple[Position, Position]
"""The first and the last cell."""

_WORKBOOK = "xl/workbook.xml"
_CONTENT = "content.xml"
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def address(position: Position) -> str:
    """As a spreadsheet shows it, such as E2."""
    row, column = position
    letters = ""
    while column >= 0:
        column, letter = divmod(column, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
        column -= 1
    return f"{letters}{row + 1}"


def _position(address: str) -> Position:
    letters = address.rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = column * len(ascii_uppercase) + ascii_uppercase.find(letter) + 1
    return int(address[len(letters) :] or 1) - 1, max(column - 1, 0)


def unsaved_formulas(archive: ZipFile, title: str) -> Iterator[Position]:
    """In an .xlsx, as scripts write them: they leave each value out, or put a 0 in its place."""
    if _WORKBOOK not in archive.namelist():
        return
    book = fromstring(archive.read(_WORKBOOK))
    xml = _worksheet(archive, book, title)
    if not _FORMULA.search(xml):
        return
    settings = book.find("{*}calcPr")
    uncalculated = settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")
    for _, element in iterparse(BytesIO(xml)):
        if element.tag.endswith("}row"):
            element.clear()
        elif element.tag.endswith("}c") and element.find("{*}f") is not None:
            value = element.findtext("{*}v")
            empty_text = value == "" and element.get("t") == "str"
            if (not value and not empty_text) or (value == "0" and uncalculated):
                yield _position(element.get("r", "A1"))


def _worksheet(archive: ZipFile, book: Element, title: str) -> bytes:
    """A sheet's XML. The workbook gives its name an id, and the relationships give that a file."""
    ids = {
        value
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if sheet.get("name") == title and key.endswith("}id")
    }
    for relationship in fromstring(archive.read("xl/_rels/workbook.xml.rels")):
        path = join("xl", relationship.get("Target", "")).lstrip("/")
        if relationship.get("Id") in ids and path in archive.namelist():
            return archive.read(path)
    return b""


def is_ods(archive: ZipFile) -> bool:
    return _CONTENT in archive.namelist()


def ods_markup(archive: ZipFile, title: str) -> tuple[list[Merge], Position | None]:
    """A sheet's merged cells, and its first formula with no saved value."""
    merges = []
    unsaved = None
    for (row, column), cell in _ods_cells(archive.read(_CONTENT), title):
        height = _count(cell, "rows-spanned")
        width = _count(cell, "columns-spanned")
        if height * width > 1:
            merges.append(((row, column), (row + height - 1, column + width - 1)))
        saved = cell.get(f"{_OFFICE}value-type") or len(cell)
        if cell.get(f"{_TABLE}formula") and not saved:
            unsaved = unsaved or (row, column)
    return merges, unsaved


def _ods_cells(xml: bytes, title: str) -> Iterator[tuple[Position, Element]]:
    if b"-spanned" not in xml and b":formula" not in xml:
        return
    for table in fromstring(xml).iter(f"{_TABLE}table"):
        if table.get(f"{_TABLE}name") != title:
            continue
        row = 0
        for cells in table.iter(f"{_TABLE}table-row"):
            column = 0
            for cell in cells:
                yield (row, column), cell
                column += _count(cell, "columns-repeated")
            row += _count(cells, "rows-repeated")


def _count(element: Element, what: str) -> int:
    number = element.get(f"{_TABLE}number-{what}", "")
    return int(number) if number.isdecimal() else 1

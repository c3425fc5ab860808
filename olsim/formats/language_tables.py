"""Reading a table of languages: a row for each input of each, with its overt form."""

from olsim.formats.cells import unguard
from olsim.formats.files import StrPath
from olsim.formats.header import Headed, role
from olsim.formats.margins import NOTES_HEADING
from olsim.formats.read import open_table
from olsim.ot.errors import OlsimError


def read_languages(path: StrPath) -> dict[str, dict[str, str]]:
    """For each language, each input's overt form. A blank language means the one above."""
    table = open_table(path, None, [])
    headed = Headed.of(table)
    columns = _columns(headed)
    languages: dict[str, dict[str, str]] = {}
    language = ""
    for row in headed.below:
        named, input, form = (unguard(row.cells[column]) for column in columns)
        language = named or language
        for column, cell in zip(columns, (language, input, form), strict=True):
            if not cell:
                raise OlsimError(f"{table.place(row, column)}: the cell is empty")
        earlier = languages.setdefault(language, {}).setdefault(input, form)
        if earlier != form:
            raise OlsimError(
                f"{table.place(row)}: language {language} already has {earlier} for {input}"
            )
    return languages


def _columns(headed: Headed) -> list[int]:
    """Those of the language, the input and the overt form."""
    headings = headed.header.cells
    place = headed.table.place(headed.header)
    columns = [column for column in headed.columns if not NOTES_HEADING.fullmatch(headings[column])]
    if len(columns) == 4 and not headings[columns[0]]:
        del columns[0]  # the row numbers that R and pandas write
    if len(columns) != 3:
        raise OlsimError(f"{place}: expected language, input and overt form")
    roles = {role(headings[column]): column for column in columns}
    if roles.keys() == {None, "input", "candidate"}:
        return [roles[None], roles["input"], roles["candidate"]]
    if not any(roles) and headings[columns[0]].casefold() != "language":
        raise OlsimError(f"{place}: expected a header: language, input, overt")
    return columns

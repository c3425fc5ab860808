import csv
import re
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, Literal

from typer import Argument, Option

from olsim.cli import options
from olsim.cli.keys import split
from olsim.cli.output import console, note, show, table
from olsim.study.wording import cell_text

_ROWS_SHOWN = 200
_ROWS_FETCHED = 10_000
_GAP = 3
"""The spaces between two columns."""


def command(
    query: Annotated[str, Argument(help="SQL, a named query (see olsim list), or a .sql file.")],
    parameters: Annotated[
        list[str] | None,
        Option("--param", "-p", help="A query's parameter, as NAME=VALUE. May be repeated."),
    ] = None,
    format: Annotated[
        Literal["table", "csv", "json", "latex"], Option(help="How to print.")
    ] = "table",
    encoding: options.Encoding = None,
    db: options.Db = options.DEFAULT_DB,
    json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    verbose: options.Verbose = 0,
) -> None:
    """Ask the log a question in SQL. The log is opened read-only."""
    from olsim.formats.text import decoding
    from olsim.log.connection import open_log
    from olsim.log.queries import column_names, execute

    given = dict(map(split, parameters or ()))
    with decoding(encoding) as decoder, open_log(db) as log, execute(log, query, given) as cursor:
        note(decoder.notes)
        chunks = iter(lambda: cursor.fetchmany(_ROWS_FETCHED), [])
        printer = _PRINTERS["json" if json else format]
        printer(column_names(cursor), (row for chunk in chunks for row in chunk))


def _table(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    cells = [list(map(cell_text, row)) for row in islice(rows, _ROWS_SHOWN)]
    columns = zip(names, *cells, strict=True)
    words = [max(map(len, " ".join(column).split()), default=0) for column in columns]
    if not cells or sum(words) + _GAP * len(names) <= console().width:
        show(table(names, cells))
    else:  # across, words would be broken
        for row in cells:
            show(table([names[0], row[0]], zip(names[1:], row[1:], strict=True)), "")
    if next(rows, None):
        note([f"these are the first {_ROWS_SHOWN} rows; --format csv prints them all."])


def _csv(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    from olsim.formats.cells import FORMULA

    def field(value: Any) -> Any:
        if isinstance(value, list | dict):
            return _dumps(value)
        # An apostrophe keeps a spreadsheet from running the text as a formula.
        return f"'{value}" if isinstance(value, str) and re.match(FORMULA, value) else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(field, names))
    writer.writerows(map(field, row) for row in rows)


def _json(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    before = "["
    for row in rows:
        sys.stdout.write(before + _dumps(dict(zip(names, row, strict=True))))
        before = ",\n "
    print("[]" if before == "[" else "]")


def _latex(names: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    from olsim.formats.latex import MAX_CELLS, plain_table

    cells = [list(map(cell_text, row)) for row in islice(rows, MAX_CELLS // len(names) + 1)]
    sys.stdout.write(plain_table(names, cells))


def _dumps(value: object) -> str:
    import msgspec

    return msgspec.json.Encoder(enc_hook=str, decimal_format="number").encode(value).decode()


_PRINTERS = {"table": _table, "csv": _csv, "json": _json, "latex": _latex}

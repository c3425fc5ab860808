"""Running SQL, or one of the named queries, on a log."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb

from olsim import bundled
from olsim.formats import held
from olsim.formats.text import read_text
from olsim.log import faults
from olsim.log.connection import Connection
from olsim.ot.errors import OlsimError, unknown

_FILE_READ = re.compile(
    r"""(?P<lead>(?:(?<!DISTINCT\s)\bFROM|\bJOIN|\bread_\w+\s*\()\s*)
        '(?P<name>[^']+\.\w+)'""",
    re.IGNORECASE | re.VERBOSE,
)
"""Where a query names a file to read, as in FROM 'words.csv' or read_csv('words.csv')."""


class NamedQuery(NamedTuple):
    name: str
    summary: str
    parameters: list[str]


def named_queries() -> list[NamedQuery]:
    """Each file's first line is a comment that says what it answers."""
    texts = {name: read_text(path) for name, path in bundled.queries().items()}
    return [
        NamedQuery(name, sql.splitlines()[0].removeprefix("--").strip(), _variables(sql))
        for name, sql in texts.items()
    ]


@contextmanager
def execute(
    connection: Connection, query: str, parameters: Mapping[str, object]
) -> Iterator[Connection]:
    """`query` is SQL, a name or a .sql file. It reads each parameter with getvariable().

    The connection is good for nothing else afterwards, since DuckDB is told for good to touch no
    file outside a scratch folder. Files that the query reads are copied there.
    """
    sql = _resolve(query.strip())
    known = _variables(sql)
    for name, value in parameters.items():
        if name not in known:
            raise OlsimError(unknown("parameter", name, known))
        connection.execute(f'SET VARIABLE "{name}" = ?', [value])
    with TemporaryDirectory(prefix="olsim-") as scratch:
        sql = _FILE_READ.sub(partial(_read_from_copy, Path(scratch)), sql)
        connection.execute("SET temp_directory = ?", [scratch])
        connection.execute("SET enable_external_access = false; SET lock_configuration = true")
        try:
            yield connection.execute(sql)  # rows are worked out as they are fetched, and can fail
        except duckdb.Error as error:
            if faults.is_damage(error) and scratch not in str(error):
                raise
            raise OlsimError(_explain(error, sql)) from None


def column_names(cursor: Connection) -> list[str]:
    """Made distinct, so that no column is lost when a row becomes a dict."""
    names: list[str] = []
    for name, *_ in cursor.description or ():
        while name in names:
            name += "_"
        names.append(name)
    return names


def _read_from_copy(scratch: Path, match: re.Match[str]) -> str:
    file = Path(match["name"]).expanduser()
    if not file.is_file():
        return match[0]
    copy = scratch / str(match.start()) / file.name
    copy.parent.mkdir()
    held.copy(file, copy)
    return match["lead"] + "'" + str(copy).replace("'", "''") + "'"


def _explain(error: duckdb.Error, sql: str) -> str:
    if "read-only mode" in str(error):
        return "a query cannot change the log, which is open read-only"
    if isinstance(error, duckdb.PermissionException):
        for name in (match["name"] for match in _FILE_READ.finditer(sql)):
            if f'"{name}"' in str(error):
                return f"the query reads '{name}', and there is no such file"
        return (
            f"{error}\nA query cannot write files; use --format csv, or olsim export. "
            "It can read one that it names in full, as in FROM 'words.csv'."
        )
    return str(error)


def _resolve(query: str) -> str:
    if not query.strip("; \n"):
        raise OlsimError("give some SQL, or the name of a query from olsim list")
    if re.fullmatch(r"[\w-]+", query):
        known = bundled.queries()
        if (name := query.replace("_", "-")) not in known:
            raise OlsimError(unknown("query", query, known))
        return read_text(known[name])
    return read_text(Path(query)) if query.endswith(".sql") else query


def _variables(sql: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"(?i)getvariable\('(\w+)'\)", sql)))

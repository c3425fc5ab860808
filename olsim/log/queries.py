"""Running SQL, or one of the named queries, on a log."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb

from olsim import bundled
from olsim.formats.text import read_text
from olsim.log.connection import Connection
from olsim.ot.errors import OlsimError, unknown

_MISTAKES = (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError)
_WRITERS = {
    duckdb.StatementType.COPY,
    duckdb.StatementType.COPY_DATABASE,
    duckdb.StatementType.EXPORT,
    duckdb.StatementType.ATTACH,
}
"""A read-only connection still lets these replace other files."""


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
    """`query` is SQL, a name or a .sql file. It reads each parameter with getvariable()."""
    sql = _resolve(query.strip())
    try:
        if any(statement.type in _WRITERS for statement in connection.extract_statements(sql)):
            raise OlsimError("a query cannot write files; use --format csv, or olsim export")
        for name, value in parameters.items():
            if name not in (known := _variables(sql)):
                raise OlsimError(unknown("parameter", name, known))
            connection.execute(f'SET VARIABLE "{name}" = ?', [value])
        yield connection.execute(sql)  # rows are worked out as they are fetched, and can fail then
    except _MISTAKES as error:
        if "read-only mode" in str(error):
            raise OlsimError("a query cannot change the log, which is open read-only") from None
        raise OlsimError(str(error)) from None


def column_names(cursor: Connection) -> list[str]:
    """Made distinct, so that no column is lost when a row becomes a dict."""
    names: list[str] = []
    for name, *_ in cursor.description or ():
        while name in names:
            name += "_"
        names.append(name)
    return names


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

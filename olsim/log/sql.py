"""The few ways in which olsim talks to DuckDB."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection as Connection

__all__ = ["Connection", "declare", "insert_rows", "quoted", "records", "transaction", "value"]

Types = Mapping[str, str]
"""The SQL type of each column."""

_ROWS_AT_ONCE = 5_000
"""DuckDB parses a JSON text whole, in many times its size."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def declare(columns: Types) -> str:
    return ", ".join(f"{quoted(name)} {sql}" for name, sql in columns.items())


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    """All or nothing: a transaction that is left open is rolled back when the log is closed."""
    connection.begin()
    yield
    connection.commit()


def records(connection: Connection, sql: str, *parameters: object) -> list[dict[str, Any]]:
    cursor = connection.execute(sql, parameters)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def value(connection: Connection, sql: str, *parameters: object) -> Any:
    """The first column of the first row, or None if there is no row."""
    rows = connection.execute(sql, parameters).fetchall()
    return rows[0][0] if rows else None


def insert_rows(
    connection: Connection, table: str, columns: Types, rows: Sequence[Mapping[str, Any]]
) -> None:
    """One JSON text is far quicker than a parameter a value. A column left out is NULL."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        given = {name: columns[name] for name in some[0]}
        connection.execute(
            f"INSERT INTO {table} BY NAME "
            "SELECT item.* FROM (SELECT unnest(from_json_strict(?, ?)) AS item)",
            [msgspec.json.encode(some).decode(), json.dumps([given])],
        )

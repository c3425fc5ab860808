"""Inserting packed rows, with one statement for all that are alike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from olsim.learners.events.shapes import shape_of
from olsim.log.layout import refresh_own_views
from olsim.log.own_events import admit, own_events
from olsim.log.packing import Rows
from olsim.log.schema import TABLES
from olsim.log.sql import Connection, quoted

_MANY_ROWS = 50_000
_FOR_MANY_ROWS = """
    SET threads = 1;  -- more take half as much processor time again, which the workers need
    SET checkpoint_threshold = '1KB';  -- straight into the file, not first into the .wal
    SET max_vacuum_tasks = 0;  -- do not compress the last turn's rows again to merge them
    SET disabled_compression_methods = 'fsst,alprd';  -- dear to try, and they gain little here"""


def insert_packed(connection: Connection, packed: Sequence[Rows]) -> None:
    tables = _tables(connection, (rows.table for rows in packed))
    alike = defaultdict(list)
    for rows in packed:
        alike[rows.table, *rows.select.values()].append(rows)
    if sum(map(len, packed)) > _MANY_ROWS:
        connection.execute(_FOR_MANY_ROWS)
    for group in alike.values():
        _insert(connection, tables[group[0].table], group)
    connection.execute("RESET threads")


def _tables(connection: Connection, keys: Iterable[str]) -> dict[str, str]:
    """The table for each key. That of a plug-in's event is made if need be."""
    tables = {table: table for table in TABLES}
    if shapes := [key for key in keys if key not in TABLES]:
        if admit(connection, shapes):
            refresh_own_views(connection)
        tables |= {shape_of(kind): table for table, kind in own_events(connection).items()}
    return tables


def _insert(connection: Connection, table: str, group: list[Rows]) -> None:
    select = ", ".join(group[0].select.values())
    columns = {}
    for name in group[0].arrays:
        parts = [rows.arrays[name].T for rows in group]
        if parts[0].ndim == 1:
            columns[name] = np.concatenate(parts)
        else:  # DuckDB reads no matrix, so each list is put together from its items
            matrix = np.ascontiguousarray(np.concatenate(parts, axis=1))
            items = {f"{name}_{i}": column for i, column in enumerate(matrix)}
            columns |= items
            select = re.sub(rf"\b{name}\b", f"[{', '.join(items)}]", select)
    names = ", ".join(map(quoted, group[0].select))
    connection.register("packed", columns)
    connection.execute(f"INSERT INTO {table} ({names}) SELECT {select} FROM packed")
    connection.unregister("packed")

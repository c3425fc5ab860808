"""Giving a log today's tables and views, whichever olsim made it.

To write, `upgrade` changes the file, in one transaction. To read, `present` leaves the file as it
is, and lays temporary views of the same names over it.
"""

import json
import re
from collections import defaultdict
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from olsim.learners.events import EVENTS
from olsim.log.migrations import MIGRATIONS, Keys, Migration
from olsim.log.own_events import own_views
from olsim.log.schema import FORMAT_VERSION, TABLES, event_view, table_of
from olsim.log.sql import Connection, Types, declare, insert_rows, quoted, records, value
from olsim.sim.run.outcome import Outcome

_CREATE = re.compile(r"^CREATE (VIEW|MACRO) (\w+|\"\w+\")", re.MULTILINE)
_RESTATED = {"log_conditions": "parameters", "log_explorations": "document"}
"""Where a run's settings are stored."""


@cache
def built_in_views() -> str:
    """The SQL of every package's `views` folder, and a view for each event that those leave out."""
    paths = sorted(Path(str(files("olsim"))).glob("*/views/*.sql"))
    written = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    used = set(re.findall(r"\w+", written))
    plain = [
        event_view(kind.table, {table_of(kind): TABLES[table_of(kind)]})
        for kind in EVENTS
        if table_of(kind) not in used
    ]
    return "\n".join([written, *plain])


@cache
def digest() -> str:
    """Tells today's tables and views from any others."""
    parts = [TABLES, built_in_views(), {outcome.name: outcome.value for outcome in Outcome}]
    return sha256(json.dumps(parts).encode()).hexdigest()


def is_current(connection: Connection) -> bool:
    return records(connection, "FROM olsim_format")[0].get("layout") == digest()


def create(connection: Connection) -> None:
    """Turn an empty database into an empty log."""
    for table, columns in TABLES.items():
        connection.execute(f"CREATE TABLE {table} ({declare(columns)})")
    _finish(connection, built_in_views())


def upgrade(connection: Connection) -> None:
    ours = _views_of_ours(connection)
    migration = _migration(connection)
    stored = _stored_tables(connection)
    selections = _selections(connection, migration, stored)
    for table, selection in selections.items():
        connection.execute(f"CREATE TABLE upgraded_{table} ({declare(TABLES[table])})")
        connection.execute(f"INSERT INTO upgraded_{table} {selection}")
    for table in selections:
        connection.execute(f"DROP TABLE IF EXISTS {table}")
        connection.execute(f"ALTER TABLE upgraded_{table} RENAME TO {table}")
    for view in ours:
        connection.execute(f"DROP VIEW IF EXISTS {quoted(view)}")
    _make_way(connection)
    _finish(connection, built_in_views() + _own_views(connection))


def present(connection: Connection) -> None:
    selections = _selections(connection, _migration(connection), _stored_tables(connection))
    for table, selection in selections.items():
        connection.execute(f"CREATE TEMP VIEW {table} AS {selection}")
    script = built_in_views() + _own_views(connection)
    connection.execute(_CREATE.sub(r"CREATE OR REPLACE TEMP \1 \2", script))


def refresh_own_views(connection: Connection) -> None:
    """Give a view to each event of a plug-in that the log has met."""
    script = _own_views(connection)
    connection.execute(_CREATE.sub(r"CREATE OR REPLACE \1 \2", script))
    _stamp(connection, built_in_views() + script)


def view_names(script: str) -> list[str]:
    return [name.strip('"') for kind, name in _CREATE.findall(script) if kind == "VIEW"]


def _own_views(connection: Connection) -> str:
    theirs = _names(connection) - set(_views_of_ours(connection))
    return own_views(connection, taken={*view_names(built_in_views()), *TABLES, *theirs})


def _finish(connection: Connection, script: str) -> None:
    outcomes = [{"outcome": outcome.value, "name": outcome.name} for outcome in Outcome]
    connection.execute("DELETE FROM log_outcomes")
    insert_rows(connection, "log_outcomes", TABLES["log_outcomes"], outcomes)
    connection.execute(_CREATE.sub(r"CREATE OR REPLACE \1 \2", script))
    _stamp(connection, script)


def _stamp(connection: Connection, script: str) -> None:
    connection.execute(
        "CREATE OR REPLACE TABLE olsim_format AS "
        "SELECT ?::INTEGER AS version, ? AS layout, ?::VARCHAR[] AS views",
        [FORMAT_VERSION, digest(), view_names(script)],
    )


def _migration(connection: Connection) -> Migration:
    return MIGRATIONS.get(value(connection, "SELECT version FROM olsim_format"), Migration())


def _views_of_ours(connection: Connection) -> list[str]:
    (stamp,) = records(connection, "FROM olsim_format")
    return list(stamp.get("views") or _migration(connection).views)


def _names(connection: Connection) -> set[str]:
    """Of the tables and views in the file. DuckDB ignores their case."""
    sql = """SELECT lower(table_name) FROM information_schema.tables
        WHERE table_catalog = current_database() AND table_schema = 'main'"""
    return {name for (name,) in connection.execute(sql).fetchall()}


def _make_way(connection: Connection) -> None:
    """Rename, and never replace, what the user made under a name that olsim has come to use."""
    names = _names(connection)
    for name in names.intersection(view_names(built_in_views())):
        sql = "SELECT 'VIEW' FROM duckdb_views() WHERE lower(view_name) = ? AND NOT internal"
        kind = value(connection, sql, name) or "TABLE"
        free = f"my_{name}"
        while free in names:
            free = f"my_{free}"
        connection.execute(f"ALTER {kind} {quoted(name)} RENAME TO {quoted(free)}")


def _stored_tables(connection: Connection) -> dict[str, list[str]]:
    sql = """SELECT table_name, column_name FROM duckdb_columns()
        WHERE database_name = current_database() AND schema_name = 'main' ORDER BY column_index"""
    tables = defaultdict(list)
    for table, column in connection.execute(sql).fetchall():
        tables[table].append(column)
    return dict(tables)


def _selections(
    connection: Connection, migration: Migration, stored: dict[str, list[str]]
) -> dict[str, str]:
    """A query for each of today's tables that the file does not hold just so."""
    schema = quoted(value(connection, "SELECT current_database()")) + ".main"
    restated = _restate(connection, migration)
    selections = {}
    for table, columns in TABLES.items():
        changed = {**restated.get(table, {}), **migration.columns.get(table, {})}
        if table not in stored:
            selections[table] = f"{_select(columns, [], {})} WHERE false"
        elif changed or stored[table] != list(columns):
            source = f"{{stored}}.{table} AS old {migration.joins.get(table, '')}"
            selection = f"{_select(columns, stored[table], changed)} FROM {source}"
            selections[table] = selection.replace("{stored}", schema)
    return selections


def _select(columns: Types, kept: list[str], changed: dict[str, str]) -> str:
    sources = {name: f"old.{quoted(name)}" for name in kept} | changed
    casts = [
        f"CAST({sources.get(name, 'NULL')} AS {sql}) AS {quoted(name)}"
        for name, sql in columns.items()
    ]
    return "SELECT " + ", ".join(casts)


def _restate(connection: Connection, migration: Migration) -> dict[str, dict[str, str]]:
    """Put the restated settings in a temporary table, and give the columns that look them up."""
    if not migration.restatements:
        return {}

    def restated(document: Keys, keys: Keys, learner: str) -> Keys:
        for restatement in migration.restatements:
            keys = restatement(document, keys, learner)
        return keys

    documents = connection.execute("SELECT experiment_id, document FROM log_experiments").fetchall()
    scenarios = {number: json.loads(document) for number, document in documents}
    rows = []
    sql = "SELECT rowid, experiment_id, parameters, learner FROM log_conditions"
    for row, experiment, parameters, learner in connection.execute(sql).fetchall():
        keys = restated(scenarios[experiment], json.loads(parameters), learner)
        rows.append(("log_conditions", row, keys))
    sql = "SELECT rowid, document, learner FROM log_explorations"
    for row, text, learner in connection.execute(sql).fetchall():
        document = json.loads(text)
        rows.append(("log_explorations", row, document | restated(document, {}, learner)))

    columns = {"owner": "VARCHAR", "number": "BIGINT", "settings": "VARCHAR"}
    connection.execute(f"CREATE TEMP TABLE log_restated ({declare(columns)})")
    texts = [
        {"owner": table, "number": row, "settings": json.dumps(keys, ensure_ascii=False)}
        for table, row, keys in rows
    ]
    insert_rows(connection, "log_restated", columns, texts)
    lookup = "(SELECT settings FROM log_restated WHERE owner = '{}' AND number = old.rowid)"
    return {table: {column: lookup.format(table)} for table, column in _RESTATED.items()}

"""The events of plug-ins. Each shape gets a table when it is first used, and each name a view."""

from collections.abc import Iterable

from olsim.learners.events import Event
from olsim.learners.events.shapes import event_of
from olsim.log.schema import event_columns, event_view
from olsim.log.sql import Connection, Types, declare, records


def own_events(connection: Connection) -> dict[str, type[Event]]:
    """By table, a stand-in for each event of a plug-in that the log has met."""
    rows = records(connection, "FROM log_own_events ORDER BY number")
    return {f"event_own_{row['number']}": event_of(row["shape"]) for row in rows}


def admit(connection: Connection, shapes: Iterable[str]) -> bool:
    """Make the tables that these events lack, and say whether there were any."""
    known = {row["shape"] for row in records(connection, "FROM log_own_events")}
    new = [shape for shape in dict.fromkeys(shapes) if shape not in known]
    for number, shape in enumerate(new, len(known) + 1):
        columns = declare(event_columns(event_of(shape)))
        connection.execute(f"CREATE TABLE event_own_{number} ({columns})")
        connection.execute("INSERT INTO log_own_events VALUES (?, ?)", [number, shape])
    return bool(new)


def own_views(connection: Connection, taken: set[str]) -> str:
    """The SQL of their views.

    Events of one name share a view, so one that gains a field stays in place. If the name is
    `taken`, or a field has changed its type, the view is the first of name_2, name_3... that fits.
    """
    views: dict[str, dict[str, Types]] = {}
    for table, kind in own_events(connection).items():
        columns = event_columns(kind)
        name = kind.table
        number = 1
        while name in taken or not all(_agree(columns, c) for c in views.get(name, {}).values()):
            number += 1
            name = f"{kind.table}_{number}"
        views.setdefault(name, {})[table] = columns
    return "".join(event_view(name, tables) for name, tables in views.items())


def _agree(first: Types, second: Types) -> bool:
    return all(second.get(name, sql) == sql for name, sql in first.items())

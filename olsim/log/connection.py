"""Opening a log. DuckDB lets in one writer or any number of readers, so commands take turns."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock

import duckdb

from olsim.diagnostics import trace
from olsim.formats import held
from olsim.formats.files import StrPath, is_duckdb, log_beside
from olsim.log import faults, layout
from olsim.log.creation import CONFIG, create_log, is_blank, wal_of
from olsim.log.schema import FORMAT_VERSION
from olsim.log.sql import Connection, records, transaction, value
from olsim.ot.errors import OlsimError

__all__ = ["DEFAULT_DB", "Connection", "open_log", "records", "transaction"]

DEFAULT_DB = "olsim.duckdb"

PATIENCE = 20.0
"""The seconds for which a command waits for its turn."""
RETRY = 0.025
"""The seconds between its tries."""
_QUIET = 1.0
"""A shorter wait is not worth a word."""

_turns: dict[Path, RLock] = {}
"""The lock on a file keeps out other processes. These keep out other threads."""


@contextmanager
def open_log(path: StrPath, *, write: bool = False, insist: bool = False) -> Iterator[Connection]:
    """Wait for a turn at the log, for as long as it takes if told to `insist`.

    Reading never changes the file, and a file that is not a log is never changed at all.
    """
    file = Path(path).resolve()  # DuckDB gives names such as ":memory:" meanings of its own
    try:
        with _turns.setdefault(file, RLock()), ExitStack() as stack:
            _require_database(file, path, create=write)
            if held.descriptor_of(file) is not None:
                file = stack.enter_context(_stand_in(file, path, write=write))
            patience = inf if insist else PATIENCE
            connection = stack.enter_context(_connect(file, path, write, patience))
            _prepare(connection, path, write=write)
            yield connection
    except duckdb.Error as error:
        raise OlsimError(faults.explain(error, path)) from error
    except RuntimeError as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # how DuckDB passes on Ctrl-C
            raise KeyboardInterrupt from None
        raise


def require_writable(path: StrPath) -> None:
    """Refuse now, without taking a turn, most of what `open_log` would refuse after long work."""
    file = Path(path).resolve()
    with _turns.setdefault(file, RLock()):
        _require_database(file, path, create=True)
        if held.descriptor_of(file) is not None:
            raise _held_here(path)


def _require_database(file: Path, path: StrPath, *, create: bool) -> None:
    if file.is_dir():
        raise OlsimError(f"{path} is a folder, not an olsim log; give --db a file")
    if log := log_beside(file):
        raise OlsimError(f"{path} is part of the log {log}; give --db the log itself")
    if is_blank(file) and not create:
        raise _no_log(path)
    try:
        if is_blank(file):
            create_log(file)
        # DuckDB itself would open a CSV, Parquet or SQLite file as if it were a database.
        if not is_duckdb(file):
            raise OlsimError(f"{path} is not an olsim log; give --db another file")
    except (OSError, duckdb.Error) as error:
        raise OlsimError(faults.explain(error, path)) from error


def _no_log(path: StrPath) -> OlsimError:
    return OlsimError(f"there is no log at {path}; make one with olsim run, or give --db")


@contextmanager
def _stand_in(file: Path, path: StrPath, *, write: bool) -> Iterator[Path]:
    """A copy of a log that this process has open, which to open again would be to unlock."""
    if write:
        raise _held_here(path)
    with TemporaryDirectory(prefix="olsim-") as folder:
        copy = Path(folder, file.name)
        held.copy(file, copy)
        if wal_of(file).exists():
            held.copy(wal_of(file), wal_of(copy))
        yield copy


def _held_here(path: StrPath) -> OlsimError:
    return OlsimError(
        f"the log {path} is locked by a connection in this Python session; "
        "close that, or use another log"
    )


def _connect(file: Path, path: StrPath, write: bool, patience: float) -> Connection:
    began = time.monotonic()
    announced = False
    while True:
        try:
            return duckdb.connect(file, read_only=not write, config=CONFIG)
        except duckdb.Error as error:
            if not faults.is_busy(error):
                raise
            holder = faults.holder(error)
        waited = time.monotonic() - began
        if waited > patience:
            raise OlsimError(
                f"the log {path} is still locked by {holder}; close it there, "
                "or give --db another file"
            )
        if waited > _QUIET and not announced:
            print(f"olsim: waiting for {holder}, which has {path} open", file=sys.stderr)
            announced = True
        time.sleep(RETRY)


def _prepare(connection: Connection, path: StrPath, *, write: bool) -> None:
    # In Jupyter without ipywidgets the bar is off, and any attempt to set it is an error.
    if value(connection, "SELECT current_setting('enable_progress_bar')"):
        connection.execute("SET enable_progress_bar = false")
    connection.execute("SET python_enable_replacements = false")  # or SQL sees our variables
    if not _is_log(connection, path):
        if not write:
            raise _no_log(path)
        with transaction(connection):
            layout.create(connection)
    elif layout.is_current(connection):
        return
    elif write:
        trace("upgrading log", path=str(path), format=FORMAT_VERSION)
        with transaction(connection):
            layout.upgrade(connection)
    else:
        layout.present(connection)


def _is_log(connection: Connection, path: StrPath) -> bool:
    """False for a database with nothing in it, which is as good as no file."""
    try:
        version = value(connection, "SELECT max(version) FROM olsim_format")
        if version <= FORMAT_VERSION:
            return True
        refusal = (
            f"{path} is a log of format {version}, newer than the format {FORMAT_VERSION} that "
            "this olsim knows; upgrade olsim, or give --db another file"
        )
    except duckdb.CatalogException:
        if not value(connection, "SELECT count(*) FROM information_schema.tables"):
            return False
        refusal = f"{path} is not an olsim log; give --db another file"
    connection.execute("PRAGMA disable_checkpoint_on_shutdown")  # leave it just as it was
    raise OlsimError(refusal)

"""Opening a log, and saying plainly why one cannot be opened."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from olsim.diagnostics import trace
from olsim.formats.files import StrPath, is_duckdb
from olsim.log import layout
from olsim.log.schema import FORMAT_VERSION
from olsim.log.sql import Connection, records, transaction
from olsim.ot.errors import OlsimError

__all__ = ["DEFAULT_DB", "Connection", "open_log", "records", "transaction"]

DEFAULT_DB = "olsim.duckdb"

_CONFIG: dict[str, Any] = {
    "storage_compatibility_version": "v1.0.0",  # so that DuckDB 1.x can open the file
    "autoinstall_known_extensions": False,
}


@contextmanager
def open_log(path: StrPath, *, write: bool = False) -> Iterator[Connection]:
    """A file that is not a log of this format is only ever read."""
    file = Path(path).absolute()  # DuckDB gives names such as ":memory:" meanings of its own
    exists = file.is_dir() or (file.exists() and file.stat().st_size > 0)
    if not exists and not write:
        raise OlsimError(f"there is no log at {path}; make one with olsim run, or give --db")
    try:
        if exists:
            _require_duckdb(file, path)
            with duckdb.connect(file, read_only=True, config=_CONFIG) as connection:
                exists = _is_log(connection, path)
                if not write and not exists:
                    raise OlsimError(f"{path} is not an olsim log: it is empty")
                if not write:
                    connection.execute("SET enable_progress_bar = false")
                    if not layout.is_current(connection):
                        layout.present(connection)
                    yield connection
                    return
        elif file.exists():
            file.unlink()  # DuckDB will not start from a file of no bytes
        with duckdb.connect(file, config=_CONFIG) as connection:
            connection.execute("SET enable_progress_bar = false")
            if not _is_log(connection, path):
                trace("creating log", path=str(path), format=FORMAT_VERSION)
                with transaction(connection):
                    layout.create(connection)
            elif not layout.is_current(connection):
                trace("upgrading log", path=str(path), format=FORMAT_VERSION)
                with transaction(connection):
                    layout.upgrade(connection)
            yield connection
    except duckdb.Error as error:
        raise OlsimError(_explain(error, path)) from error
    except RuntimeError as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # how DuckDB passes on Ctrl-C
            raise KeyboardInterrupt from None
        raise


def _require_duckdb(file: Path, path: StrPath) -> None:
    # DuckDB itself would open a CSV, Parquet or SQLite file as if it were a database.
    if file.is_dir():
        raise OlsimError(f"{path} is a folder, not an olsim log; give --db a file")
    if not is_duckdb(file):
        raise OlsimError(f"{path} is not an olsim log; give --db another file")


def _is_log(connection: Connection, path: StrPath) -> bool:
    """False for a database with nothing in it, as after a kill while the log was being made."""
    try:
        found = connection.execute("SELECT max(version) FROM olsim_format").fetchall()[0][0]
    except duckdb.CatalogException:
        if connection.execute("SELECT 1 FROM information_schema.tables LIMIT 1").fetchall():
            raise OlsimError(f"{path} is not an olsim log; give --db another file") from None
        return False
    if found > FORMAT_VERSION:
        raise OlsimError(
            f"{path} is a log of format {found}, newer than the format {FORMAT_VERSION} that this "
            "olsim knows; upgrade olsim, or give --db another file"
        )
    return True


def _explain(error: duckdb.Error, path: StrPath) -> str:
    text = str(error).split("\n")[0]
    advice = {
        ("lock on file", "being used by another", "already open", "different configuration"): (
            "is locked by another program or connection; close that or wait for it, "
            "or give --db another file"
        ),
        ("No space left", "File too large", "not enough space", "quota"): (
            "could not be written, because the disk is full. Finished runs are safe: "
            "free some space, keep any .wal file beside the log, and go on with --resume"
        ),
        ("Permission denied", "Read-only file system", "Access is denied"): (
            "cannot be written or read: permission denied; give --db a file in another folder"
        ),
        ("No such file or directory", "cannot find the path"): "is in a folder that does not exist",
        ("Out of Memory",): "needs more memory than there is for this; ask for less at a time",
    }
    for symptoms, cure in advice.items():
        if any(symptom in text for symptom in symptoms):
            return f"the log {path} {cure}"
    return f"the log {path} is damaged or cut short ({text}); restore a copy, or give --db another"

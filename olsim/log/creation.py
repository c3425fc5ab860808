"""Making a new log, as a copy of an empty one."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from olsim.diagnostics import trace
from olsim.log import layout
from olsim.log.schema import FORMAT_VERSION
from olsim.log.sql import transaction

CONFIG: dict[str, Any] = {
    "storage_compatibility_version": "v1.0.0",  # so that DuckDB 1.x can open the file
    "autoinstall_known_extensions": False,
}

_CACHE = Path(__file__).with_name("__pycache__")


def is_blank(file: Path) -> bool:
    return not file.exists() or file.stat().st_size == 0


def wal_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.wal")


def create_log(file: Path) -> None:
    """All at once, and only if no other command has, since two may start together."""
    trace("creating log", path=str(file), format=FORMAT_VERSION)
    with TemporaryDirectory(prefix=".olsim-", dir=file.parent) as folder:
        empty = Path(folder, "empty.duckdb")
        empty.write_bytes(_empty_log())
        if wal_of(file).exists() and is_blank(file):  # its log was moved or deleted
            wal_of(file).replace(f"{wal_of(file)}.stray")
        with suppress(OSError):  # the name is taken, or the disk has no hard links
            os.link(empty, file)
        if is_blank(file):
            empty.replace(file)


@cache
def _empty_log() -> bytes:
    """Making the views takes a sixth of a short command's time, so it is kept like bytecode."""
    kept = _CACHE / f"empty-{layout.digest()[:16]}-{duckdb.__version__}.duckdb"
    with suppress(OSError):
        return kept.read_bytes()
    with TemporaryDirectory(prefix="olsim-") as folder:
        file = Path(folder, kept.name)
        with duckdb.connect(file, config=CONFIG) as connection, transaction(connection):
            layout.create(connection)
        contents = file.read_bytes()
    with suppress(OSError):  # as in a read-only install
        _keep(contents, kept)
    return contents


def _keep(contents: bytes, kept: Path) -> None:
    _CACHE.mkdir(exist_ok=True)
    for outdated in _CACHE.glob("empty-*.duckdb"):
        outdated.unlink()
    with TemporaryDirectory(dir=_CACHE) as folder:
        whole = Path(folder, kept.name)
        whole.write_bytes(contents)
        whole.replace(kept)

"""Writing a file without losing one: never an input of the command, nor any part of a log."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from olsim.formats import held
from olsim.ot.errors import OlsimError

StrPath = str | PathLike[str]

_MAGIC = slice(8, 12)
"""Every DuckDB file starts with a checksum, and then says DUCK."""
_BESIDE_A_LOG = re.compile(r"(?P<log>.+)\.(wal|wal\.checkpoint|wal\.recovery|tmp)", re.IGNORECASE)
"""Where DuckDB keeps a database's latest changes, and its scratch files."""

_inputs: ContextVar[list[Path]] = ContextVar("inputs")


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """No file that is read inside this block, or function, can then be replaced inside it."""
    token = _inputs.set(_inputs.get([]))
    try:
        yield
    finally:
        _inputs.reset(token)


def read_input(path: Path) -> bytes:
    _inputs.get([]).append(path.absolute())
    return b"".join(held.blocks(path))


def is_duckdb(path: Path) -> bool:
    return path.is_file() and next(held.blocks(path, _MAGIC.stop), b"")[_MAGIC] == b"DUCK"


def log_beside(path: Path) -> Path | None:
    """The log for which DuckDB keeps this name, whether or not it is using it now."""
    for part in (path, path.resolve(), path.resolve().parent):
        if match := _BESIDE_A_LOG.fullmatch(part.name):
            log = part.with_name(match["log"])
            if is_duckdb(log) or log.suffix.lower() == ".duckdb":
                return log
    return None


def require_free(path: StrPath, *, force: bool) -> None:
    """Refuse to go on, before any work is done, if the result would have nowhere to go."""
    path = Path(path)
    if path.is_dir():
        raise OlsimError(f"{path} is a folder; give a file name")
    if precious := _precious(path):
        raise OlsimError(
            f"{path} is {precious}, which not even --force replaces; choose another name"
        )
    if path.exists() and not force:
        raise OlsimError(f"{path} exists; choose another name, or use --force to replace it")
    if not path.parent.is_dir():
        raise OlsimError(f"{path}: there is no folder {path.parent}")


@contextmanager
def new_file(path: StrPath, *, force: bool = False) -> Iterator[Path]:
    """Give a scratch path to write to. It becomes `path` only once it is whole."""
    path = Path(path)
    require_free(path, force=force)
    try:
        with TemporaryDirectory(prefix=".olsim-", dir=path.parent) as folder:
            yield Path(folder, path.name)
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise OlsimError(f"cannot write {path}: {error.strerror}; try another folder") from error


def _precious(path: Path) -> str | None:
    if is_duckdb(path):
        return "a log"
    if log := log_beside(path):
        return f"part of the log {log}"
    inputs = list(_inputs.get([]))
    if path.suffix == ".py":  # such as a plug-in learner
        sources = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
        inputs += [Path(source) for source in sources if isinstance(source, str)]
    if path.exists() and any(read.exists() and read.samefile(path) for read in inputs):
        return "an input of this command"
    return None

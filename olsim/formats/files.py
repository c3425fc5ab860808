"""Writing a file without losing one."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from olsim.ot.errors import OlsimError

StrPath = str | PathLike[str]


def is_duckdb(path: Path) -> bool:
    """By the four bytes that follow the checksum at the start of every DuckDB file."""
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def require_free(path: StrPath, *, force: bool) -> None:
    """Refuse to go on, before any work is done, if the result would have nowhere to go."""
    path = Path(path)
    if path.is_dir():
        raise OlsimError(f"{path} is a folder; give a file name")
    if path.is_file() and is_duckdb(path):
        raise OlsimError(f"{path} is a log, which not even --force replaces; choose another name")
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

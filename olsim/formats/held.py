"""Reading a file that this process may have locked.

POSIX drops every lock that a process has on a file when it closes any descriptor of that file. So
to open and close a log that the user's own DuckDB connection holds would let a second writer in.
Such a file is read through the descriptor that is already open, which is left open.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_DESCRIPTORS = Path("/dev/fd")
_BLOCK = 1 << 22


def descriptor_of(path: Path) -> int | None:
    """One by which this process can already read the file. Windows needs and has none."""
    if not (_DESCRIPTORS.is_dir() and path.is_file()):
        return None
    wanted = path.stat()
    for entry in _DESCRIPTORS.iterdir():
        descriptor = int(entry.name)
        with suppress(OSError):  # closed since it was listed, or open only for writing
            if os.path.samestat(os.fstat(descriptor), wanted):
                os.pread(descriptor, 1, 0)
                return descriptor
    return None


def blocks(path: Path, size: int = _BLOCK) -> Iterator[bytes]:
    """The file's contents, a block at a time."""
    descriptor = descriptor_of(path)
    if descriptor is None:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(size), b"")
        return
    offset = 0
    while block := os.pread(descriptor, size, offset):
        yield block
        offset += len(block)


def copy(source: Path, target: Path) -> None:
    with target.open("wb") as file:
        file.writelines(blocks(source))

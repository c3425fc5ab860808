"""Names are kept as they were written. Praat's trigraphs are drawn only where they are shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from olsim.formats.trigraphs import readable

_notation = ContextVar("notation", default="plain")


@contextmanager
def written_in(notation: str) -> Iterator[None]:
    """Whatever is shown inside this block has its names in this notation."""
    token = _notation.set(notation)
    try:
        yield
    finally:
        _notation.reset(token)


def spelled(text: str) -> str:
    return readable(text) if _notation.get() == "praat" else text

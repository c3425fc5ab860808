"""Printing. Results go to stdout, and users' text is never read as markup."""

import json
import os
import shlex
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table

_PIPED_WIDTH = 160
_NOTES_SHOWN = 5


@cache
def console() -> "Console":
    from rich.console import Console

    width = None if sys.stdout.isatty() or "COLUMNS" in os.environ else _PIPED_WIDTH
    return Console(markup=False, highlight=False, emoji=False, width=width)


def show(*things: "RenderableType") -> None:
    for thing in things:
        console().print(thing)


def show_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, default=str))


def note(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        print(f"Note: {sentence}", file=sys.stderr)


def note_some(sentences: Sequence[str], option: str) -> None:
    """The first few, and which option shows the others."""
    note(sentences[:_NOTES_SHOWN])
    if others := len(sentences[_NOTES_SHOWN:]):
        note([f"and {others:,} more; {option} shows them."])


def near(path: str) -> str:
    """A path as one would type it here."""
    return shlex.quote(Path(path).name if Path(path).parent == Path.cwd() else path)


def working(what: str) -> AbstractContextManager[object]:
    """A spinner on a terminal, and nothing anywhere else."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(what)


def table(
    header: Sequence[str], rows: Iterable[Sequence["RenderableType"]], *, lines: bool = False
) -> "Table":
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(Text(name), overflow="fold") for name in header]
    style = box.HORIZONTALS if lines else box.SIMPLE_HEAD
    made = Table(*columns, box=style, show_edge=False, pad_edge=False, show_lines=lines)
    for row in rows:
        made.add_row(*row)
    return made

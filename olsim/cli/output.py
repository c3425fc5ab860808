"""Printing. Results go to stdout, and users' text is never read as markup."""

import json
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table

    from olsim.scenario import Scenario

_PIPED_WIDTH = 160
_NOTES_SHOWN = 5

_spelling: ContextVar[Callable[[str], str] | None] = ContextVar("spelling", default=None)


@cache
def console() -> "Console":
    from rich.console import Console

    width = None if sys.stdout.isatty() or "COLUMNS" in os.environ else _PIPED_WIDTH
    return Console(markup=False, highlight=False, emoji=False, width=width)


def spell_as(notation: str, constraints: Iterable[str]) -> None:
    """From here on, show names in Praat's notation as Praat draws them. JSON is not affected."""
    if notation != "praat":
        return
    from olsim.formats.trigraphs import drawn

    broken = [name for name in constraints if "\n" in name]

    def spell(text: str) -> str:
        for name in broken:
            text = text.replace(name, name.replace("\n", " "))
        return drawn(text)

    _spelling.set(spell)


def spell_for(scenario: "Scenario") -> None:
    spell_as(scenario.top.get("notation", str, "plain"), scenario.universe.con.names)


def _spelled(thing: "RenderableType") -> "RenderableType":
    spell = _spelling.get()
    if spell is None:
        return thing
    if isinstance(thing, str):
        return spell(thing)
    from rich.text import Text
    from rich.tree import Tree

    if isinstance(thing, Tree):
        thing.label = _spelled(thing.label)
        for child in thing.children:
            _spelled(child)
    if not isinstance(thing, Text):
        return thing
    pieces = thing.divide(sorted({edge for span in thing.spans for edge in span[:2]}))
    for piece in pieces:  # each has one style throughout, which its new text keeps
        piece.plain = spell(piece.plain)
    return thing.blank_copy().join(pieces)


def show(*things: "RenderableType") -> None:
    for thing in things:
        console().print(_spelled(thing))


def show_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, default=str))


def note(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        print(f"Note: {_spelled(sentence)}", file=sys.stderr)


def note_some(sentences: Sequence[str], option: str) -> None:
    """The first few, and which option shows the others."""
    note(sentences[:_NOTES_SHOWN])
    if others := len(sentences[_NOTES_SHOWN:]):
        note([f"and {others:,} more; {option} shows them."])


def near(path: str) -> str:
    """A path as one would type it here."""
    return shlex.quote(Path(path).name if Path(path).parent == Path.cwd() else path)


def table(
    header: Sequence[str], rows: Iterable[Sequence["RenderableType"]], *, lines: bool = False
) -> "Table":
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(_spelled(Text(name)), overflow="fold") for name in header]
    style = box.HORIZONTALS if lines else box.SIMPLE_HEAD
    made = Table(*columns, box=style, show_edge=False, pad_edge=False, show_lines=lines)
    for row in rows:
        made.add_row(*map(_spelled, row))
    return made

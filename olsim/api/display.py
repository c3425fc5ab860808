"""How a notebook shows the results that are tables of plain values."""

from collections.abc import Iterable, Sequence

from olsim.report import notebook
from olsim.study.wording import counted


def records(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> notebook.Part:
    """The first rows, and how many are left out."""
    return ("records", columns, rows[: notebook.ROWS], more_rows(len(rows)))


def more_rows(total: int) -> list[str]:
    return [counted(total - notebook.ROWS, "more row")] if total > notebook.ROWS else []


def noted(notes: Iterable[str]) -> list[notebook.Part]:
    rows = [[note] for note in notes]
    return [records(["notes"], rows)] if rows else []

"""What a long computation is doing just now, for a thread that shows its progress."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Activity:
    learner: str = ""
    doing: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.learner, self.doing]))


_watched: ContextVar[Activity | None] = ContextVar("watched", default=None)


@contextmanager
def watched(doing: str) -> Iterator[Activity]:
    """An activity that the work inside this block keeps up to date."""
    activity = Activity(doing=doing)
    token = _watched.set(activity)
    try:
        yield activity
    finally:
        _watched.reset(token)


def report(doing: str, *, learner: str | None = None) -> None:
    """The learner stays the same, unless it is given."""
    if activity := _watched.get():
        activity.doing = doing
        activity.learner = activity.learner if learner is None else learner

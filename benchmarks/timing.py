"""Timing, and printing a ratio."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = perf_counter()
    result = work()
    return result, perf_counter() - began


def processor_timed(work: Callable[[], T]) -> tuple[T, float]:
    """The time of all this process's threads, which other load on the machine hardly changes."""
    began = process_time()
    result = work()
    return result, process_time() - began


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder)


def report(case: str, forms: int, ours: float, praat: float, goal: float | None = None) -> None:
    """`ours` and `praat` are the seconds taken over the same number of forms."""
    wanted = f" (goal {goal:g})" if goal else ""
    print(
        f"{case}: {forms:,} forms; olsim {forms / ours:,.0f}/s, Praat {forms / praat:,.0f}/s, "
        f"ratio {praat / ours:.1f}{wanted}",
        flush=True,
    )

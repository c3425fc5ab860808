"""Showing on stderr that long work is going on."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from olsim import activity, diagnostics
from olsim.cli.output import note

_SECONDS_BETWEEN_REDRAWS = 0.2
_SECONDS_BETWEEN_LINES = 5.0
"""In a file or a pipe. Shorter work says nothing."""


@contextmanager
def working(what: str) -> Iterator[None]:
    """Say what is being done: beside a spinner on a terminal, and elsewhere in a line at times."""
    with activity.watched(what) as now:
        if diagnostics.enabled():
            yield
        elif sys.stderr.isatty():
            from rich.console import Console
            from rich.text import Text

            with (
                Console(stderr=True).status(what) as status,
                _ticking(now, _SECONDS_BETWEEN_REDRAWS, lambda line: status.update(Text(line))),
            ):
                yield
        else:
            with _ticking(now, _SECONDS_BETWEEN_LINES, lambda line: print(line, file=sys.stderr)):
                yield


@contextmanager
def _ticking(now: activity.Activity, seconds: float, show: Callable[[str], None]) -> Iterator[None]:
    def tick() -> None:
        while not done.wait(seconds):
            show(f"{now} ({time.monotonic() - began:.0f} s)")

    began = time.monotonic()
    done = Event()
    thread = Thread(target=tick, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def progress_bar(
    if_stopped: str = "add --resume to do the rest",
) -> Iterator[Callable[[int, int], None]]:
    """For the runs of experiments, with what to do after Ctrl-C."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not sys.stderr.isatty()
    try:
        with Progress(
            *columns, console=Console(stderr=True), transient=True, disable=hidden
        ) as bar:
            task = bar.add_task("runs", total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
    except KeyboardInterrupt:
        note([f"stopped. The finished runs are in the log; {if_stopped}."])
        raise

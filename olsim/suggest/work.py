"""Counting work, so that a search stops at the same point on every machine."""

from collections.abc import Callable

DEFAULT_WORK = 400_000

Progress = Callable[[int, int], None]
"""Told the work done so far, and the bound."""


class Effort:
    """One step weighs one pair of candidates against the whole pool, or evaluates one input."""

    def __init__(self, bound: int = DEFAULT_WORK, progress: Progress | None = None) -> None:
        self.bound = bound
        self.done = 0
        self._progress = progress

    @property
    def exhausted(self) -> bool:
        return self.done >= self.bound

    def spend(self, steps: int) -> None:
        self.done += steps

    def report(self) -> None:
        if self._progress:
            self._progress(min(self.done, self.bound), self.bound)

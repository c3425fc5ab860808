"""Calling a plug-in's Python from inside the compiled loop."""

from collections.abc import Callable
from ctypes import CFUNCTYPE


class Callback:
    """No exception can pass through compiled code, so the first is kept until `check`."""

    def __init__(self, function: Callable[[], None]) -> None:
        failures: list[BaseException] = []

        def guarded() -> None:
            try:
                if not failures:
                    function()
            except BaseException as failure:  # Ctrl-C too
                failures.append(failure)

        self.pointer = CFUNCTYPE(None)(guarded)
        self._failures = failures

    def check(self) -> None:
        if self._failures:
            raise self._failures.pop()

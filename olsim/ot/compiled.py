"""Kernels: plain functions over arrays, which run as they are or compiled by numba.

Importing numba and loading cached code takes about half a second, and compiling takes several. So
a kernel is interpreted until its caller finds the job long enough to be worth that.
"""

import sys
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from inspect import getclosurevars
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

PATIENCE = 1.5
"""A job is compiled if it would take more than this many seconds interpreted."""
_LOADING_SHARE = 1 / 3
"""This much of that patience is enough where the code has been compiled before."""

_KERNELS: dict[Callable[..., Any], tuple[str, ...]] = {}
"""Each kernel, and those of its variables that are unsigned."""

# No kernel allocates or divides by zero, so numba need neither count references nor check.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def kernel(function: F) -> F:
    """Mark a function as one that numba may compile. It may call only others that are marked."""
    _KERNELS.setdefault(function, ())
    return function


def unsigned(*variables: str) -> Callable[[F], F]:
    """Mark a kernel in which these variables hold 64 bits with no sign."""

    def mark(function: F) -> F:
        _KERNELS[function] = variables
        return function

    return mark


def is_kernel(function: object) -> bool:
    return isinstance(function, FunctionType) and function in _KERNELS


class Routine:
    """A kernel that is called from Python, with arrays, numbers, and named tuples of those."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.compiled = False
        self._seconds = 0.0

    def __call__(self, *arguments: Any) -> Any:
        if self.compiled:
            return _compile(self.function)(*arguments)
        return self.function(*map(interpreted, arguments))

    def expect(self, seconds: float, *, rough: bool = False) -> None:
        """Compile from now on, if the rest of a job would take this long without.

        Less will do for code that is cached, unless the estimate is `rough`.
        """
        if seconds > PATIENCE:
            self.compiled = True
        elif seconds > PATIENCE * _LOADING_SHARE and not (rough or self.compiled):
            self.compiled = _is_cached(self.function)

    def charge(self, seconds: float) -> None:
        """Where the rest of a job cannot be foreseen, count what has been spent so far."""
        self._seconds += seconds
        self.expect(self._seconds, rough=True)


def interpreted(argument: Any) -> Any:
    """Arrays as memory views, whose items are Python's own numbers and twice as quick to reach."""
    if isinstance(argument, np.ndarray):
        return argument.data
    if hasattr(argument, "_make"):
        return argument._make(map(interpreted, argument))
    return argument


@cache
def _compile(function: Any) -> Any:
    import numba

    for called in _reached(function)[1:]:
        _register(called)
    named = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    named.__qualname__ = _cache_name(function)
    try:
        return numba.njit(named, cache=True, **_OPTIONS)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return numba.njit(named, **_OPTIONS)


@cache
def _cache_name(function: Any) -> str:
    """A name that stands for the compiler, and for every kernel in reach and its source.

    numba's cache notices changes to one file only, and names all closures of a function alike.
    """
    from importlib.metadata import version

    digest = sha256(version("numba").encode())
    for reached in _reached(function):
        digest.update(reached.__qualname__.encode())
        digest.update(_source(reached.__code__.co_filename))
    return f"{function.__name__}_{digest.hexdigest()[:16]}"


@cache
def _is_cached(function: Any) -> bool:
    """Whether numba has a current index for it beside the source. To ask numba is to import it."""
    source = Path(function.__code__.co_filename)
    python = f"py{sys.version_info.major}{sys.version_info.minor}"
    indexes = source.parent.glob(f"__pycache__/*.{_cache_name(function)}-*.{python}*.nbi")
    return any(index.stat().st_mtime >= source.stat().st_mtime for index in indexes)


@cache
def _register(function: Any) -> None:
    from numba import uint64
    from numba.extending import register_jitable

    types = dict.fromkeys(_KERNELS[function], uint64)
    register_jitable(locals=types, forceinline=True, **_OPTIONS)(function)


def _reached(function: Any) -> list[Any]:
    """A kernel, and then all those that it calls, however indirectly."""
    found = [function]
    for caller in found:  # which grows as it is walked
        names = getclosurevars(caller)
        for _, value in sorted((dict(names.globals) | dict(names.nonlocals)).items()):
            if is_kernel(value) and value not in found:
                found.append(value)
    return found


@cache
def _source(filename: str) -> bytes:
    return Path(filename).read_bytes()

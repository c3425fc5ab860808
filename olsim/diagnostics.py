"""Diagnostics on stderr, through structlog. They are off, and cost nothing, until enabled."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

Line = dict[str, Any]

_loggers: list[Any] = []
_collected: ContextVar[list[Line] | None] = ContextVar("collected", default=None)
"""Where a worker keeps its lines. Its own stderr may be on another machine."""


def enable(*, json_lines: bool = False) -> None:
    import structlog

    renderer = (
        structlog.processors.JSONRenderer()
        if json_lines
        else structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty())
    )
    processors: list[Any] = [structlog.processors.add_log_level, renderer]
    _loggers[:] = [structlog.wrap_logger(structlog.PrintLogger(sys.stderr), processors)]


def enabled() -> bool:
    return bool(_loggers) or _collected.get() is not None


def trace(event: str, **fields: object) -> None:
    if (bound := current_context()) is None:
        return
    stamp = {"timestamp": datetime.now(UTC).isoformat(), "pid": os.getpid()}
    line = {"event": event, **bound, **fields, **stamp}
    if (lines := _collected.get()) is not None:
        lines.append(line)
    else:
        relay([line])


@contextmanager
def context(**fields: object) -> Iterator[None]:
    """Every line from inside this block carries these fields, a plug-in's own lines too."""
    if not enabled():
        yield
        return
    from structlog.contextvars import bound_contextvars

    with bound_contextvars(**fields):
        yield


def current_context() -> dict[str, Any] | None:
    """None if diagnostics are off."""
    if not enabled():
        return None
    from structlog.contextvars import get_contextvars

    return get_contextvars()


@contextmanager
def collected(fields: dict[str, Any] | None) -> Iterator[list[Line]]:
    """In a worker, given its parent's `current_context`: keep the lines for the parent to relay."""
    lines: list[Line] = []
    token = _collected.set(None if fields is None else lines)
    try:
        with context(**fields or {}):
            yield lines
    finally:
        _collected.reset(token)


def relay(lines: list[Line]) -> None:
    for logger in _loggers:
        for line in lines:
            logger.info(**line)

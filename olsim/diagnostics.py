"""Diagnostics on stderr, through structlog. They are off, and cost nothing, until enabled."""

import sys
from typing import Any

_loggers: list[Any] = []


def enable(*, json_lines: bool = False) -> None:
    import structlog

    renderer = (
        structlog.processors.JSONRenderer()
        if json_lines
        else structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty())
    )
    stamp = structlog.processors.TimeStamper(fmt="iso")
    _loggers[:] = [
        structlog.wrap_logger(
            structlog.PrintLogger(sys.stderr), [structlog.processors.add_log_level, stamp, renderer]
        )
    ]


def trace(event: str, **fields: object) -> None:
    for logger in _loggers:
        logger.info(event, **fields)

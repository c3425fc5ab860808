"""How an experiment was asked for, and a shell command that asks for it again."""

import json
import os
import reprlib
import shlex
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

_typed: ContextVar[Sequence[str] | None] = ContextVar("typed", default=None)

_DEFAULT_LOG = ("db", "olsim.duckdb")

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 200
_BRIEF.maxlist = _BRIEF.maxtuple = _BRIEF.maxdict = 30


class Origin(NamedTuple):
    call: str
    """The command as it was typed, or the Python call."""
    command: str | None
    """None where only the log has all that is needed, as for a scenario given as a dict."""


@contextmanager
def typed(arguments: Sequence[str]) -> Iterator[None]:
    """Whatever is done inside this block was asked for on the command line."""
    token = _typed.set(arguments)
    try:
        yield
    finally:
        _typed.reset(token)


def origin_of(
    function: str,
    scenario: object,
    learners: Sequence[str | type] = (),
    keys: Mapping[str, Any] | None = None,
    **options: Any,
) -> Origin:
    """From the arguments of a function of `olsim`, unless it was called by the command line.

    Each of the `options` is also an option of the command, and is left out if None or False.
    """
    if (arguments := _typed.get()) is not None:
        return Origin(_shell(arguments), _shell(_without_cluster(arguments)))
    given = [learners] if isinstance(learners, str | type) else learners
    names = [x if isinstance(x, str) else f"{x.__module__}:{x.__qualname__}" for x in given]
    keys = {key: _plain(value) for key, value in (keys or {}).items() if value is not None}
    options = {
        option: _plain(value)
        for option, value in options.items()
        if value is not None and value is not False and (option, _plain(value)) != _DEFAULT_LOG
    }
    shown = [_BRIEF.repr(_plain(scenario)), *([repr(names)] if names else [])]
    shown += [f"{name}={_BRIEF.repr(value)}" for name, value in (options | keys).items()]
    call = f"olsim.{function}({', '.join(shown)})"
    try:
        return Origin(call, _shell([function, *_arguments(_plain(scenario), names, keys, options)]))
    except (TypeError, ValueError):
        return Origin(call, None)


def _arguments(
    scenario: object, learners: list[str], keys: dict[str, Any], options: dict[str, Any]
) -> Iterator[str]:
    if not isinstance(scenario, str) or scenario.startswith("-"):
        raise TypeError("the scenario has no name that a shell could give")
    yield scenario
    for learner in learners:
        yield from ("-l", learner)
    for option, value in options.items():
        flag = "--" + option.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Mapping):
            for key, values in value.items():
                yield from (flag, f"{key}={_toml(list(values))}")
        else:
            yield from (flag, str(value))
    for key, value in keys.items():
        yield from ("--set", f"{key}={_toml(value)}")


def _toml(value: object) -> str:
    """Text that --set reads as this value. JSON's numbers, strings and lists are TOML's too."""
    text = json.dumps(value, ensure_ascii=False)
    tomllib.loads(f"value = {text}")  # a ValueError for anything else, such as a dict
    is_word = isinstance(value, str) and value.isalpha()
    return str(value) if is_word and value not in ("true", "false", "inf", "nan") else text


def _plain(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _without_cluster(arguments: Sequence[str]) -> list[str]:
    """The scheduler will be gone, and the results do not depend on it."""
    return [
        argument
        for before, argument in zip(["", *arguments], arguments, strict=False)
        if "--cluster" not in (before, argument.partition("=")[0])
    ]


def _shell(arguments: Sequence[str]) -> str:
    return shlex.join(["olsim", *arguments])

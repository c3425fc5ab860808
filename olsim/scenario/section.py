"""Typed access to a table of a scenario. Every complaint names its place."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from olsim.ot.errors import OlsimError, unknown

Count = Annotated[int, msgspec.Meta(ge=1)]
Natural = Annotated[int, msgspec.Meta(ge=0, lt=1 << 62)]
Positive = Annotated[float, msgspec.Meta(ge=1e-6, le=1e15)]
Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]

_REQUIRED: Any = object()
_PLAIN_WORDS = {
    "`str`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "Expected": "expected",
    " - at `$": " at `",
}


class PlacedError(OlsimError):
    """An error whose message already says where it is."""


@dataclass(frozen=True)
class Section:
    table: Mapping[str, Any]
    source: str
    text: str = ""
    """The file as typed, for line numbers."""
    overridden: frozenset[str] = frozenset()
    path: tuple[str | int, ...] = ()

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def only(self, *keys: str) -> "Section":
        known = set(keys)
        for key in self.table:
            if key not in known:
                raise self.error(unknown("key", key, keys), key)
        return self

    def get(self, key: str, kind: Any, default: Any = _REQUIRED) -> Any:
        if key not in self.table:
            if default is _REQUIRED:
                raise self.error(f"'{key}' is missing")
            return default
        value = self.table[key]
        if get_origin(kind) is Literal and value not in get_args(kind):
            raise self.error(unknown("value", str(value), get_args(kind)), key)
        try:
            return msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            message = str(error)
            for jargon, words in _PLAIN_WORDS.items():
                message = message.replace(jargon, words)
            raise self.error(message, key) from None

    def strings(self, key: str) -> list[str]:
        """A list of texts, where a single text will do for a list of one."""
        value = self.get(key, str | list[str], [])
        return [value] if isinstance(value, str) else list(value)

    def section(self, key: str) -> "Section":
        return replace(self, table=self.get(key, dict[str, Any], {}), path=(*self.path, key))

    def sections(self, key: str) -> list["Section"]:
        tables = self.get(key, list[dict[str, Any]], [])
        return [replace(self, table=t, path=(*self.path, key, i)) for i, t in enumerate(tables)]

    @contextmanager
    def at(self, key: str | None = None) -> Iterator[None]:
        """Give this place to the errors raised inside."""
        try:
            yield
        except PlacedError:
            raise
        except OlsimError as error:
            raise self.error(str(error), key) from error

    def error(self, message: str, key: str | None = None) -> PlacedError:
        path = self.path if key is None else (*self.path, key)
        keys = "".join(f"[{k + 1}]" if isinstance(k, int) else f".{k}" for k in path)[1:]
        if path and path[0] in self.overridden:
            return PlacedError(f"{keys}: {message}")
        place = [self.source]
        if line := self._line(path):
            place.append(f"line {line}")
        if keys:
            place.append(keys)
        return PlacedError(f"{', '.join(place)}: {message}")

    def _line(self, path: tuple[str | int, ...]) -> int | None:
        """The line of the deepest key that can be found, as tomllib keeps no positions."""
        found = None
        key = ""
        for step in path:
            if isinstance(step, str):
                key = rf"""(?m)(?:^|[\[.{{,])[ \t]*["']?{re.escape(step)}["']?[ \t]*[=\].]"""
            start = found.end() - 1 if found else 0
            for _ in range(1 if isinstance(step, str) else step):
                match = re.compile(key).search(self.text, start)
                if not match:
                    break
                found = match
                start = match.end()
        return self.text.count("\n", 0, found.end()) + 1 if found else None

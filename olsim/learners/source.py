"""The code of a plug-in learner, and a digest by which to tell that it has changed."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

_SESSION = "__main__"
_INSTALLED = ("site-packages", "dist-packages")
_CONSTANTS = (bool, int, float, str, bytes, type(None))


def source_digest(learner: type) -> str | None:
    """None for a built-in learner.

    A script or a notebook holds much besides the learner, such as the call that resumes a sweep.
    There only the class counts, with the functions and constants that it names.
    """
    if _package(learner.__module__) == "olsim":
        return None
    defined_here = tuple(base for base in learner.__mro__ if base.__module__ == _SESSION)
    parts = [*_sources(learner), *_outline(defined_here, set())]
    return sha256("\0".join(parts).encode()).hexdigest()


@cache
def own_modules(learner: type) -> list[ModuleType]:
    """The modules that define a plug-in, and those from the same place that they import."""
    found: dict[str, ModuleType] = {}
    for name in (base.__module__ for base in learner.__mro__):
        if _package(name) not in ("olsim", _SESSION, *sys.stdlib_module_names):
            _gather(name, found)
    return [found[name] for name in sorted(found)]


@cache
def _sources(learner: type) -> list[str]:
    """Remembered, because the class stays as it was loaded when its file is edited."""
    return [_source(module) for module in own_modules(learner)]


def _gather(name: str, found: dict[str, ModuleType]) -> None:
    if name in found or _root(name) is None:
        return
    found[name] = sys.modules[name]
    for other in _imports(found[name]):
        if _package(other) == _package(name) or _are_neighbours(other, name):
            _gather(other, found)


def _are_neighbours(other: str, name: str) -> bool:
    root = _root(name)
    if root is None or root.name in _INSTALLED or _package(other) == "olsim":
        return False
    return _root(other) == root


def _package(name: str) -> str:
    return name.partition(".")[0]


def _root(name: str) -> Path | None:
    """The folder from which a module was imported, if it is Python source."""
    file = Path(getattr(sys.modules.get(name), "__file__", None) or "")
    if file.suffix != ".py" or not file.is_file():
        return None
    module = file.parent if file.stem == "__init__" else file
    return module.resolve().parents[min(name.count("."), len(module.resolve().parents) - 1)]


def _source(module: ModuleType) -> str:
    return Path(module.__file__ or "").read_text(encoding="utf-8-sig", errors="replace")


def _imports(module: ModuleType) -> Iterator[str]:
    """Those at its top level: which others have been loaded depends on what has been run."""
    for node in ast.parse(_source(module)).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), module.__package__)
            yield parent
            yield from (f"{parent}.{alias.name}" for alias in node.names)


def _outline(thing: object, seen: set[int]) -> Iterator[str]:
    """What the session's code says, without the places in which it was typed."""
    if isinstance(thing, _CONSTANTS):
        yield repr(thing)
    elif isinstance(thing, tuple):
        for item in thing:
            yield from _outline(item, seen)
    elif isinstance(thing, CodeType):
        yield from _outline((thing.co_code, thing.co_names, thing.co_consts), seen)
    elif isinstance(thing, staticmethod | classmethod):
        yield from _outline(thing.__func__, seen)
    elif getattr(thing, "__module__", None) == _SESSION and id(thing) not in seen:
        seen.add(id(thing))
        if isinstance(thing, type):
            members = [item for item in vars(thing).items() if not _is_pythons(*item)]
            yield from _outline(tuple(members), seen)
        elif isinstance(thing, FunctionType):
            named = tuple(map(thing.__globals__.get, thing.__code__.co_names))
            yield from _outline((thing.__code__, thing.__defaults__, named), seen)


def _is_pythons(name: str, member: object) -> bool:
    """Such as the number of the line on which a class begins."""
    return name.startswith("__") and not isinstance(member, FunctionType)

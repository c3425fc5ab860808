"""The shape of a plug-in's event as plain data, from which it can be remade without its code."""

from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import msgspec

from olsim.learners.events.base import Event
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import Constraints, Hierarchy

_NAMED: dict[str, Any] = {
    "int": int,
    "float": float,
    "str": str,
    "bool": bool,
    "erc": Erc,
    "hierarchy": Hierarchy,
    "constraints": Constraints,
}
_RESERVED = ("run_id", "step", "seq", "reaction")


@cache
def fields(kind: type) -> dict[str, Any]:
    """The type of each field of an event or a named tuple."""
    hints = get_type_hints(kind, include_extras=True)
    names = kind.__struct_fields__ if issubclass(kind, Event) else hints
    return {name: hints[name] for name in names}


@cache
def shape_of(kind: type[Event]) -> str:
    """As JSON. An event that a log could not hold, or could not replay, is refused."""
    name = kind.__name__
    if kind.apply is not Event.apply:
        raise OlsimError(
            f"the event {name} changes the state, but must replay without its code; "
            "remember things through a built-in event"
        )
    try:
        hints = fields(kind)
    except NameError as error:
        raise OlsimError(f"a field of the event {name} has an unknown type: {error}") from None
    for field in hints:
        if field.lower() in _RESERVED:
            raise OlsimError(f"the log adds '{field}' to every event; rename that field of {name}")
    shapes = {field: _shape(hint, f"{name}.{field}") for field, hint in hints.items()}
    return msgspec.json.encode([name, shapes]).decode()


@cache
def event_of(shape: str) -> type[Event]:
    """A stand-in for the plug-in's class, with the same name and fields."""
    name, shapes = msgspec.json.decode(shape)
    hints = [(field, _hint(inner)) for field, inner in shapes.items()]
    kind = msgspec.defstruct(name, hints, bases=(Event,))
    assert issubclass(kind, Event)
    return kind


def _shape(hint: Any, place: str) -> object:
    origin = get_origin(hint)
    arguments = [argument for argument in get_args(hint) if argument not in (NoneType, ...)]
    for name, known in _NAMED.items():
        if hint == known:
            return name
    if origin is Literal and len({type(choice) for choice in arguments}) == 1:
        return _shape(type(arguments[0]), place)
    if origin in (UnionType, Union) and len(arguments) == 1:
        return ["optional", _shape(arguments[0], place)]
    if origin is tuple and len(set(arguments)) == 1:
        return ["tuple", _shape(arguments[0], place)]
    if isinstance(hint, type) and issubclass(hint, tuple) and hasattr(hint, "_fields"):
        parts = {field: _shape(inner, place) for field, inner in fields(hint).items()}
        return ["record", hint.__name__, parts]
    raise OlsimError(
        f"the log cannot hold {place}. A field is an int, float, str, bool, Erc or Hierarchy, "
        "or a tuple[T, ...], T | None or NamedTuple of those"
    )


def _hint(shape: Any) -> Any:
    match shape:
        case ["optional", inner]:
            return _hint(inner) | None
        case ["tuple", inner]:
            return tuple[_hint(inner), ...]  # type: ignore[misc]
        case ["record", name, parts]:
            return NamedTuple(name, [(field, _hint(inner)) for field, inner in parts.items()])
        case _:
            return _NAMED[shape]

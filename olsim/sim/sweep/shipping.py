"""Sending learners to workers, which may not be able to import them."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from pickle import PicklingError, loads
from types import FunctionType
from typing import Any, Self

import msgspec

from olsim.learners.base import Learner
from olsim.learners.events import Event, shapes
from olsim.learners.source import own_modules, source_digest
from olsim.ot.errors import OlsimError

Classes = Mapping[str, type[Learner]]

_remade: dict[tuple[str, str], type] = {}
"""An event must be the same class however often it arrives, as cloudpickle's own classes are."""


@dataclass(frozen=True)
class Shipment:
    pickled: bytes
    digests: Mapping[str, str | None]
    """Of the learners that the worker imports for itself."""

    @classmethod
    def of(cls, classes: Classes, *, same_disk: bool) -> Self:
        """A class from a notebook goes whole. To another machine, so does a plug-in's file."""
        import cloudpickle

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def reducer_override(self, thing: Any) -> Any:
                reduced = super().reducer_override(thing)
                is_event = isinstance(thing, type) and issubclass(thing, Event)
                return _reduce(thing) if is_event and reduced is not NotImplemented else reduced

        modules = {module for learner in classes.values() for module in own_modules(learner)}
        pickled = BytesIO()
        with ExitStack() as registered:
            for module in () if same_disk else modules:
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
            try:
                Pickler(pickled).dump(dict(classes))
            except (PicklingError, TypeError) as error:
                raise OlsimError(
                    f"a learner cannot be sent to workers ({error}); use --jobs 1"
                ) from error
        imported = [name for name, learner in classes.items() if _is_importable(learner)]
        digests = {name: source_digest(classes[name]) for name in imported if same_disk}
        return cls(pickled.getvalue(), digests)

    def unpack(self) -> Classes:
        try:
            classes: Classes = loads(self.pickled)
        except (ImportError, AttributeError, SyntaxError) as error:
            raise OlsimError(f"a worker cannot load the learner: {error}") from error
        for name, digest in self.digests.items():
            if source_digest(classes[name]) != digest:
                raise OlsimError(f"the source of {name} has changed since it was loaded")
        return classes


def _is_importable(learner: type) -> bool:
    return learner.__module__ != "__main__" and "<locals>" not in learner.__qualname__


def _reduce(kind: type[Event]) -> tuple[Any, ...]:
    """cloudpickle fills in a class after making it, which is too late for a Struct's fields."""
    hints = shapes.fields(kind)
    fields = []
    for field in msgspec.structs.fields(kind):
        default = () if field.default is msgspec.NODEFAULT else (field.default,)
        fields.append((field.name, hints[field.name], *default))
    members = {
        name: member
        for name, member in vars(kind).items()
        if isinstance(member, FunctionType | property | classmethod | staticmethod)
    }
    arguments = kind.__module__, kind.__name__, shapes.shape_of(kind), fields
    return _remake, arguments, members, None, None, _fill


def _remake(module: str, name: str, shape: str, fields: list[Any]) -> type:
    made = msgspec.defstruct(name, fields, bases=(Event,), module=module)
    return _remade.setdefault((module, shape), made)


def _fill(kind: type, members: dict[str, Any]) -> None:
    for name, member in members.items():
        setattr(kind, name, member)

"""Constraints of the user's own, which score whole candidates and so need them all listed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from olsim.ot.errors import OlsimError
from olsim.ot.systems.features import Shape, Units


@dataclass(frozen=True)
class Scored:
    """A function of one input and one output."""

    function: Callable[[Shape, Units, Units], int]

    def __call__(self, shape: Shape, input: Units, outputs: list[Units]) -> list[int]:
        return [self.function(shape, input, output) for output in outputs]


def key(shape: Shape, input: Units) -> str:
    """Names an input of a system, for `Tabulated`."""
    return " ".join([*(f"{category}:{length}" for category, length in shape), *map(str, input)])


@dataclass(frozen=True)
class Tabulated:
    """A constraint given by all its violations, which is how a log holds a `Scored` one."""

    marks: Mapping[str, list[int]]

    def __call__(self, shape: Shape, input: Units, outputs: list[Units]) -> list[int]:
        marks = self.marks.get(key(shape, input), [])
        if len(marks) != len(outputs):
            raise OlsimError("the tabulated marks do not fit this system; give the function again")
        return marks


Function = Scored | Tabulated

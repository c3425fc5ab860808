"""Templates for the constraints of a system. Each scores all of an input's candidates at once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from olsim.ot.errors import OlsimError
from olsim.ot.systems.features import Bundle, Units

Shape = tuple[tuple[str, int], ...]
"""The category and length of each morpheme of a word."""

Outputs = NDArray[np.int64]
"""A row of units for each candidate."""


class Template(Protocol):
    def __call__(self, shape: Shape, input: Units, outputs: Outputs) -> ArrayLike:
        """The violations of each candidate."""


@dataclass(frozen=True)
class Position:
    """Where a constraint looks: in a category of morpheme, at an edge, on a class of units."""

    category: str | None = None
    edge: str | None = None
    """"initial" or "final": of the morpheme if there is a category, or else of the word."""
    on: Bundle = field(default_factory=Bundle)

    def spans(self, shape: Shape) -> list[range]:
        if self.category is None:
            return [range(sum(length for _, length in shape))]
        found, start = [], 0
        for category, length in shape:
            if category == self.category:
                found.append(range(start, start + length))
            start += length
        return found

    def count(self, shape: Shape, outputs: Outputs, marks: NDArray[np.bool_]) -> ArrayLike:
        """Sum the marks that fall here. Column `i` marks the stretch that starts at unit `i`."""
        width = outputs.shape[1] - marks.shape[1] + 1
        starts: list[int] = []
        for span in self.spans(shape):
            inside = span[: max(len(span) - width + 1, 0)]
            starts += {"initial": inside[:1], "final": inside[-1:], None: inside}[self.edge]
        eligible = sliding_window_view(self.on.matches(outputs), width, axis=1).all(axis=2)
        counts: ArrayLike = (marks & eligible)[:, starts].sum(axis=1)
        return counts


@dataclass(frozen=True)
class Ban:
    """A mark for each unit, or sequence of adjacent units, that matches."""

    sequence: tuple[Bundle, ...]
    position: Position = field(default_factory=Position)

    def __call__(self, shape: Shape, input: Units, outputs: Outputs) -> ArrayLike:
        starts = outputs.shape[1] - len(self.sequence) + 1
        if starts < 1:
            return np.zeros(len(outputs), int)
        matches = [b.matches(outputs[:, i : i + starts]) for i, b in enumerate(self.sequence)]
        return self.position.count(shape, outputs, np.logical_and.reduce(matches))


@dataclass(frozen=True)
class Agree:
    """A mark for each pair of adjacent units that differ in a feature."""

    feature: int
    position: Position = field(default_factory=Position)

    def __call__(self, shape: Shape, input: Units, outputs: Outputs) -> ArrayLike:
        plus, minus = Bundle(self.feature, self.feature), Bundle(self.feature, 0)
        falls, rises = Ban((plus, minus), self.position), Ban((minus, plus), self.position)
        counts: ArrayLike = np.add(falls(shape, input, outputs), rises(shape, input, outputs))
        return counts


@dataclass(frozen=True)
class Align:
    """For each unit that matches, a mark for each unit between it and an edge."""

    bundle: Bundle
    left: bool
    position: Position = field(default_factory=Position)

    def __call__(self, shape: Shape, input: Units, outputs: Outputs) -> ArrayLike:
        distance = np.zeros(outputs.shape[1], int)
        for span in self.position.spans(shape):
            distance[span] = range(len(span))[:: 1 if self.left else -1]
        return (self.bundle.matches(outputs) & self.position.on.matches(outputs)) @ distance


@dataclass(frozen=True)
class Ident:
    """A mark for each unit that differs from its input in a feature."""

    feature: int
    position: Position = field(default_factory=Position)

    def __call__(self, shape: Shape, input: Units, outputs: Outputs) -> ArrayLike:
        return self.position.count(shape, outputs, (outputs ^ input) & self.feature != 0)


@dataclass(frozen=True)
class Scored:
    """A constraint of the user's own: a function of one input and one output."""

    function: Callable[[Shape, Units, Units], int]

    def __call__(self, shape: Shape, input: Units, outputs: Outputs) -> ArrayLike:
        return [self.function(shape, input, tuple(output)) for output in outputs.tolist()]


def key(shape: Shape, input: Units) -> str:
    """Names an input of a system, for `Tabulated`."""
    return " ".join([*(f"{category}:{length}" for category, length in shape), *map(str, input)])


@dataclass(frozen=True)
class Tabulated:
    """A constraint given by all its violations, which is how a log holds a `Scored` one."""

    marks: Mapping[str, list[int]]

    def __call__(self, shape: Shape, input: Units, outputs: Outputs) -> ArrayLike:
        if len(marks := self.marks.get(key(shape, input), ())) != len(outputs):
            raise OlsimError("the tabulated marks do not fit this system; give the function again")
        return marks

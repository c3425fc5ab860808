"""Listed outputs of one shape, scored all at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from olsim.ot.systems.features import Shape, Units, morphs
from olsim.ot.systems.functions import Function
from olsim.ot.systems.segments.constraints import Constraint, Dep, Ident, Max, Transducer
from olsim.ot.systems.segments.forms import Edit, Source, sources

Outputs = NDArray[np.int64]
"""A row of units for each candidate."""


class Frame:
    """Candidates that several inputs may share, and the marks that do not depend on the input."""

    def __init__(
        self, shape: Shape, outputs: Outputs, constraints: Sequence[Constraint | Function]
    ) -> None:
        self.shape = shape
        self.outputs = outputs
        self._constraints = constraints
        self._faithfulness: dict[tuple[int, Source], NDArray[np.int64]] = {}

    @cached_property
    def rows(self) -> dict[Units, int]:
        return {tuple(output): row for row, output in enumerate(self.outputs.tolist())}

    def violations(self, input: Units) -> NDArray[np.int64]:
        marks = self._markedness.copy()
        for position, source in enumerate(sources(morphs(self.shape, input))):
            marks += self._changes(position, source)[self._columns[position][1]]
        for c, constraint in enumerate(self._constraints):
            if isinstance(constraint, Function):
                marks[:, c] = constraint(self.shape, input, list(self.rows))
        return marks

    def marks(self, automaton: Transducer) -> NDArray[np.int64]:
        """Run it over every output, taking each distinct step once."""
        total = np.zeros(len(self.outputs), np.int64)
        states = [automaton.start]
        at = np.zeros(len(self.outputs), np.int64)
        for source, (units, which) in zip(self._places, self._columns, strict=True):
            views = [automaton.view(Edit(source, unit)) for unit in units]
            steps = np.array([[automaton.step(s, view) for view in views] for s in states], object)
            total += steps[..., 1].astype(np.int64)[at, which]
            states = list(dict.fromkeys(steps[..., 0].flat))
            numbers = [[states.index(state) for state in row] for row in steps[..., 0]]
            at = np.array(numbers)[at, which]
        total += np.array([automaton.finish(state) for state in states])[at]
        return total

    def _changes(self, position: int, source: Source) -> NDArray[np.int64]:
        """For each unit that may stand here, its marks as the output of this source."""
        if (position, source) not in self._faithfulness:
            edits = [Edit(source, unit) for unit in self._columns[position][0]]
            marks = [
                [isinstance(c, Ident | Max | Dep) and c.marks(edit) for c in self._constraints]
                for edit in edits
            ]
            self._faithfulness[position, source] = np.array(marks, np.int64)
        return self._faithfulness[position, source]

    @cached_property
    def _markedness(self) -> NDArray[np.int64]:
        marks = np.zeros((len(self.outputs), len(self._constraints)), np.int64)
        for c, constraint in enumerate(self._constraints):
            if isinstance(constraint, Transducer):
                marks[:, c] = self.marks(constraint)
        return marks

    @cached_property
    def _places(self) -> list[Source]:
        """An automaton asks where a source is, but never what it is."""
        return list(sources(morphs(self.shape, (0,) * self.outputs.shape[1])))

    @cached_property
    def _columns(self) -> list[tuple[list[int], NDArray[np.int64]]]:
        """For each position: the units that occur there, and which of them each output has."""
        columns = []
        for column in self.outputs.T:
            units = sorted(set(column.tolist()))
            columns.append((units, np.searchsorted(units, column)))
        return columns

"""Hierarchies and sets of constraints as numbers, many at a time. `views/0-names.sql` names them.

A set is a string of bits, the first for the first constraint. A hierarchy is a *ranking*: the
constraints' numbers, from 1, highest first, with a minus sign on each that begins a stratum.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from olsim.ot.bits import unpack
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import Hierarchy

Matrix = NDArray[np.int16]
"""A row for each hierarchy."""

SET = "BIT"
ERC = "STRUCT(w BIT, l BIT)"
HIERARCHY = "STRUCT(ranking SMALLINT[], r_measure BIGINT, s_measure BIGINT)"

_CELLS_AT_ONCE = 1 << 22
"""Bounds the strata × constraints that are spelled out in memory."""


def bit_strings(members: NDArray[np.bool_]) -> NDArray[np.object_]:
    """The bytes of each row."""
    packed = np.packbits(members, axis=1)
    return packed.view(f"V{packed.shape[1]}").ravel().astype(object)


def levels_of(hierarchies: Sequence[Hierarchy], width: int) -> Matrix:
    """Each constraint's stratum, counting from 0."""
    levels = np.full((len(hierarchies), width), -1, np.int16)
    deepest = max(map(len, hierarchies), default=0)
    block = max(1, _CELLS_AT_ONCE // max(width * deepest, 1))
    placed = 0
    for first in range(0, len(hierarchies), block):
        some = hierarchies[first : first + block]
        sizes = np.fromiter(map(len, some), np.intp)
        owner = np.repeat(np.arange(first, first + len(some)), sizes)
        depth = np.arange(len(owner)) - np.repeat(sizes.cumsum() - sizes, sizes)
        members = np.flatnonzero(unpack(list(chain.from_iterable(some)), width))
        stratum, constraint = np.divmod(members, width)
        levels[owner[stratum], constraint] = depth[stratum]
        placed += len(members)
    if placed != levels.size or (levels < 0).any():
        raise OlsimError("a learner gave a hierarchy that does not rank each constraint once")
    return levels


class Rankings:
    """Hierarchies in the form in which they are stored, with their measures."""

    def __init__(self, levels: Matrix, faithfulness: int) -> None:
        count, width = levels.shape
        self.levels = levels
        self.order = np.argsort(levels, axis=1, kind="stable").astype(np.int16)
        descending = _by_row(levels, self.order)
        begins = np.ones(levels.shape, np.bool_)
        begins[:, 1:] = descending[:, 1:] != descending[:, :-1]
        self.begins = begins
        """Whether each place in the order is the first of its stratum."""
        self.rankings = np.where(begins, -1 - self.order, 1 + self.order)

        self.r_measures = self.s_measures = np.zeros(count, np.int64)
        if faithfulness:
            faithful = unpack([faithfulness], width)[0].take(self.order)
            marked_so_far = np.cumsum(~faithful, axis=1, dtype=np.int16)
            self.r_measures = (_at_stratum_above(marked_so_far, begins) * faithful).sum(axis=1)
            self.s_measures = (descending * faithful).sum(axis=1)

    def demoted(self, before: NDArray[Any], after: NDArray[Any]) -> NDArray[np.bool_]:
        """For each pair of rows, the constraints that gained a dominator."""
        order = self.order[after]
        old_depth = _by_row(self.levels[before], order) + 1
        deepest_so_far = np.maximum.accumulate(old_depth, axis=1)
        moved = _at_stratum_above(deepest_so_far, self.begins[after]) >= old_depth
        demoted = np.empty_like(moved)
        np.put_along_axis(demoted, order, moved, axis=1)
        return demoted


def read_set(bits: str) -> int:
    return int(bits[::-1], 2)


def read_erc(stored: dict[str, str]) -> Erc:
    return Erc(read_set(stored["w"]), read_set(stored["l"]))


def read_hierarchy(stored: dict[str, Any]) -> Hierarchy:
    strata: list[int] = []
    for number in stored["ranking"]:
        if number < 0:
            strata.append(0)
        strata[-1] |= 1 << abs(number) - 1
    return tuple(strata)


def _by_row(matrix: Matrix, order: Matrix) -> Matrix:
    """Each row in its own order. This is several times quicker than `take_along_axis`."""
    count, width = matrix.shape
    return matrix.take(order + np.arange(0, count * width, width)[:, None])


def _at_stratum_above(running: Matrix, begins: NDArray[np.bool_]) -> Matrix:
    """What a count that never falls had reached at the end of the stratum above, or 0."""
    reached = np.zeros_like(running)
    np.multiply(running[:, :-1], begins[:, 1:], out=reached[:, 1:])
    return np.maximum.accumulate(reached, axis=1)

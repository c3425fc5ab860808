"""Lining up the allomorphs of a morpheme, segment by segment."""

from collections.abc import Callable, Sequence
from functools import cache

from olsim.ot.systems.segments.inventory import Inventory, Segments

Column = tuple[int | None, ...]
"""The segment that each allomorph has at one position, or None where it has none."""

# Any change of features costs less than a deletion with an insertion, and more than no change.
_CHANGE = 1.0
_GAP = 1.5
_IMPOSSIBLE_GAP = 100.0
_VOWEL_GAP = 1.4
"""So that tak and tka line up as t(a)k(a), as in syncope, and not as t(k)a(k)."""


def align(
    allomorphs: Sequence[Segments], inventory: Inventory, change: Sequence[str], optional: int = -1
) -> list[Column]:
    """Segments share a column only if they differ in nothing but the `change` features.

    The allomorphs are added one at a time, the longest first, each at the least edit distance.
    `optional` is the set of segments that Gen can delete or insert.
    """
    if len(allomorphs) == 1:
        return [(segment,) for segment in allomorphs[0]]

    def changing(segment: int, other: int) -> float:
        differences = inventory.differences(segment, other)
        if not set(differences) <= set(change):
            return float("inf")
        return _CHANGE + len(differences) / (len(change) + 1) if segment != other else 0

    vowels = inventory.natural_class("+syllabic") if "syllabic" in inventory.features else 0

    def gap(segment: int) -> float:
        if not optional >> segment & 1:
            return _IMPOSSIBLE_GAP
        return _VOWEL_GAP if vowels >> segment & 1 else _GAP

    order = sorted(range(len(allomorphs)), key=lambda i: (-len(allomorphs[i]), allomorphs[i]))
    columns: list[Column] = []
    for count, i in enumerate(order):
        columns = _add(columns, count, allomorphs[i], changing, gap)
    return [tuple(column[order.index(i)] for i in range(len(order))) for column in columns]


def cut(
    forms: Sequence[Segments], output: Segments, inventory: Inventory, change: Sequence[str]
) -> list[Segments]:
    """Each underlying form's share of an output. An inserted segment goes with the next."""
    input = tuple(segment for form in forms for segment in form)
    owners = [i for i, form in enumerate(forms) for _ in form]
    owners.append(len(forms) - 1)
    shares: list[list[int]] = [[] for _ in forms]
    position = 0
    for source, segment in align([input, output], inventory, change):
        if segment is not None:
            shares[owners[position]].append(segment)
        if source is not None:
            position += 1
    return list(map(tuple, shares))


def _add(
    columns: list[Column],
    count: int,
    allomorph: Segments,
    changing: Callable[[int, int], float],
    gap: Callable[[int], float],
) -> list[Column]:
    """The columns of `count` allomorphs, with one more."""

    @cache
    def best(i: int, j: int) -> tuple[float, tuple[Column, ...]]:
        """For the columns from `i` on and the segments from `j` on."""
        moves: list[tuple[float, Column, int, int]] = []
        if i < len(columns):
            present = [segment for segment in columns[i] if segment is not None]
            if j < len(allomorph):
                cost = min(changing(segment, allomorph[j]) for segment in present)
                moves.append((cost, (*columns[i], allomorph[j]), i + 1, j + 1))
            cost = 0 if None in columns[i] else gap(present[0])
            moves.append((cost, (*columns[i], None), i + 1, j))
        if j < len(allomorph):
            moves.append((gap(allomorph[j]), (*[None] * count, allomorph[j]), i, j + 1))
        paths = []
        for cost, column, next_i, next_j in moves:
            further, rest = best(next_i, next_j)
            paths.append((round(cost + further, 6), (column, *rest)))
        return min(paths, key=lambda path: path[0], default=(0, ()))

    return list(best(0, 0)[1])

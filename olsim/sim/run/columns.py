"""Events as columns, which is how they go to the log."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.learners.events import Event

Integers = NDArray[np.signedinteger[Any]]


@dataclass(frozen=True, eq=False)
class Levels:
    """Hierarchies, a row each: every constraint's stratum, counting from 0 with no gaps."""

    matrix: NDArray[np.int16]


class Coded(NamedTuple):
    """A column in which row `i` has `values[codes[i]]`. Values that no row has are never read."""

    codes: Integers
    values: Sequence[Any] | Levels


Column = NDArray[Any] | Coded
"""An array has a number for each row or, for a tuple of floats, a row of them."""


class EventColumns(NamedTuple):
    """Events of one kind. `seq` is each one's place in its reaction."""

    kind: type[Event]
    reaction: Integers
    seq: Integers
    fields: dict[str, Column]


def columns_of(reactions: Mapping[int, tuple[Event, ...]]) -> list[EventColumns]:
    """A compiled learner's reactions are columns already, and say so with a method `columns`."""
    if hasattr(reactions, "columns"):
        return list(reactions.columns())
    by_kind = defaultdict(list)
    for reaction, events in reactions.items():
        for seq, event in enumerate(events):
            by_kind[type(event)].append((reaction, seq, event))
    return [_columns(kind, *zip(*rows, strict=True)) for kind, rows in by_kind.items()]


def _columns(
    kind: type[Event], reactions: Sequence[int], seqs: Sequence[int], events: Sequence[Event]
) -> EventColumns:
    fields: dict[str, Column] = {
        name: coded(list(map(attrgetter(name), events))) for name in kind.__struct_fields__
    }
    return EventColumns(kind, np.array(reactions), np.array(seqs), fields)


def coded(values: Sequence[Any]) -> Coded:
    numbers: dict[Any, int] = {}
    codes = [numbers.setdefault(value, len(numbers)) for value in values]
    return Coded(np.array(codes, np.int64), list(numbers))

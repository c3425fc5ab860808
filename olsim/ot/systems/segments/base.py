"""What stands for the rich base of a system over segments, which has no end."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from olsim.ot.errors import TooLargeError
from olsim.ot.systems.segments.forms import ROOT, Input, Morph
from olsim.ot.systems.segments.inventory import Inventory

MAX_STRINGS = 200_000
_DEFAULT_STRINGS = 5_000
_LONGEST_DEFAULT = 6


class Base(NamedTuple):
    inputs: tuple[Input, ...] = ()
    forms: str | None = None
    """What these are, if the question is which of these very strings a grammar admits."""
    by_default: bool = False
    """Whether the scenario did not ask for them."""


def count_strings(inventory: Inventory, length: int) -> int:
    return sum(len(inventory) ** size for size in range(1, length + 1))


def default_length(inventory: Inventory) -> int:
    """The longest at which all strings take only a moment to evaluate."""
    lengths = range(2, _LONGEST_DEFAULT + 1)
    return max((n for n in lengths if count_strings(inventory, n) <= _DEFAULT_STRINGS), default=1)


def all_strings(inventory: Inventory, length: int) -> Iterator[Input]:
    if count_strings(inventory, length) > MAX_STRINGS:
        raise TooLargeError(
            f"{len(inventory)} segments make over {MAX_STRINGS:,} strings of up to {length}, which "
            "is the limit; give a shorter length, or list forms under 'test'"
        )
    for size in range(1, length + 1):
        for segments in product(range(len(inventory)), repeat=size):
            yield (Morph(ROOT, segments),)

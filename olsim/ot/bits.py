"""Sets of constraints, candidates and rows as Python ints, which have no cap at 64."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray


def each(mask: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    digits = f"{mask:b}"[::-1]
    position = digits.find("1")
    while position >= 0:
        yield position
        position = digits.find("1", position + 1)


@lru_cache(maxsize=1 << 16)
def members(constraints: int) -> tuple[int, ...]:
    """`each`, remembered: the same few sets of constraints are walked over and over."""
    found: tuple[int, ...] = ()
    data = constraints.to_bytes((constraints.bit_length() + 7) // 8, "little")
    for place, byte in enumerate(data):
        found += _members_of_byte(place, byte)
    return found


@cache
def _members_of_byte(place: int, byte: int) -> tuple[int, ...]:
    return tuple(each(byte << 8 * place))


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def mask_of(positions: Iterable[int]) -> int:
    mask = 0
    for position in positions:
        mask |= 1 << position
    return mask


def pack(matrix: NDArray[np.bool_]) -> list[int]:
    """One int for each row of a Boolean matrix."""
    packed = np.packbits(np.ascontiguousarray(matrix), axis=1, bitorder="little")
    data = packed.tobytes()
    size = packed.shape[1]
    return [int.from_bytes(data[i * size : (i + 1) * size], "little") for i in range(len(packed))]


def unpack(masks: Sequence[int], width: int) -> NDArray[np.bool_]:
    """The inverse of `pack`."""
    size = (width + 7) // 8
    data = b"".join([mask.to_bytes(size, "little") for mask in masks])
    packed = np.frombuffer(data, np.uint8).reshape(len(masks), size)
    return np.unpackbits(packed, axis=1, count=width, bitorder="little").view(np.bool_)

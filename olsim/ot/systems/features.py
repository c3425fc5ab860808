"""Binary features. A unit (a segment or a syllable) is an int, its first feature the top bit."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from olsim.ot.bits import pack
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.systems.segments.forms import Morph

MAX_FEATURES = 16

Units = tuple[int, ...]

Shape = tuple[tuple[str, int], ...]
"""The category and length of each morpheme of a word."""


class Input(NamedTuple):
    shape: Shape
    units: Units

    def morphemes(self) -> tuple[Morph, ...]:
        return morphs(self.shape, self.units)


def length_of(shape: Shape) -> int:
    return sum(length for _, length in shape)


def morphs(shape: Shape, units: Units) -> tuple[Morph, ...]:
    """The category and the units of each morpheme."""
    found = []
    start = 0
    for category, length in shape:
        found.append(Morph(category, units[start : start + length]))
        start += length
    return tuple(found)


class Bundle(NamedTuple):
    """A natural class: the units that have `value` on the features in `mask`."""

    mask: int = 0
    value: int = 0


@dataclass(frozen=True)
class Features:
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    def bit(self, name: str) -> int:
        if name not in self.names:
            raise OlsimError(unknown("feature", name, self.names))
        return 1 << len(self) - 1 - self.names.index(name)

    def values(self, unit: int) -> str:
        """One sign for each feature, such as "+-"."""
        return f"{unit:0{len(self)}b}".replace("1", "+").replace("0", "-")

    def bundle(self, text: str) -> Bundle:
        """Read "+stress -length", or a sign for every feature, "+-"."""
        text = text.strip("[] ").replace("−", "-").replace("–", "-")
        if re.fullmatch(rf"[+-]{{{len(self)}}}", text):
            text = " ".join(map(str.__add__, text, self.names))
        mask = 0
        value = 0
        for item in text.replace(",", " ").split():
            if item[0] not in "+-" or not item.strip("+-"):
                raise OlsimError(
                    f"cannot read '{item}'; give a sign and a feature, such as +{self.names[0]}, "
                    f"or one sign for each of {', '.join(self.names)}"
                )
            bit = self.bit(item[1:])
            if mask & bit:
                raise OlsimError(f"'{text}' gives {item[1:]} twice")
            mask |= bit
            if item[0] == "+":
                value |= bit
        return Bundle(mask, value)

    def natural_class(self, text: str) -> int:
        """The set of the units that a bundle matches."""
        mask, value = self.bundle(text)
        return pack(np.atleast_2d(np.arange(1 << len(self)) & mask == value))[0]

    def unit(self, text: str) -> int:
        """Read a bundle in which the features left out are minus."""
        return self.bundle(text).value

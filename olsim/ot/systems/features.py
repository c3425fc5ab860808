"""Binary features. A unit (a segment or a syllable) is an int, its first feature the top bit."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.ot.errors import OlsimError, unknown

Units = tuple[int, ...]


class Bundle(NamedTuple):
    """A natural class: the units that have `value` on the features in `mask`."""

    mask: int = 0
    value: int = 0

    def matches(self, units: NDArray[np.int64]) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = units & self.mask == self.value
        return found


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
        return "".join("+" if unit & self.bit(name) else "-" for name in self.names)

    def bundle(self, text: str) -> Bundle:
        """Read "+stress -length", or a sign for every feature, "+-"."""
        text = text.strip("[] ").replace("−", "-").replace("–", "-")
        if re.fullmatch(rf"[+-]{{{len(self)}}}", text):
            text = " ".join(map(str.__add__, text, self.names))
        mask = value = 0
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
            value |= bit if item[0] == "+" else 0
        return Bundle(mask, value)

    def unit(self, text: str) -> int:
        """Read a bundle in which the features left out are minus."""
        return self.bundle(text).value

"""Readable forms, such as pá.ka, for strings of units."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product

from olsim.ot.errors import OlsimError
from olsim.ot.systems.features import Features, Shape, Units

_LETTER = "_"
_BOUNDARY = r"[-+.\s]*"
_MORPHEME_BOUNDARY = re.compile(r"[-+](?![^\[]*\])")


@dataclass(frozen=True)
class Category:
    """A class of morphemes, such as the roots."""

    lengths: tuple[int, ...] = (1,)
    letters: str = "C"
    """Letters that only tell morphemes apart, as the p, b, t and d of Merchant's roots do."""
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Spelling:
    """`symbols` spells units, with "_" for the morpheme's letter. Others are spelled like [+-]."""

    features: Features
    categories: Mapping[str, Category]
    symbols: Mapping[int, str]
    separator: str = ""

    def word(self, shape: Shape, units: Units, underlying: Units | None = None) -> str:
        """With the underlying form each morpheme shows its own letters, or else its category's."""
        pieces = []
        for i, (category, before, after) in enumerate(self._slots(shape)):
            own = 0 if underlying is None else underlying[i]
            letter = category.letters[own * len(category.letters) >> len(self.features)]
            pieces.append(before + self._symbol(units[i]).replace(_LETTER, letter) + after)
        return unicodedata.normalize("NFC", self.separator.join(pieces))

    def morpheme(self, category: str, underlying: Units) -> str:
        name = self.word(((category, len(underlying)),), underlying, underlying)
        return name.replace(self.separator, "")

    def values(self, units: Units) -> str:
        return "".join(f"[{self.features.values(unit)}]" for unit in units)

    def read_word(self, shape: Shape, text: str) -> list[Units]:
        """Like `read`, but hyphens between all the morphemes must be in the right places."""
        pieces = _MORPHEME_BOUNDARY.split(text)
        if len(pieces) != len(shape):
            return self.read(shape, text)
        parts = map(self.read, [(slot,) for slot in shape], pieces)
        return [tuple(chain(*units)) for units in product(*parts)]

    def read(self, shape: Shape, text: str) -> list[Units]:
        """Every way to read a text as a word of this shape, in symbols or in feature values."""
        slots = list(self._slots(shape))
        if text.lstrip().startswith("[") and not re.sub(rf"\[[^]]*\]|{_BOUNDARY}", "", text):
            units = tuple(map(self._bracketed, re.findall(r"\[([^]]*)\]", text)))
            return [units] if len(units) == len(slots) else []
        return list(self._readings(slots, unicodedata.normalize("NFD", text)))

    def _bracketed(self, text: str) -> int:
        if not text.strip():
            raise OlsimError("[] has no feature values")
        return self.features.unit(text)

    def _readings(self, slots: Sequence[tuple[Category, str, str]], text: str) -> Iterator[Units]:
        if not slots:
            if re.fullmatch(_BOUNDARY, text):
                yield ()
            return
        _, before, after = slots[0]
        for unit, symbol in self._patterns.items():
            separator = f"(?:{_pattern(self.separator)})?"
            spelled = _BOUNDARY + _pattern(before) + symbol + _pattern(after) + separator
            if match := re.match(spelled, text):
                for rest in self._readings(slots[1:], text[match.end() :]):
                    yield (unit, *rest)

    @cached_property
    def _patterns(self) -> dict[int, str]:
        return {
            unit: r"[^\W\d_]".join(map(_pattern, self._symbol(unit).split(_LETTER)))
            for unit in range(1 << len(self.features))
        }

    def _symbol(self, unit: int) -> str:
        return self.symbols.get(unit) or self.values((unit,))

    def _slots(self, shape: Shape) -> Iterator[tuple[Category, str, str]]:
        for name, length in shape:
            category = self.categories[name]
            for i in range(length):
                before = category.before if i == 0 else ""
                after = category.after if i == length - 1 else ""
                yield category, before, after


def _pattern(text: str) -> str:
    return re.escape(unicodedata.normalize("NFD", text))

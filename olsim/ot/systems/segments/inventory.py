"""The segments of a language, with their features and their spellings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from olsim.ot.bits import mask_of
from olsim.ot.errors import OlsimError, TooLargeError, unknown
from olsim.ot.systems.segments import symbols
from olsim.ot.systems.segments.notation import Notation, is_mark
from olsim.ot.systems.segments.symbols import BOUNDARIES, EMPTY, SEPARATOR, STRESS_MARKS

MAX_SEGMENTS = 1_000
SIGNS = "+-0"

Segments = tuple[int, ...]
"""Each segment is its row in the chart, and that bit of a set of segments."""


class Inventory:
    """`chart` gives each symbol a sign for each feature.

    `aliases` are further spellings of the chart's symbols. One that spells "" is passed over,
    and one may spell a stress mark or a diacritic.
    """

    def __init__(
        self,
        features: Sequence[str],
        chart: Mapping[str, str],
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        if len(chart) > MAX_SEGMENTS:
            raise TooLargeError(f"{len(chart):,} segments; the limit is {MAX_SEGMENTS:,}")
        self.features = tuple(features)
        self.symbols = tuple(map(symbols.composed, chart))
        self.values = tuple(chart.values())
        self.aliases = dict(aliases or {})
        self.notation = Notation.of(self.symbols, self.aliases)
        self.all = (1 << len(chart)) - 1
        self._exact: dict[str, Segments] = {}
        self._loose: dict[str, Segments] = {}
        for segment, symbol in enumerate(self.symbols):
            self._admit(symbol, (segment,))
        for alias, symbol in self.aliases.items():
            if not is_mark(symbol):
                self._admit(alias, (self.segment(symbol),) if symbol else ())

    def _admit(self, symbol: str, meaning: Segments) -> None:
        if not symbol or symbol == EMPTY or set(symbol) & set(BOUNDARIES + "#√"):
            raise OlsimError(f"'{symbol}' cannot be a segment's symbol; it is read as a boundary")
        decomposed = symbols.decomposed(symbol)
        if decomposed in self._exact:
            raise OlsimError(f"the segment '{symbol}' is defined twice")
        self._exact[decomposed] = meaning
        self._loose.setdefault(symbols.standard(symbol), meaning)

    def __len__(self) -> int:
        return len(self.symbols)

    def segment(self, symbol: str) -> int:
        found = self._find(self.notation.plain(symbol))
        if not found:
            raise OlsimError(unknown("segment", symbol, self.symbols))
        return found[0]

    def column(self, feature: str) -> int:
        if feature not in self.features:
            raise OlsimError(unknown("feature", feature, self.features))
        return self.features.index(feature)

    def having(self, sign: str, feature: str) -> int:
        column = self.column(feature)
        return mask_of(i for i, values in enumerate(self.values) if values[column] == sign)

    def natural_class(self, bundle: str) -> int:
        """The segments that have every value, as in "+voice -sonorant", of any that are listed."""
        found = self.all
        listed = 0
        for item in items(bundle):
            if item[0] in SIGNS and item[1:]:
                found &= self.having(item[0], item[1:])
            elif item in self.features and not self._find(item):
                raise OlsimError(f"give '{item}' a sign, as in +{item}")
            else:
                listed |= 1 << self.segment(item)
        return found & (listed or self.all)

    def differences(self, one: int, other: int) -> tuple[str, ...]:
        pairs = zip(self.features, self.values[one], self.values[other], strict=True)
        return tuple(feature for feature, mine, theirs in pairs if mine != theirs)

    def alike(self) -> list[list[str]]:
        """Each group of symbols that have all the same values."""
        groups: dict[str, list[str]] = {}
        for symbol, values in zip(self.symbols, self.values, strict=True):
            groups.setdefault(values, []).append(symbol)
        return [group for group in groups.values() if len(group) > 1]

    def variants(self, segment: int, change: Sequence[str]) -> Segments:
        """A segment, and then the others that differ from it in some of these features only."""
        fixed = [c for c, feature in enumerate(self.features) if feature not in change]
        own = self.values[segment]
        others = [
            other
            for other, values in enumerate(self.values)
            if values != own and all(values[c] == own[c] for c in fixed)
        ]
        return (segment, *others)

    def read(self, word: str) -> Segments:
        """Take the longest symbol at each point. A stress mark goes with the next vowel."""
        text = self.notation.plain(word)
        found: list[int] = []
        stress = ""
        position = 0
        while position < len(text):
            character = text[position]
            piece, meaning = self._longest(text, position, stress)
            if piece:
                found += meaning
                if piece.startswith(stress):
                    position -= len(stress)
                    stress = ""
                position += len(piece)
            elif character in STRESS_MARKS and not stress and self._marks_stress:
                stress = character
                position += 1
            elif character in BOUNDARIES or character == EMPTY:
                position += 1
            else:
                raise self._unknown(word, text, position, stress)
        if stress:
            raise OlsimError(f"in '{word}', no vowel follows the stress mark {stress}")
        return tuple(found)

    def spell(self, segments: Iterable[int]) -> str:
        """Text that reads back as these segments."""
        return self.join("".join([self.pieces[segment] for segment in segments]))

    @cached_property
    def pieces(self) -> tuple[str, ...]:
        """Each segment's share of a word, to be put together and then given to `join`."""
        fusing = {first for first, _ in self._fusions}
        return tuple(symbol + SEPARATOR if symbol in fusing else symbol for symbol in self.symbols)

    def join(self, pieces: str) -> str:
        if SEPARATOR in pieces:
            pieces = self._needless.sub("", pieces)
        return pieces or EMPTY

    def unsyllabified(self, text: str) -> str:
        """A spelled word without the dots between its syllables."""
        if not self._fusions:
            return text.replace(".", "")
        return self.join(text.replace(".", SEPARATOR))

    def _find(self, piece: str) -> Segments | None:
        if piece in self._exact:
            return self._exact[piece]
        return self._loose.get(symbols.standard(piece))

    def _longest(self, text: str, position: int, stress: str) -> tuple[str, Segments]:
        """The longest known symbol here, with the waiting stress mark if it can take that."""
        for end in range(min(position + self._reach, len(text)), position, -1):
            piece = text[position:end]
            if stress and (meaning := self._find(stress + piece)):
                return stress + piece, meaning
            meaning = self._find(piece)
            if meaning is not None:
                skips_vowel = stress and mask_of(meaning) & self._vowels
                return ("", ()) if skips_vowel else (piece, meaning)
        return "", ()

    def _unknown(self, word: str, text: str, position: int, stress: str) -> OlsimError:
        start = 0
        while start + len(symbols.symbol_at(text, start)) <= position:
            start += len(symbols.symbol_at(text, start))
        symbol = stress + symbols.symbol_at(text, start)
        return OlsimError(
            f"the symbol {symbols.describe(symbol)} in '{word}' is not among the segments; "
            "give it a row in the chart, or define it under system.symbols"
        )

    @cached_property
    def _reach(self) -> int:
        return max(map(len, self._loose), default=0)

    @cached_property
    def _marks_stress(self) -> bool:
        return any(symbol[0] in STRESS_MARKS for symbol in self._exact)

    @cached_property
    def _vowels(self) -> int:
        return self.having("+", "syllabic") if "syllabic" in self.features else 0

    @cached_property
    def _fusions(self) -> list[tuple[str, str]]:
        """Pairs of symbols that side by side would be read as the start of a longer one."""
        proper = {key[:end] for key in self._loose for end in range(1, len(key))}
        starts = proper | self._loose.keys()
        return [
            (first, second)
            for first in self.symbols
            if symbols.standard(first) in proper
            for second in self.symbols
            if symbols.standard(first + second) in starts
        ]

    @cached_property
    def _needless(self) -> re.Pattern[str]:
        needed = [f"(?<={re.escape(a)}{SEPARATOR}){re.escape(b)}" for a, b in self._fusions]
        return re.compile(f"{SEPARATOR}(?!{'|'.join(needed) or '(?!)'})")


def items(bundle: str) -> list[str]:
    """The parts of a bundle, which may be typed as "[+voice, −sonorant]" or "{p, t, k}"."""
    plain = bundle.strip("[]{} ").replace("−", "-").replace("–", "-").replace(",", " ")
    return re.sub(r"(?<!\S)([+-]) +", r"\1", plain).split()


def amended(values: str, features: Sequence[str], bundle: Iterable[str]) -> str:
    """A row of a chart, with some values such as "+voice" put in."""
    signs = list(values)
    for item in bundle:
        if item[0] not in SIGNS:
            raise OlsimError(f"cannot read '{item}'; give a sign and a feature, such as +voice")
        if item[1:] not in features:
            raise OlsimError(unknown("feature", item[1:], features))
        signs[features.index(item[1:])] = item[0]
    return "".join(signs)

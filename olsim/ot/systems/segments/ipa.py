"""Features for IPA symbols, from PanPhon's table (Mortensen et al. 2016).

PanPhon's own reader drops what it does not know, and importing it loads pandas. So only its table
of letters is used, and diacritics are applied here.
"""

import csv
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from olsim.ot.errors import OlsimError
from olsim.ot.systems.segments import symbols
from olsim.ot.systems.segments.inventory import SIGNS, Inventory, amended, items
from olsim.ot.systems.segments.symbols import BOUNDARIES, EMPTY, STRESS_MARKS, TIE

_PANPHON = {
    "syl": "syllabic",
    "son": "sonorant",
    "cons": "consonantal",
    "cont": "continuant",
    "delrel": "delayed",
    "nas": "nasal",
    "lat": "lateral",
    "strid": "strident",
    "voi": "voice",
    "sg": "spread",
    "cg": "constricted",
    "lab": "labial",
    "cor": "coronal",
    "ant": "anterior",
    "distr": "distributed",
    "hi": "high",
    "lo": "low",
    "back": "back",
    "round": "round",
    "tense": "tense",
    "long": "long",
    "velaric": "click",
    "hitone": "hightone",
    "hireg": "highregister",
}
_ADDED = (
    *("dorsal", "labiodental", "tap", "rhotic"),
    *("stress", "secondary", "grave", "circumflex", "caron"),
)
FEATURES = (*_PANPHON.values(), *_ADDED)

# Where textbooks agree with each other and not with PanPhon, or where it has two sounds as one.
_CORRECTIONS = {
    "h ɦ ʔ": "-sonorant -consonantal -back",
    "f v p͡f b͡v χ ʁ": "-strident",
    "f v p͡f b͡v ɱ ʋ": "+labiodental",
    "ɯ": "+tense",
    "a ʉ": "+back",
    "ɐ": "+low -tense",
    "r ɾ": "-high -low -back",
    "c ɟ ç ʝ ɲ ʎ c͡ç ɟ͡ʝ": "+coronal +distributed",
    "ɾ ɽ ɺ": "+tap",
    "r ɾ ɽ ɺ ɹ ɻ ʀ": "+rhotic",
    "j ɥ k ɡ x ɣ ŋ ɰ ʟ w ʍ q ɢ χ ʁ ɴ ʀ ʄ ɠ ʛ k͡p ɡ͡b k͡x ɡ͡ɣ q͡χ ɢ͡ʁ": "+dorsal",
}
# PanPhon has these vary among vowels, which would keep i from u when only [back, round] change.
_VOWELS = "-labial -delayed"
# PanPhon has 0 for some sounds and minus for others, which would keep b from β and t from θ.
_NEVER_ZERO = ("strident", "delayed")

_LETTERS = {
    "ñ": "ɲ",
    "ň": "ɲ",
    "š": "ʃ",
    "ž": "ʒ",
    "č": "tʃ",
    "ǰ": "dʒ",
    "ł": "ɫ",
    "ü": "y",
    "ö": "ø",
    "ä": "æ",
    "ï": "ɨ",
    "ı": "ɯ",
}
"""Letters of other traditions, which are not the sum of their parts."""

_DIACRITICS = {
    "ː": "+long",
    "ˑ": "+long",
    "ʰ": "+spread",
    "ʼ": "+constricted -voice",
    "ˀ": "+constricted",
    "ʲ": "+high -back",
    "ʷ": "+high +back +round",
    "ᶣ": "+high -back +round",
    "ˠ": "+high +back",
    "ˤ": "+low +back",
    "ⁿ": "+nasal",
    "ᵐ": "+nasal",
    "ᵑ": "+nasal",
    "ˡ": "+lateral",
    "˞": "+rhotic",
    "ˈ": "+stress",
    "ˌ": "+stress +secondary",
    "\N{COMBINING ACUTE ACCENT}": "+stress",
    "\N{COMBINING GRAVE ACCENT}": "+grave",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "+circumflex",
    "\N{COMBINING CARON}": "+caron",
    "\N{COMBINING MACRON}": "+long",
    "\N{COMBINING BREVE}": "-long",
    "\N{COMBINING TILDE}": "+nasal",
    "\N{COMBINING TILDE BELOW}": "+constricted",
    "\N{COMBINING TILDE OVERLAY}": "+high +back",
    "\N{COMBINING DIAERESIS BELOW}": "+spread",
    "\N{COMBINING RING BELOW}": "-voice",
    "\N{COMBINING CARON BELOW}": "+voice",
    "\N{COMBINING VERTICAL LINE BELOW}": "+syllabic",
    "\N{COMBINING VERTICAL LINE ABOVE}": "+syllabic",
    "\N{COMBINING INVERTED BREVE BELOW}": "-syllabic",
    "\N{COMBINING BRIDGE BELOW}": "+anterior +distributed",
    "\N{COMBINING INVERTED BRIDGE BELOW}": "-distributed",
    "\N{COMBINING SQUARE BELOW}": "+distributed",
    "\N{COMBINING LEFT TACK BELOW}": "+tense",
    "\N{COMBINING RIGHT TACK BELOW}": "-tense",
    # These make another segment, but are finer than any feature.
    "\N{COMBINING UP TACK BELOW}": "",
    "\N{COMBINING DOWN TACK BELOW}": "",
    "\N{COMBINING PLUS SIGN BELOW}": "",
    "\N{COMBINING MINUS SIGN BELOW}": "",
    "\N{COMBINING DIAERESIS}": "",
    "\N{COMBINING LEFT ANGLE ABOVE}": "",
}
_UNKNOWN_NAMED = 8


def ipa_inventory(words: Iterable[str], definitions: Mapping[str, str] | None = None) -> Inventory:
    """The segments of some words, each spelled as it was first typed.

    A definition is an IPA symbol, values such as "+voice", or a symbol and then the values in
    which the new one differs. A symbol defined as "" is passed over.
    """
    defined = {unicodedata.normalize("NFD", s): text for s, text in (definitions or {}).items()}
    rows = {symbol: _defined(symbol, text) for symbol, text in defined.items() if text.strip()}
    ignored = {symbol: "" for symbol in defined if symbol not in rows}
    spellings = {symbols.standard(symbol): symbol for symbol in rows}
    unknown: dict[str, str] = {}
    for word in words:
        for symbol in _symbols(word, rows, ignored):
            if symbols.standard(symbol) in spellings:
                continue
            spellings[symbols.standard(symbol)] = symbol
            if values := _values(symbol, rows):
                rows[symbol] = values
            else:
                unknown[symbol] = word
    if unknown:
        raise OlsimError(_unknown(unknown))
    _front_a_beside_back_a(rows, defined)
    # Where the words have both a symbol and the one that defines it, they are one segment.
    same = {symbol: spellings.get(symbols.standard(text)) for symbol, text in defined.items()}
    aliases = {symbol: other for symbol, other in same.items() if other and other not in defined}
    chart = {symbol: values for symbol, values in rows.items() if symbol not in aliases}
    return Inventory(FEATURES, chart, ignored | aliases)


def _front_a_beside_back_a(rows: dict[str, str], defined: Mapping[str, str]) -> None:
    """A language's one low vowel is written a, and is back in harmony. Beside ɑ, it is front."""
    if any("ɑ" in symbol for symbol in rows):
        for symbol in rows.keys() - defined.keys():
            if "a" in symbol and "a\N{COMBINING DIAERESIS}" not in symbol:
                rows[symbol] = amended(rows[symbol], FEATURES, ["-back", "-tense"])


def is_segment(text: str) -> bool:
    return _values(symbols.typed(text), {}) is not None


def split(word: str) -> list[str]:
    """A word's symbols as typed, known or not. A stress mark goes with the next vowel."""
    return [symbols.composed(symbol) for symbol in _symbols(word, {}, {})]


def _symbols(word: str, rows: Mapping[str, str], ignored: Mapping[str, str]) -> Iterator[str]:
    text = symbols.typed(word)
    for symbol in ignored:
        text = text.replace(symbol, "")
    # The user's own digraphs come before the letters that they are made of.
    digraphs = [known for known in rows if known != symbols.symbol_at(known, 0)]
    stress = ""
    position = 0
    while position < len(text):
        start = position
        for digraph in digraphs:
            if text.startswith(digraph, position) and digraph[0] not in STRESS_MARKS:
                start = max(start, position + len(digraph) - 1)
        symbol = text[position:start] + symbols.symbol_at(text, start)
        position += len(symbol)
        if symbol in STRESS_MARKS:
            stress += symbol
        elif stress and (_values(symbol, rows) or "-").startswith("+"):
            yield stress + symbol
            stress = ""
        elif symbol not in BOUNDARIES and symbol != EMPTY:
            yield symbol
    if stress:
        raise OlsimError(f"in '{word}', no vowel follows the stress mark {stress}")


def _unknown(words: Mapping[str, str]) -> str:
    """Given each unknown symbol, and a word that has it."""
    named = [f"{symbols.describe(symbol)} in '{word}'" for symbol, word in words.items()]
    if len(named) > _UNKNOWN_NAMED:
        named[_UNKNOWN_NAMED:] = [f"and {len(named) - _UNKNOWN_NAMED} more"]
    example = symbols.composed(next(iter(words)))
    return (
        f"unknown symbol {', '.join(named)}; define it under system.symbols: as an IPA segment "
        f'("{example}" = "t"), as one with other values ("t -anterior"), or as nothing ("")'
    )


def _defined(symbol: str, definition: str) -> str:
    first, *rest = items(definition) or [definition]
    try:
        if first[0] in SIGNS:
            return amended("-" * len(FEATURES), FEATURES, [first, *rest])
        base = _values(first, {}) or _values(first[0] + TIE + first[1:], {})
        if base is None:
            raise OlsimError(f"{symbols.describe(first)} is not an IPA segment")
        return amended(base, FEATURES, rest)
    except OlsimError as error:
        raise OlsimError(f"the definition of '{symbols.composed(symbol)}': {error}") from None


def _values(symbol: str, rows: Mapping[str, str]) -> str | None:
    """Those of the letter inside, as its diacritics change them."""
    plain = symbols.standard(symbol)
    values = rows.get(symbol) or _letters().get(plain)
    if values or len(plain) < 2:
        return values
    for mark, inner in ((plain[0], plain[1:]), (plain[-1], plain[:-1])):
        if mark in _DIACRITICS and (values := _values(inner, rows)):
            return amended(values, FEATURES, _DIACRITICS[mark].split())
    halves = [_letters().get(half, "-") for half in plain.split(TIE)]
    if len(halves) == 2 and all(half.startswith("+") for half in halves):
        return amended(halves[0], FEATURES, ["+long"])  # a diphthong
    return None


@cache
def _letters() -> dict[str, str]:
    package = find_spec("panphon")
    if package is None or package.origin is None:
        raise OlsimError("IPA needs the panphon package; install it, or give a feature chart")
    table = Path(package.origin).with_name("data") / "ipa_bases.csv"
    letters = {}
    for row in csv.DictReader(table.read_text("utf-8").splitlines()):
        values = "".join(row[name] for name in _PANPHON) + "-" * len(_ADDED)
        if row["syl"] == "+":
            values = amended(values, FEATURES, _VOWELS.split())
        zeros = [f"-{name}" for name in _NEVER_ZERO if values[FEATURES.index(name)] == "0"]
        letters[symbols.standard(row["ipa"])] = amended(values, FEATURES, zeros)
    for listed, bundle in _CORRECTIONS.items():
        for letter in map(symbols.standard, listed.split()):
            letters[letter] = amended(letters[letter], FEATURES, bundle.split())
    for letter, sound in _LETTERS.items():
        letters[unicodedata.normalize("NFD", letter)] = letters[symbols.standard(sound)]
    return letters

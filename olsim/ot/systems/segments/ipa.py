"""Features for IPA symbols, from PanPhon's table (Mortensen et al. 2016).

PanPhon's own reader drops what it does not know, and importing it loads pandas. So only its table
of letters is used, and diacritics are applied here.
"""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from olsim.ot.errors import OlsimError
from olsim.ot.systems.segments import symbols
from olsim.ot.systems.segments.inventory import SIGNS, Inventory, amended, items
from olsim.ot.systems.segments.notation import Notation, is_mark
from olsim.ot.systems.segments.symbols import BOUNDARIES, EMPTY, PRENASALS, STRESS_MARKS, TIE, TONES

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
    "ǯ": "dʒ",
    "ś": "ɕ",
    "ź": "ʑ",
    "ć": "tɕ",
    "ş": "ʃ",
    "ğ": "ɣ",
    "ƛ": f"t{TIE}ɬ",
    "þ": "θ",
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
    **dict.fromkeys(PRENASALS, "+nasal"),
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
    "\N{COMBINING DOUBLE VERTICAL LINE BELOW}": "+constricted",
    # These make another segment, but are finer than any feature.
    **dict.fromkeys(TONES, ""),
    "\N{COMBINING DOUBLE ACUTE ACCENT}": "",
    "\N{COMBINING DOUBLE GRAVE ACCENT}": "",
    "\N{COMBINING MACRON-ACUTE}": "",
    "\N{COMBINING GRAVE-MACRON}": "",
    "\N{COMBINING LEFT HALF RING BELOW}": "",
    "\N{COMBINING RIGHT HALF RING BELOW}": "",
    "\N{COMBINING X ABOVE}": "",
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
    words = list(words)
    given = {symbols.decomposed(symbol): text for symbol, text in (definitions or {}).items()}
    Notation.of((), given).check_apostrophes(words)
    unsounded = {s: text.strip() for s, text in given.items() if not text.strip() or is_mark(text)}
    defined = {symbol: text for symbol, text in given.items() if symbol not in unsounded}
    rows = {symbol: _defined(symbol, text) for symbol, text in defined.items()}
    rows |= _new_rows(words, rows, unsounded)
    spellings = {symbols.standard(symbol): symbol for symbol in rows}
    _front_a_beside_back_a(rows, defined)
    # Where the words have both a symbol and the one that defines it, they are one segment.
    same = {symbol: spellings.get(symbols.standard(text)) for symbol, text in defined.items()}
    aliases = {symbol: other for symbol, other in same.items() if other and other not in defined}
    chart = {symbol: values for symbol, values in rows.items() if symbol not in aliases}
    return Inventory(FEATURES, chart, unsounded | aliases)


def extended(inventory: Inventory, words: Sequence[str]) -> Inventory:
    """An inventory of IPA, with the segments of more words after its own."""
    own = dict(zip(map(symbols.decomposed, inventory.symbols), inventory.values, strict=True))
    aliases = {symbols.decomposed(alias): symbol for alias, symbol in inventory.aliases.items()}
    unsounded = {alias: text for alias, text in aliases.items() if not text or is_mark(text)}
    respelled = {a: own[symbols.decomposed(s)] for a, s in aliases.items() if a not in unsounded}
    rows = own | _new_rows(words, own | respelled, unsounded)
    _front_a_beside_back_a(rows, own)
    return Inventory(FEATURES, rows, inventory.aliases)


def _new_rows(
    words: Iterable[str], rows: Mapping[str, str], unsounded: Mapping[str, str]
) -> dict[str, str]:
    """The values of each symbol in the words that has no row yet, in any spelling."""
    known = set(map(symbols.standard, rows))
    found = {}
    unknown = {}
    for symbol, word in _symbols(words, rows, unsounded):
        if symbols.standard(symbol) in known:
            continue
        known.add(symbols.standard(symbol))
        if values := _values(symbol, rows):
            found[symbol] = values
        else:
            unknown[symbol] = word
    if unknown:
        raise OlsimError(_unknown(unknown))
    return found


def _front_a_beside_back_a(rows: dict[str, str], defined: Mapping[str, str]) -> None:
    """A language's one low vowel is written a, and is back in harmony. Beside ɑ, it is front."""
    if any("ɑ" in symbol for symbol in rows):
        for symbol in rows.keys() - defined.keys():
            if "a" in symbol and "a\N{COMBINING DIAERESIS}" not in symbol:
                rows[symbol] = amended(rows[symbol], FEATURES, ["-back", "-tense"])


def is_segment(text: str) -> bool:
    return _values(symbols.typed(text), {}) is not None


def letter_with(values: str) -> str | None:
    """The first letter of the IPA that has just these values."""
    return next((letter for letter, own in _letters().items() if own == values), None)


def split(word: str) -> list[str]:
    """A word's symbols as typed, known or not. A stress mark goes with the next vowel."""
    return [symbols.composed(symbol) for symbol, _ in _symbols([word], {}, {})]


def _symbols(
    words: Iterable[str], rows: Mapping[str, str], unsounded: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Each symbol with its word. `unsounded` defines those that are marks, or nothing."""
    notation = Notation.of(rows, unsounded)
    # The user's own digraphs come before the letters that they are made of.
    digraphs = [known for known in rows if known != symbols.symbol_at(known, 0)]
    for word in words:
        text = notation.plain(word)
        for ignored in sorted(unsounded.keys() - notation.marks.keys()):
            text = text.replace(ignored, "")
        for symbol in _cut(text, word, rows, digraphs):
            yield symbol, word


def _cut(text: str, word: str, rows: Mapping[str, str], digraphs: Sequence[str]) -> Iterator[str]:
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
    capitals = " (IPA has no capitals)" if any(map(str.isupper, words)) else ""
    return (
        f"unknown symbol {', '.join(named)}{capitals}; define it under system.symbols: "
        f'as an IPA segment ("{example}" = "t"), as one with other values ("t -anterior"), '
        'or as nothing ("")'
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
    if plain[0] in "mɱnɳɲŋɴ" and plain[1] == TIE:  # prenasalised
        return _values(PRENASALS[0] + plain[2:], rows)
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
        letters[symbols.standard(letter)] = letters[symbols.standard(sound)]
    return letters

"""IPA as people type it: which spellings mean the same, and where a word's symbols end."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

STRESS_MARKS = "ˈˌ"
TIE = "\N{COMBINING DOUBLE INVERTED BREVE}"
SEPARATOR = "·"
"""Keeps two symbols from being read as one."""
BOUNDARIES = f"-‐‑–+=.{SEPARATOR}‿ \t\N{NO-BREAK SPACE}"
EMPTY = "∅"
TONES = "˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹"
"""Chao's letters and numbers."""
PRENASALS = "ⁿᵐᵑᶮᶯᶬᶰ"
_COMBINING = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
DIACRITIC = f"[{_COMBINING}ʰʱʲʷˠˤˁˀʼⁿˡᶣ˞ːˑ:꞉∶]"
"""A pattern for whatever is written after the letter that it belongs to."""

_SAME = str.maketrans(
    {
        "g": "ɡ",
        ":": "ː",
        "꞉": "ː",
        "∶": "ː",
        "ˁ": "ˤ",
        "α": "ɑ",
        "ʧ": f"t{TIE}ʃ",
        "ʤ": f"d{TIE}ʒ",
        "ʦ": f"t{TIE}s",
        "ʣ": f"d{TIE}z",
        "ʨ": f"t{TIE}ɕ",
        "ʥ": f"d{TIE}ʑ",
        "ɚ": "ə˞",
        "ɝ": "ɜ˞",
        "ǝ": "ə",
        "ә": "ə",
        "ε": "ɛ",
        "γ": "ɣ",
        "φ": "ɸ",
        "ɩ": "ɪ",
        "ɷ": "ʊ",
        "ʱ": "ʰ",
        "\N{COMBINING DOUBLE BREVE BELOW}": TIE,
        "\N{COMBINING RING ABOVE}": "\N{COMBINING RING BELOW}",
    }
)
# An untied ts or dz is as often a cluster, as in "cats", so those need their tie bar.
_UNTIED = re.compile("(?<=t)(?=[ʃɕʂ])|(?<=d)(?=[ʒʑʐ])|(?<=ʈ)(?=ʂ)|(?<=ɖ)(?=ʐ)")
_MARKS_AFTER_LENGTH = re.compile(f"(ː+)((?:(?!{TIE})[{_COMBINING}])+)")
_TIES = f"[{TIE}\N{COMBINING DOUBLE BREVE BELOW}]"
_LETTER = "(?:t[ʃɕʂ]|d[ʒʑʐ]|ʈʂ|ɖʐ|.)"
_PRENASALISED = "ⁿ[bdɖɟgɡɢptʈckqvzʒʐsʃʤʧʣʦr]"
_SYMBOL = re.compile(
    rf"(?:[{PRENASALS}](?=\w))?{_LETTER}"
    rf"(?:{_TIES}{_LETTER}|(?!{_PRENASALISED}){DIACRITIC})*[{TONES}]*",
    re.DOTALL,
)


def decomposed(text: str) -> str:
    """With its accents apart, and with the apostrophes that a word processor curled made plain."""
    return unicodedata.normalize("NFD", text).replace("’", "'").replace("‘", "'")


def typed(word: str) -> str:
    """A word decomposed, and without the brackets around it."""
    word = word.strip()
    if len(word) > 1 and word[0] + word[-1] in ("[]", "//"):
        word = word[1:-1]
    return decomposed(word)


@lru_cache(maxsize=1 << 14)
def standard(symbol: str) -> str:
    """The one spelling that stands for all the ways to type a symbol."""
    plain = _MARKS_AFTER_LENGTH.sub(r"\2\1", decomposed(symbol).translate(_SAME))
    return _UNTIED.sub(TIE, plain)


def joined(morphemes: Iterable[str]) -> str:
    """One word, in which the end of a morpheme and the start of the next make no affricate."""
    word = ""
    for morpheme in morphemes:
        if _UNTIED.search(word[-1:] + morpheme[:1]):
            word += SEPARATOR
        word += morpheme
    return word


def symbol_at(text: str, position: int) -> str:
    """The letter here with its diacritics, or an affricate with its own."""
    match = _SYMBOL.match(text, position)
    return match[0] if match else ""


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def describe(symbol: str) -> str:
    """A symbol in quotes, with its code points, for look-alikes are the usual trouble."""
    points = " ".join(f"U+{ord(character):04X}" for character in composed(symbol))
    return f"'{composed(symbol)}' ({points})"

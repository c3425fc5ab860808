"""IPA as people type it: which spellings mean the same, and where a word's symbols end."""

import re
import unicodedata
from functools import lru_cache

STRESS_MARKS = "ˈˌ"
TIE = "\N{COMBINING DOUBLE INVERTED BREVE}"
SEPARATOR = "·"
"""Keeps two symbols from being read as one."""
BOUNDARIES = f"-‐‑–+=.{SEPARATOR}‿ \t\N{NO-BREAK SPACE}"
EMPTY = "∅"

_SAME = str.maketrans(
    {
        "g": "ɡ",
        ":": "ː",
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
# After a consonant an apostrophe may as well mark an ejective.
_APOSTROPHE = re.compile(rf"(?:^|(?<=[{re.escape(BOUNDARIES)}aeiouyæøœɐɑɒɔəɛɜɨɪɯʉʊʌʏː:]))['’]")
_AFTER = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dffʰʱʲʷˠˤˀʼⁿˡᶣ˞ːˑ:]"
_TIES = f"[{TIE}\N{COMBINING DOUBLE BREVE BELOW}]"
_SYMBOL = re.compile(
    rf"(?:t[ʃɕʂ]|d[ʒʑʐ]|ʈʂ|ɖʐ|[ⁿᵐᵑ](?=\w).|.)(?:{_TIES}.|(?!ⁿ[dtzs]){_AFTER})*", re.DOTALL
)


def typed(word: str) -> str:
    """A word decomposed, without the brackets around it, and with ' for stress made ˈ."""
    word = word.strip()
    if len(word) > 1 and word[0] + word[-1] in ("[]", "//"):
        word = word[1:-1]
    return _APOSTROPHE.sub("ˈ", unicodedata.normalize("NFD", word))


@lru_cache(maxsize=1 << 14)
def standard(symbol: str) -> str:
    """The one spelling that stands for all the ways to type a symbol."""
    return _UNTIED.sub(TIE, unicodedata.normalize("NFD", symbol).translate(_SAME))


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

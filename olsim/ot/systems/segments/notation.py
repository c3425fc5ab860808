"""Marks whose meaning or place depends on the writer: apostrophes, tones, and the user's own."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from olsim.ot.errors import OlsimError
from olsim.ot.systems.segments.symbols import DIACRITIC, STRESS_MARKS, TIE, TONES, decomposed, typed

_VOWEL = "[aeiouyæøœɶɐɑɒɔəǝɘɵɛɜɞɚɝɤɨɪıɯʉʊʌʏ]"
_OBSTRUENT = "[ptʈckqbdɖɟgɡɢfθsʃʂɕxχɬʧʦʨ]"
# After an obstruent, an apostrophe may as well mark an ejective.
_APOSTROPHE_OF_STRESS = re.compile(f"(?<!{_OBSTRUENT})'")
_BEFORE_A_CONSONANT = re.compile(rf"'(?!{_VOWEL})\w")
_IN_HIATUS = re.compile(f"{_VOWEL}{DIACRITIC}*'{_VOWEL}")
_NUCLEUS = f"{_VOWEL}(?:{TIE}{_VOWEL}|{DIACRITIC})*+"
_TONE_AFTER_CODA = re.compile(f"({_NUCLEUS})((?:(?!{_VOWEL})[^{TONES}])+)([{TONES}]+)")
_MARK = re.compile(f"[{STRESS_MARKS}]|{DIACRITIC}+")


class Notation(NamedTuple):
    """What the symbols that a user has defined imply for the reading of a word."""

    marks: Mapping[str, str]
    """The user's spellings of stress marks and diacritics."""
    apostrophe_is_stress: bool
    tones_are_on_vowels: bool

    @classmethod
    def of(cls, symbols: Iterable[str], definitions: Mapping[str, str]) -> Self:
        known = [decomposed(symbol) for symbol in (*symbols, *definitions)]
        return cls(
            {decomposed(symbol): text for symbol, text in definitions.items() if is_mark(text)},
            apostrophe_is_stress=not any("'" in symbol for symbol in known),
            tones_are_on_vowels=not any(symbol.startswith(tuple(TONES)) for symbol in known),
        )

    def plain(self, word: str) -> str:
        """Decomposed, with IPA's own marks, and with a syllable's tone on its vowel."""
        text = typed(word)
        for spelling, mark in self.marks.items():
            text = text.replace(spelling, mark)
        if self.apostrophe_is_stress:
            text = _APOSTROPHE_OF_STRESS.sub("ˈ", text)
        if self.tones_are_on_vowels and any(tone in text for tone in TONES):
            text = _TONE_AFTER_CODA.sub(r"\1\3\2", text)
        return text

    def check_apostrophes(self, words: Iterable[str]) -> None:
        """Refuse to take for stress what may be a glottal stop, as in Samoan ma'a."""
        marked = [text for text in map(typed, words) if "'" in text]
        if not self.apostrophe_is_stress or not marked:
            return
        doubtful = [text for text in marked if text.count("'") > 1 and " " not in text]
        if not any(map(_BEFORE_A_CONSONANT.search, marked)):
            doubtful += filter(_IN_HIATUS.search, marked)
        doubtful += [text for text in marked if "'" in self.plain(text) or text.endswith("'")]
        if doubtful:
            raise OlsimError(
                f"the apostrophe in {doubtful[0]} could mean several things; say which under "
                """system.symbols: "'" = "ʔ" for a glottal stop, "ʼ" for ejectives, """
                '"ˈ" for stress, or "ʲ" for palatals'
            )


def is_mark(definition: str) -> bool:
    """Whether a symbol is defined as a stress mark or as diacritics, and so is no segment."""
    return bool(_MARK.fullmatch(definition))

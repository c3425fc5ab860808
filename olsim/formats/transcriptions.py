"""A word as people type it in a cell: in brackets, with hyphens, with its gloss beside it.

A cell that cannot be read raises ValueError with the cause. The caller knows the place.
"""

import re
from typing import NamedTuple
from unicodedata import normalize

from olsim.formats.cells import unguard
from olsim.ot.paradigm_table import BOUNDARY, uncut

MAX_WORD_LENGTH = 200

BOUNDARIES = re.compile(r"\s*[-+=‐‑–]\s*")
GLOSS_HEADING = re.compile(
    r"(?i)gloss(es)?|meanings?|translations?|english|notes?|remarks?|comments?|source"
    r"|spelling|orthography"
)

_GAP = re.compile(r"[-–—_?*.…\s]*|NA|[Nn]/[Aa]|#N/A")
_QUOTED = r"""[‘'`“"(](?P<gloss>.+)[’'”")]"""
_GLOSS = re.compile(_QUOTED)
_GLOSSED = re.compile(rf"(?P<word>.*?\S)\s+{_QUOTED}")
_BRACKETED = re.compile(r"\[(.*)\]|/(.*)/")
_ALTERNATIVES = re.compile(r"\s~|~\s|[,;/\n]|\]\s*\[")
_NULL_MORPHS = {"∅", "Ø", "0"}


class Transcription(NamedTuple):
    word: str
    """Empty for a gap. Its morpheme boundaries are hyphens."""
    gloss: str


def transcription(cell: str) -> Transcription:
    text = normalize("NFC", unguard(cell))
    if len(text) > MAX_WORD_LENGTH:
        raise ValueError(f"a word of {len(text):,} characters; the limit is {MAX_WORD_LENGTH}")
    gloss = ""
    if glossed := _GLOSSED.fullmatch(text):
        text = glossed["word"]
        gloss = glossed["gloss"]
    if bracketed := _BRACKETED.fullmatch(text):
        text = (bracketed[1] or bracketed[2] or "").strip()
    if _GAP.fullmatch(text):
        return Transcription("", gloss)
    if _ALTERNATIVES.search(text):
        raise ValueError(f"'{cell}' looks like several words; give one")
    word = BOUNDARY.join("" if part in _NULL_MORPHS else part for part in BOUNDARIES.split(text))
    return Transcription(word if uncut(word) else "", gloss)


def is_gloss(cell: str) -> bool:
    """Whether the whole cell is in quotes, as in ‘dog’."""
    return bool(_GLOSS.fullmatch(cell))


def unquoted(cell: str) -> str:
    quoted = _GLOSS.fullmatch(cell)
    return quoted["gloss"] if quoted else unguard(cell)

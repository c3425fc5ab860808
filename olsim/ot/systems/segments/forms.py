"""Inputs, and the edits that Gen makes a candidate of."""

from collections.abc import Iterator
from enum import IntFlag
from typing import NamedTuple

from olsim.ot.systems.segments.inventory import Segments

ROOT = "root"
AFFIX = "affix"
PREFIX = "prefix"
SUFFIX = "suffix"


class Morph(NamedTuple):
    """A morpheme's underlying form. An affix is a prefix or a suffix by its side of the root."""

    category: str
    segments: Segments


Input = tuple[Morph, ...]


class Source(NamedTuple):
    """A segment of an input, with all that a constraint can ask about its place."""

    segment: int
    category: str
    starts_morpheme: bool
    ends_morpheme: bool
    starts_word: bool
    ends_word: bool


class SyllablePlace(IntFlag):
    """A place in the syllable. These tell where syllables begin, so no boundary is needed."""

    FIRST_ONSET = 1
    LATER_ONSET = 2
    NUCLEUS_AFTER_ONSET = 4
    BARE_NUCLEUS = 8
    FIRST_CODA = 16
    LATER_CODA = 32
    UNSYLLABIFIED = 64


ONSET = SyllablePlace.FIRST_ONSET | SyllablePlace.LATER_ONSET
NUCLEUS = SyllablePlace.NUCLEUS_AFTER_ONSET | SyllablePlace.BARE_NUCLEUS
CODA = SyllablePlace.FIRST_CODA | SyllablePlace.LATER_CODA
SYLLABLE_START = SyllablePlace.FIRST_ONSET | SyllablePlace.BARE_NUCLEUS
ANYWHERE = ONSET | NUCLEUS | CODA | SyllablePlace.UNSYLLABIFIED


class Edit(NamedTuple):
    """One step of a candidate. An insertion has no source, and a deletion no output."""

    source: Source | None
    output: int | None
    slot: SyllablePlace = SyllablePlace.UNSYLLABIFIED


def joined(input: Input) -> Segments:
    return tuple([segment for morph in input for segment in morph.segments])


def sided(input: Input) -> Input:
    """With each affix called a prefix or a suffix."""
    morphs = []
    side = PREFIX
    for morph in input:
        if morph.category == ROOT:
            side = SUFFIX
        morphs.append(Morph(side, morph.segments) if morph.category == AFFIX else morph)
    return tuple(morphs)


def sources(input: Input) -> Iterator[Source]:
    last = sum(len(morph.segments) for morph in input) - 1
    position = 0
    for category, segments in input:
        for i, segment in enumerate(segments):
            yield Source(
                segment,
                category,
                i == 0,
                i == len(segments) - 1,
                position == 0,
                position == last,
            )
            position += 1

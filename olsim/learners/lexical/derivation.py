"""What a learned lexicon says: its underlying forms, and the input of any word, heard or not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from olsim.learners.lexicon import Lexicon
from olsim.ot.data import Morpheme, Word
from olsim.ot.readings import Mapping
from olsim.ot.tableau import Tableau
from olsim.ot.universe import Universe

if TYPE_CHECKING:
    from olsim.learners.lexical.spaces import Parts, Space


def underlying(universe: Universe, lexicon: Lexicon) -> dict[str, str]:
    """Each morpheme's form, with the defaults for any features that are unset."""
    if not lexicon.entries:
        return {}
    space = _space(universe)
    return {
        name: space.spell_form(space.form(name, lexicon.entries[name]))
        for name in sorted(lexicon.entries)
    }


def tableau_of(universe: Universe, lexicon: Lexicon, morphemes: Sequence[str]) -> Tableau | None:
    """The tableau of a word. None if a morpheme is unknown, or Gen has no candidate for it."""
    parts = _input(universe, lexicon, morphemes)
    return None if parts is None else _space(universe).tableau(parts)


def readings_of(universe: Universe, lexicon: Lexicon, word: Word) -> tuple[Mapping, ...]:
    """The candidates of a word's tableau that sound like it."""
    parts = _input(universe, lexicon, word.names)
    if parts is None:
        return ()
    return tuple(d.mapping for d in _space(universe).derivations(parts, word.output))


def pronounced(
    universe: Universe, lexicon: Lexicon, morphemes: Sequence[str], candidate: int
) -> Word:
    """What is heard when a word is said as this candidate of its tableau."""
    space = _space(universe)
    parts = _input(universe, lexicon, morphemes)
    tableau = parts and space.tableau(parts)
    assert parts, "the lexicon has the word's morphemes"
    assert tableau, "the word has candidates"
    allomorphs = space.allomorphs(parts, candidate)
    heard = tuple(
        Morpheme(name, category, len(allomorph))
        for name, (category, _), allomorph in zip(morphemes, parts, allomorphs, strict=True)
    )
    output = tuple(unit for allomorph in allomorphs for unit in allomorph)
    return Word.of(heard, output, space.spell_output(parts, tableau, candidate))


def _input(universe: Universe, lexicon: Lexicon, morphemes: Sequence[str]) -> Parts | None:
    if not all(name in lexicon.entries for name in morphemes):
        return None
    space = _space(universe)
    entries = lexicon.entries
    return tuple([(entries[name].category, space.form(name, entries[name])) for name in morphemes])


def _space(universe: Universe) -> Space:
    """Every run is scored through this module, but few have a lexicon and need the rest."""
    from olsim.learners.lexical.spaces import space_of

    return space_of(universe)

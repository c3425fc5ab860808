"""The `paradigm` of a scenario: real words, each cut into its morphemes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from olsim.learners.lexical.spaces import space_of
from olsim.learners.lexicon import Lexicon
from olsim.ot.data import Datum, Morpheme, Word
from olsim.ot.errors import OlsimError
from olsim.ot.paradigm_table import Cell
from olsim.ot.systems.segments.forms import AFFIX, ROOT, Morph
from olsim.ot.systems.segments.inventory import Segments
from olsim.ot.systems.segments.system import SegmentSystem
from olsim.ot.universe import Universe

_WORDS_NAMED = 4


def words_of_cells(cells: Iterable[Cell], system: SegmentSystem) -> list[Word]:
    """A word for each cell that is not a gap."""
    words = []
    categories: dict[str, str] = {}
    for cell in cells:
        if cell.allomorphs is None:
            continue
        system.inventory.read(cell.word)  # so that an error names the whole word
        morphs = []
        for i, (name, allomorph) in enumerate(zip(cell.morphemes, cell.allomorphs, strict=True)):
            category = ROOT if i == cell.root else AFFIX
            if categories.setdefault(name, category) != category:
                raise OlsimError(f"'{name}' names both a stem and an affix; rename one")
            morphs.append(Morph(category, system.inventory.read(allomorph)))
        words.append(_word(cell.morphemes, morphs, system))
    return words


def hear(word: Word, system: SegmentSystem) -> Datum:
    readings = system.readings(_morphs(word), word.output)
    if not readings:
        raise OlsimError(f"{word.name}: {system.missing(_morphs(word), word.output)}")
    return Datum.of_word(word, readings[0])


def require_reachable(words: Iterable[Word], universe: Universe) -> None:
    """Refuse a morpheme whose allomorphs Gen cannot make from one entry, under any ranking."""
    space = space_of(universe)
    for name, entry in sorted(Lexicon.of(words, space.width).entries.items()):
        if space.skeleton(name, entry).reachable:
            continue
        examples = {w.allomorphs[w.names.index(name)]: w for w in sorted(entry.words)}
        named = [word.spelled for word in examples.values()][:_WORDS_NAMED]
        lacking = space.lacking(entry) or "that needs gen.delete = true"
        raise OlsimError(f"no one entry for {name} reaches {' and '.join(named)}: {lacking}")


def slips_of(word: Word, system: SegmentSystem) -> Iterator[Datum]:
    """What a noisy speaker may say instead: the word with one segment changed or deleted."""
    morphs = _morphs(word)
    for i, morph in enumerate(morphs):
        for segments in _one_edit_away(morph.segments, system):
            slipped = [*morphs[:i], morph._replace(segments=segments), *morphs[i + 1 :]]
            with suppress(OlsimError):  # it need not meet Gen's conditions
                yield hear(_word(word.names, slipped, system), system)


def _one_edit_away(segments: Segments, system: SegmentSystem) -> list[Segments]:
    found = []
    for i, segment in enumerate(segments):
        found += [(*segments[:i], v, *segments[i + 1 :]) for v in system.variants(segment)[1:]]
        if system.operations.delete:
            found.append(segments[:i] + segments[i + 1 :])
    return list(dict.fromkeys(found))


def _word(names: Iterable[str], morphs: list[Morph], system: SegmentSystem) -> Word:
    morphemes = tuple(
        Morpheme(name, morph.category, len(morph.segments))
        for name, morph in zip(names, morphs, strict=True)
    )
    output = tuple(segment for morph in morphs for segment in morph.segments)
    return Word.of(morphemes, output, system.inventory.spell(output))


def _morphs(word: Word) -> tuple[Morph, ...]:
    categories = [morpheme.category for morpheme in word.morphemes]
    return tuple(map(Morph, categories, word.allomorphs))

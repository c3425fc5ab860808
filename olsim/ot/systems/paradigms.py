"""The words of a language of a feature system, with one morpheme for each distinct behaviour."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from olsim.ot.data import Morpheme
from olsim.ot.systems.features import Input, Units
from olsim.ot.systems.segments.forms import Morph
from olsim.ot.systems.spelling import Spelling


def distinct_words(
    outputs: Mapping[Input, Units], spelling: Spelling
) -> Iterator[tuple[tuple[Morpheme, ...], Units, str]]:
    """Each word's morphemes, its output, and how that is spelled."""
    morphemes = _distinct_morphemes(outputs, spelling)
    for input, output in outputs.items():
        parts = input.morphemes()
        if all(part in morphemes for part in parts):
            spelled = spelling.word(input.shape, output, input.units)
            yield tuple(morphemes[part] for part in parts), output, spelled


def _distinct_morphemes(
    outputs: Mapping[Input, Units], spelling: Spelling
) -> dict[Morph, Morpheme]:
    behaviours: dict[Morph, list[Units]] = defaultdict(list)
    for input, output in outputs.items():
        for morph in input.morphemes():
            behaviours[morph].append(output)
    first_to_behave_so: dict[object, Morph] = {}
    for morph, behaviour in behaviours.items():
        first_to_behave_so.setdefault((morph.category, *behaviour), morph)
    names = {morph: spelling.morpheme(*morph) for morph in first_to_behave_so.values()}
    uses = Counter(names.values())
    return {
        morph: Morpheme(
            name if uses[name] == 1 else f"{name}({morph.category})",
            morph.category,
            len(morph.segments),
        )
        for morph, name in names.items()
    }

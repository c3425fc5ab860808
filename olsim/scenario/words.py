"""A user's table of words: each word's morphemes, and its output."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, product

from olsim.ot.data import Morpheme, Word
from olsim.ot.errors import OlsimError
from olsim.ot.systems.features import Units
from olsim.ot.systems.system import System, word
from olsim.ot.systems.templates import Shape

_MORPHEME_BOUNDARY = re.compile(r"[-+](?![^\[]*\])")


def read_words(rows: Iterable[tuple[str, str]], system: System) -> list[Word]:
    """A morpheme's class and length are not given, but follow from the words that it is in."""
    outputs: dict[str, str] = {}
    analyses: dict[str, list[Word]] = {}
    for name, output in rows:
        name = "-".join(part.strip() for part in re.split(r"[-+]", name))
        try:
            found = _analyses(name.split("-"), output.strip(), system)
        except OlsimError as error:
            raise OlsimError(f"word '{name}': {error}") from None
        if [w.output for w in analyses.setdefault(name, found)] != [w.output for w in found]:
            raise OlsimError(f"word '{name}' has two outputs, {outputs[name]} and {output}")
        outputs[name] = output
    _narrow(analyses)
    for name, found in analyses.items():
        if len(found) > 1:
            raise OlsimError(
                f"word '{name}': {outputs[name]} can be read in {len(found)} ways; put a hyphen "
                "between its morphemes, or add a word that tells their classes"
            )
    return [found[0] for found in analyses.values()]


def _analyses(names: list[str], output: str, system: System) -> list[Word]:
    shapes = [shape for shape in system.shapes if len(shape) == len(names)]
    if not shapes or not all(names):
        raise OlsimError(f"no word of the system has {len(names)} morphemes; join them with '-'")
    readings = [(shape, units) for shape in shapes for units in _read(shape, output, system)]
    if not readings:
        lengths = sorted({sum(length for _, length in shape) for shape in shapes})
        symbols = " ".join(system.spelling.symbols.values()) or "values such as [+-]"
        raise OlsimError(
            f"cannot read {output} as {' or '.join(map(str, lengths))} units ({symbols}); "
            "every allomorph must have the length of its morpheme"
        )
    if not (readings := [(s, units) for s, units in readings if system.mapping(s, units, units)]):
        raise OlsimError(f"{output} does not meet Gen's conditions")
    return [
        word(tuple(Morpheme(n, *slot) for n, slot in zip(names, shape, strict=True)), units, output)
        for shape, units in readings
    ]


@lru_cache(maxsize=4096)  # many words share an output
def _read(shape: Shape, output: str, system: System) -> list[Units]:
    pieces = _MORPHEME_BOUNDARY.split(output)
    if len(pieces) != len(shape):
        return system.spelling.read(shape, output)
    parts = map(system.spelling.read, [(slot,) for slot in shape], pieces)
    return [tuple(chain(*units)) for units in product(*parts)]


def _narrow(analyses: dict[str, list[Word]]) -> None:
    """Drop each analysis that gives a morpheme a class or length that another word rules out."""
    possible: dict[str, tuple[set[Morpheme], str]] = {}
    settled = False
    while not settled:
        settled = True
        for name, found in analyses.items():
            for i, part in enumerate(name.split("-")):
                here = {analysis.morphemes[i] for analysis in found}
                known, witness = possible.setdefault(part, (here, name))
                if not here & known:
                    mine, theirs = min(here), min(known)
                    raise OlsimError(
                        f"word '{name}': {part} is a {mine.category} of length {mine.length} here, "
                        f"but a {theirs.category} of length {theirs.length} in '{witness}'"
                    )
                if here != known:
                    possible[part] = here & known, witness if known <= here else name
                    found[:] = [analysis for analysis in found if analysis.morphemes[i] in known]
                    settled = False

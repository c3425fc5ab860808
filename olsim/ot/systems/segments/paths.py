"""The optima of one ranking as their edits, for whoever needs more than their strings."""

from collections.abc import Sequence

from olsim.ot.systems.segments.costs import Costs
from olsim.ot.systems.segments.forms import Edit, Input, sided, sources
from olsim.ot.systems.segments.machine import Alphabet, Machine
from olsim.ot.systems.segments.search import MAX_TIED, Search
from olsim.ot.systems.segments.system import SegmentSystem

Path = tuple[Edit, ...]
"""A candidate with its correspondence. Its places in syllables are not kept."""

_DELETION = "\0"


def output_of(path: Path) -> tuple[int, ...]:
    return tuple([edit.output for edit in path if edit.output is not None])


class _Tracer(Machine):
    """Spells each edit as one character, from which the edit can be read back."""

    def piece(self, edit: Edit) -> str:
        if edit.output is None:
            return _DELETION
        return chr(1 + 2 * edit.output + (edit.source is None))


class BestPaths:
    def __init__(self, system: SegmentSystem, ranking: Sequence[int]) -> None:
        """The ranking is total: the constraints' numbers from the top."""
        alphabet = Alphabet(system.inventory.pieces, system.variants)
        machine = _Tracer(alphabet, system.operations, system.constraints)
        self._search = Search(machine, Costs(len(system.constraints)).best_under(ranking), MAX_TIED)

    def of(self, input: Input) -> list[Path]:
        """One path, or several that tie."""
        found = self._search.candidates(sources(sided(input)))
        return [_path(input, text) for texts in found.values() for text in sorted(texts)]

    def beating(self, input: Input, heard: tuple[int, ...]) -> list[Path]:
        """The optima that are not the heard output, so none if the ranking gives just that."""
        return [path for path in self.of(input) if output_of(path) != heard]


def _path(input: Input, text: str) -> Path:
    waiting = iter(sources(sided(input)))
    edits = []
    for character in text:
        output, inserted = divmod(ord(character) - 1, 2)
        if character == _DELETION:
            edits.append(Edit(next(waiting), None))
        else:
            edits.append(Edit(None if inserted else next(waiting), output))
    return tuple(edits)

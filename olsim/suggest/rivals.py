"""The Gen that some derivations need, and the nearest rivals that it gives each of them."""

from collections.abc import Iterable, Iterator

from olsim.ot.systems.segments.forms import Edit
from olsim.ot.systems.segments.inventory import Inventory
from olsim.ot.systems.segments.operations import Operations
from olsim.ot.systems.segments.paths import Path
from olsim.suggest.pool import is_unfaithful

_EACH_FEATURE = 1
_DELETION = 2
_EACH_INSERTED = 3


class Processes:
    """The unfaithful edits of some paths, each taken as something that might happen anywhere."""

    def __init__(self, paths: Iterable[Path], inventory: Inventory) -> None:
        self._inventory = inventory
        edits = {edit for path in paths for edit in path if is_unfaithful(edit)}
        self._changes = {
            inventory.differences(source.segment, output)
            for source, output, _ in edits
            if source is not None and output is not None
        }
        self.gen = Operations(
            tuple(f for f in inventory.features if any(f in change for change in self._changes)),
            any(edit.output is None for edit in edits),
            tuple(
                sorted({output for source, output, _ in edits if not source and output is not None})
            ),
        )
        self._targets: dict[int, list[int | None]] = {}

    @property
    def needs(self) -> dict[str | int | None, int]:
        """What Gen must have, each with its complexity: features, segments to insert, deletion."""
        needs: dict[str | int | None, int] = dict.fromkeys(self.gen.change, _EACH_FEATURE)
        needs.update(dict.fromkeys(self.gen.insert, _EACH_INSERTED))
        if self.gen.delete:
            needs[None] = _DELETION
        return needs

    @property
    def complexity(self) -> int:
        return sum(self.needs.values())

    def allow(self, path: Path) -> bool:
        return all(map(self._allows, filter(is_unfaithful, path)))

    def underapplied(self, path: Path) -> Iterator[Path]:
        """With each disparity undone or put right another way, and with all of them undone."""
        points = [i for i, edit in enumerate(path) if is_unfaithful(edit)]
        for i in points:
            undone = (*path[:i], *_undone(path[i : i + 1]), *path[i + 1 :])
            yield undone
            if path[i].source is None or path[i].output is None:
                yield from self.overapplied(undone, range(i - 1, i + 2))
        if len(points) > 1:
            yield _undone(path)

    def overapplied(self, path: Path, points: range | None = None) -> Iterator[Path]:
        """With one process applied at one more place."""
        for i in range(len(path) + 1):
            if points is not None and i not in points:
                continue
            yield from ((*path[:i], Edit(None, new), *path[i:]) for new in self.gen.insert)
            if i < len(path) and (source := path[i].source):
                others = [new for new in self._targets_of(source.segment) if new != path[i].output]
                yield from ((*path[:i], Edit(source, new), *path[i + 1 :]) for new in others)

    def _allows(self, edit: Edit) -> bool:
        if edit.source is None:
            return edit.output in self.gen.insert
        if edit.output is None:
            return self.gen.delete
        differences = self._inventory.differences(edit.source.segment, edit.output)
        return set(differences) <= set(self.gen.change)

    def _targets_of(self, segment: int) -> list[int | None]:
        if segment not in self._targets:
            others = self._inventory.variants(segment, self.gen.change)
            targets: list[int | None] = [
                other
                for other in others
                if self._inventory.differences(segment, other) in self._changes
            ]
            self._targets[segment] = [*targets, None] if self.gen.delete else targets
        return self._targets[segment]


def _undone(path: Path) -> Path:
    return tuple([Edit(edit.source, edit.source.segment) for edit in path if edit.source])

"""The events of keeping several stores of ERCs side by side."""

from typing import NamedTuple

from msgspec.structs import replace

from olsim.learners.events.base import Event
from olsim.learners.state import State
from olsim.ot.con import Con
from olsim.ot.erc import Erc


class Branch(NamedTuple):
    """A hypothesis, counted from 0, extended by the ERCs that one parse needs."""

    parent: int
    parse: str
    ercs: tuple[Erc, ...]


class Branched(Event, frozen=True):
    """The hypotheses that erred gave way to their branches, which go after the others."""

    erred: tuple[int, ...]
    branches: tuple[Branch, ...]
    inconsistent: int
    hypotheses: int
    """How many there are now."""

    def apply(self, state: State) -> State:
        old = state.store.hypotheses or (frozenset(),)
        erred = set(self.erred)
        kept = [store for i, store in enumerate(old) if i not in erred]
        new = (*kept, *(old[branch.parent].union(branch.ercs) for branch in self.branches))
        return replace(state, store=state.store._replace(ercs=new[0], hypotheses=new))

    def describe(self, con: Con) -> str:
        return (
            f"keeps {len(self.branches)} of {len(self.branches) + self.inconsistent} branches, "
            f"and has {self.hypotheses} {'hypothesis' if self.hypotheses == 1 else 'hypotheses'}"
        )

"""What a learner knows. One type serves all learners, so that replay needs none of them."""

from typing import Literal, NamedTuple

from msgspec import Struct

from olsim.learners.lexicon import Lexicon
from olsim.ot.erc import Erc
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.strata import Stratified
from olsim.ot.hierarchy import Hierarchy


class Store(NamedTuple):
    """The evidence that a learner keeps."""

    ercs: frozenset[Erc] = frozenset()
    guesses: frozenset[Erc] = frozenset()
    """Those of `ercs` that rest on a reading that the learner chose, and so may be wrong."""
    hypotheses: tuple[frozenset[Erc], ...] = ()
    """Rival sets of ERCs, one for each viable combination of parses."""


class State(Struct, frozen=True, gc=False, cache_hash=True):
    """A grammar and a lexicon, which give outputs, and what the learner keeps to revise them."""

    grammar: Grammar = Stratified()
    store: Store = Store()
    lexicon: Lexicon = Lexicon()
    memory: frozenset[tuple[str, float]] = frozenset()
    halted: Literal["inconsistent", "failed"] | None = None

    @property
    def hierarchy(self) -> Hierarchy:
        return self.grammar.hierarchy

    @property
    def values(self) -> tuple[float, ...]:
        return self.grammar.values

    @property
    def ercs(self) -> frozenset[Erc]:
        return self.store.ercs

    def recall(self, name: str) -> float:
        """The number last `Remembered` under a name, or else 0."""
        return dict(self.memory).get(name, 0)

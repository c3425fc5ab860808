"""What a learner knows. One type serves all learners, so that replay needs none of them."""

from typing import Literal

from msgspec import Struct

from olsim.learners.lexicon import Lexicon
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy


class State(Struct, frozen=True, gc=False, cache_hash=True):
    hierarchy: Hierarchy = ()
    ercs: frozenset[Erc] = frozenset()
    guesses: frozenset[Erc] = frozenset()
    """Those of `ercs` that rest on a reading that the learner chose, and so may be wrong."""
    lexicon: Lexicon = Lexicon()
    values: tuple[float, ...] = ()
    """Stochastic OT's ranking values."""
    hypotheses: tuple[frozenset[Erc], ...] = ()
    """Rival stores of ERCs, one for each viable combination of parses."""
    halted: Literal["inconsistent", "failed"] | None = None

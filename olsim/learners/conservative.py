from collections.abc import Iterator, Sequence

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven
from olsim.learners.state import State
from olsim.ot.bits import members
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, demote, enforce, stratify


class Conservative(ErrorDriven):
    """Ranking conservatism: the repair that loses the fewest dominance relations.

    From Itô & Mester (1999), as described by Prince & Tesar (1999, 4.4 and Appendix 1). They give
    a principle, not an algorithm. Here a repair lifts at most one W and lowers the offending Ls
    together; it loses the fewest dominance pairs, then adds the fewest; and a tie is drawn.
    """

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        before = state.hierarchy
        causes: dict[Hierarchy, str] = {}
        for error in errors:
            for repair in _repairs(before, error.erc):
                after = enforce(repair, self.con.fixed, apart=True)
                if error.erc.holds(after):
                    causes.setdefault(after, error.pair)
        if not causes:
            return
        old = _dominance(before, len(self.con))
        costs = {after: _cost(old, _dominance(after, len(self.con))) for after in causes}
        least = min(costs.values())
        cheapest = sorted(after for after, cost in costs.items() if cost == least)
        after = chance.pick("the cheapest repair", cheapest, self.con.show_hierarchy)
        yield from revision(before, after, causes[after])


def _repairs(hierarchy: Hierarchy, erc: Erc) -> Iterator[Hierarchy]:
    # Wherever the W goes, any place for the Ls but a new stratum just below it loses more.
    yield demote(hierarchy, erc, apart=True)
    top = next((i for i, stratum in enumerate(hierarchy) if stratum & erc.w), 0)
    for c in members(erc.w):
        rest = [stratum & ~(1 << c) for stratum in hierarchy]
        for i in range(top + 1):
            for lifted in ([1 << c, rest[i]], [1 << c | rest[i]]):
                yield demote(stratify([*rest[:i], *lifted, *rest[i + 1 :]]), erc, apart=True)


def _dominance(hierarchy: Hierarchy, width: int) -> int:
    """The set of pairs in which one constraint dominates another."""
    pairs = above = 0
    for stratum in hierarchy:
        for c in members(stratum):
            pairs |= above << c * width
        above |= stratum
    return pairs


def _cost(old: int, new: int) -> tuple[int, int]:
    return (old & ~new).bit_count(), (new & ~old).bit_count()

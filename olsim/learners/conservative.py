from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven
from olsim.learners.state import State
from olsim.ot.bits import members
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, enforce, stratify
from olsim.ot.ranking.nearness import Distance, Nearness


class Conservative(ErrorDriven):
    """Ranking conservatism: the repair that leaves the hierarchy nearest to what it was.

    From Itô & Mester (1999), as described by Prince & Tesar (1999, 4.4 and Appendix 1). They give
    a principle, not an algorithm. Here a repair lifts at most one W and lowers the offending Ls
    together; `nearness` says which repair is nearest; and a tie is drawn.
    """

    class Options(ErrorDriven.Options):
        nearness: Nearness = "lost"

    options: Options

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        ignored = super().ignored(data)
        if self.options.nearness == "markedness" and not self.con.faithfulness:
            ignored["nearness"] = "'markedness' is 'lost' when no constraint is faithfulness"
        return ignored

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        repairs = _Repairs(self, state.hierarchy)
        for error in errors:
            repairs.consider(error)
        if repairs.causes:
            cheapest = sorted(repairs.causes)
            after = chance.pick("the cheapest repair", cheapest, self.con.show_hierarchy)
            yield from revision(state.hierarchy, after, repairs.causes[after])


class _Place(NamedTuple):
    """The stratum that a lifted W joins or, if `apart`, goes just above."""

    least_cost: int
    level: int
    apart: bool

    def repair(self, hierarchy: Hierarchy, erc: Erc, w: int, source: int) -> Hierarchy:
        """Lift `w` from its source level, and give the Ls left above it a stratum just below it.

        Any other place for them is further away.
        """
        strata = list(hierarchy)
        strata[source] ^= w
        if self.apart:
            strata.insert(self.level, w)
        else:
            strata[self.level] |= w
        upper = strata[: self.level + 1]
        kept = [stratum & ~erc.l for stratum in upper]
        return stratify([*kept, sum(upper) & erc.l, *strata[self.level + 1 :]])


class _Repairs:
    """The cheapest repairs of a hierarchy so far, each with the error that first called for it."""

    def __init__(self, learner: Conservative, before: Hierarchy) -> None:
        self.causes: dict[Hierarchy, str] = {}
        self._before = before
        self._above = list(accumulate(map(int.bit_count, before), initial=0))
        self._fixed = learner.con.fixed
        self._distance = Distance(before, learner.con, learner.options.nearness)
        self._cost = float("inf")

    def consider(self, error: Error) -> None:
        for repaired in self._promising(error.erc):
            after = enforce(repaired, self._fixed, apart=True)
            if after in self.causes or not error.erc.holds(after):
                continue
            cost = self._distance.to(after)
            if cost < self._cost:
                self._cost = cost
                self.causes.clear()
            if cost == self._cost:
                self.causes[after] = error.pair

    def _promising(self, erc: Erc) -> Iterator[Hierarchy]:
        """The repairs, but for those that are sure to cost too much."""
        before = self._before
        levels = [level for level, stratum in enumerate(before) if stratum & erc.w]
        for level in levels:
            if (self._above[level] - self._above[levels[0]]) * self._distance.price > self._cost:
                return
            places = self._places(erc, level, levels[0])
            for w in members(before[level] & erc.w):
                for place in places:
                    if place.least_cost <= self._cost:
                        yield place.repair(before, erc, 1 << w, level)

    def _places(self, erc: Erc, level: int, lowest: int) -> list[_Place]:
        """Where a W can go from its level: anywhere down to the `lowest` level."""
        above = self._above
        price = self._distance.price
        places = []
        sinking = 0  # the Ls above the place, which will go below the W
        sunk = 0  # what they cost by passing the others above the place
        for target, stratum in enumerate(self._before[: lowest + 1]):
            passed = (above[level] - above[target]) * price
            meeting = sinking * (price + 1)  # each L loses the W, and the W gains it
            gained = above[level + 1] - above[target] - 1
            apart = passed + sunk + meeting + gained
            size = stratum.bit_count()
            own = (stratum & erc.l).bit_count()
            sunk += sinking * size * price + (sinking + own) * (size - own)
            sinking += own
            joined = passed + sunk
            if target < level:
                joined += meeting + own + gained - size
            if self._fixed:  # restoring a fixed ranking may give back some of those pairs
                apart = joined = passed
            places += [_Place(joined, target, apart=False), _Place(apart, target, apart=True)]
        return places[::-1] if self._fixed else sorted(places)

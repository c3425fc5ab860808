from operator import add

from olsim.learners.base import Events, Learner, Options, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, interpret
from olsim.learners.events.ranking import Parsed, Started
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.state import State
from olsim.ot.bits import lowest, members
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, by_value, enforce, levels
from olsim.ot.universe import Universe

_TOP, _GAP = 100.0, 10.0
"""The first value of the highest stratum, and the drop from each stratum to the next."""


class Gla(Learner):
    """The Gradual Learning Algorithm, with the symmetric rule: every W goes up, every L down.

    From Boersma (1997) and Boersma & Hayes (2001), as Praat's "symmetric all" has it, in
    Stochastic OT with Robust Interpretive Parsing. Plasticity has no noise of its own. Equal
    disharmonies are pooled, and a tie with a rival is an error. Fixed rankings hold among the
    values, and in every noisy evaluation too.
    """

    gradual = True

    def __init__(self, universe: Universe, options: Options) -> None:
        super().__init__(universe, options)
        self._bits = [1 << c for c in range(len(self.con))]

    def shifts(self, erc: Erc, ranking: Hierarchy) -> tuple[float, int]:
        """How far each W goes up, in plasticities, and the Ls that go down by one."""
        return 1.0, erc.l

    def start(self, chance: Chance) -> Events:
        level = levels(enforce(self.options.initial or (self.con.all,), self.con.fixed))
        values = self.options.values or [_TOP - _GAP * level[c] for c in sorted(level)]
        first = self._respecting_fixed(list(values), _GAP)
        yield Started(by_value(first))
        yield Adjusted(first)

    def step(self, state: State, datum: Datum, chance: Chance) -> Events:
        noise = chance.normals(len(self._bits), self.options.evaluation_noise)
        ranking = by_value(list(map(add, state.values, noise)))
        if self.con.fixed:
            ranking = enforce(ranking, self.con.fixed, apart=True)
        errors = []
        for mapping in (interpret(datum, ranking),) if datum.hidden else datum.readings:
            tableau, winner = mapping
            if datum.hidden:
                yield Parsed(tableau.candidates[winner])
            rivals = tableau.most_harmonic(ranking, tableau.all) & ~datum.parses
            if not rivals or not (rivals := rivals & ~tableau.twins[winner]):
                return
            errors.append(Error.of(mapping, lowest(rivals)))
        yield errors[0].event()
        yield Adjusted(values := self._adjusted(state, errors[0].erc, ranking, chance.step))
        yield from revision(state.hierarchy, by_value(values), errors[0].pair)

    def _adjusted(self, state: State, erc: Erc, ranking: Hierarchy, step: int) -> tuple[float, ...]:
        stages, values = self.options.plasticity, list(state.values)
        plasticity = stages[max(step - 1, 0) * len(stages) // self.options.budget]
        promotion, demoted = self.shifts(erc, ranking)
        for c in members(erc.w):
            values[c] = _tidy(values[c] + plasticity * promotion)
        for c in members(demoted):
            values[c] = _tidy(values[c] - plasticity)
        return self._respecting_fixed(values, plasticity or _GAP)

    def _respecting_fixed(self, values: list[float], gap: float) -> tuple[float, ...]:
        settled = not self.con.fixed
        while not settled:
            settled = True
            for high, lows in self.con.fixed:
                for low in members(lows):
                    if values[low] >= values[lowest(high)]:
                        values[low], settled = values[lowest(high)] - gap, False
        return tuple(values)


def _tidy(value: float) -> float:
    """Without rounding, values that should tie would be ranked by their rounding errors."""
    return round(value * 1e9) / 1e9

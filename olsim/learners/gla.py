from operator import add

from olsim.learners.base import Events, Learner, Options, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error
from olsim.learners.events.ranking import Parsed, Started
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.state import State
from olsim.ot.bits import lowest, members
from olsim.ot.data import Datum, Mapping
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, by_value, enforce, levels
from olsim.ot.universe import Universe

_TOP, _GAP = 100.0, 10.0
"""The first value of the highest stratum, and the drop from each stratum to the next."""
_GRID = 1e9
"""Values are rounded to this, or those that should tie would be ranked by rounding errors."""


class Gla(Learner):
    """The Gradual Learning Algorithm, with the symmetric rule: every W goes up, every L down.

    From Boersma (1997), as Praat's "symmetric all" has it, in Stochastic OT with Robust
    Interpretive Parsing. Plasticity has no noise of its own. Without evaluation noise, equal
    values are pooled and a tie with a rival is an error. Fixed rankings hold among the values,
    and in every noisy evaluation too.
    """

    gradual = True

    def __init__(self, universe: Universe, options: Options) -> None:
        super().__init__(universe, options)
        self._constraints = list(range(len(self.con)))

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
        ranking = state.hierarchy
        if noise := chance.normals(len(state.values), self.options.evaluation_noise):
            disharmony = list(map(add, state.values, noise))
            order = sorted(self._constraints, key=disharmony.__getitem__, reverse=True)
            ranking = tuple([1 << c for c in order])
            if self.con.fixed:
                ranking = enforce(ranking, self.con.fixed, apart=True)
        errors = []
        for mapping in datum.readings[:1] if datum.hidden else datum.readings:
            tableau = mapping.tableau
            produced = tableau.most_harmonic(ranking, tableau.all)
            rivals = produced & ~datum.parses
            if datum.hidden:
                # Where the learner's own output fits, that is the best parse.
                parse = lowest(
                    produced & datum.parses or tableau.most_harmonic(ranking, datum.parses)
                )
                yield Parsed(tableau.candidates[parse])
            else:
                parse = mapping.winner
            if not rivals or not (rivals := rivals & ~tableau.twins[parse]):
                return
            errors.append(Error.of(Mapping(tableau, parse), lowest(rivals)))
        error = errors[0]
        yield error.event
        yield Adjusted(values := self._adjusted(state, error.erc, ranking, chance.step))
        yield from revision(state.hierarchy, by_value(values), error.pair)

    def _adjusted(self, state: State, erc: Erc, ranking: Hierarchy, step: int) -> tuple[float, ...]:
        stages, values = self.options.plasticity, list(state.values)
        plasticity = stages[max(step - 1, 0) * len(stages) // self.options.budget]
        promotion, demoted = self.shifts(erc, ranking)
        rise, fall = plasticity * promotion * _GRID, plasticity * _GRID
        for c in members(erc.w):
            values[c] = round(values[c] * _GRID + rise) / _GRID
        for c in members(demoted):
            values[c] = round(values[c] * _GRID - fall) / _GRID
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

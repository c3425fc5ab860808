from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven, interpret
from olsim.learners.events import Event
from olsim.learners.events.ranking import Parsed, Started
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.options import DEFAULT_BUDGET, TOP_VALUE, Amount
from olsim.learners.state import State
from olsim.ot.bits import lowest, members
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.grammars.stochastic import Stochastic
from olsim.ot.hierarchy import Hierarchy, by_value, enforce, levels

_GAP = 10.0
"""The drop in first values from each stratum to the next."""
_GRID = 1e9
"""Values are rounded to this, or those that should tie would be ranked by rounding errors."""


class Gla(ErrorDriven):
    """The Gradual Learning Algorithm, with the symmetric rule: every W goes up, every L down.

    From Boersma (1997), as Praat's "symmetric all" has it, in Stochastic OT with Robust
    Interpretive Parsing. Plasticity has no noise of its own. Without evaluation noise, equal
    values form a stratum under the scenario's tie policy. Fixed rankings hold among the values,
    and in every noisy evaluation too.
    """

    gradual = True

    class Options(ErrorDriven.Options):
        evaluation_noise: Amount = 2.0
        plasticity: Amount | Annotated[tuple[Amount, ...], Meta(min_length=1)] = 0.1
        """Or a stage for each value, which share the budget equally."""
        budget: int = DEFAULT_BUDGET

    options: Options

    def blank(self) -> State:
        pooled = self.options.ties == "pool"
        return State(Stochastic(noise=self.options.evaluation_noise, pooled=pooled))

    def shifts(self, erc: Erc, ranking: Hierarchy) -> tuple[float, int]:
        """How far each W goes up, in plasticities, and the Ls that go down by one."""
        return 1.0, erc.l

    def start(self, chance: Chance) -> Events:
        level = levels(self.initial)
        values = self.given_values() or [TOP_VALUE - _GAP * level[c] for c in sorted(level)]
        first = self._respecting_fixed(list(values), _GAP)
        yield Started(by_value(first))
        yield Adjusted(first)

    def step(self, state: State, datum: Datum, chance: Chance) -> Events:
        ranking = chance.ranking(state.values, self.options.evaluation_noise)
        if not ranking:
            return super().step(state, datum, chance)
        if self.con.fixed:
            ranking = enforce(tuple(ranking), self.con.fixed, apart=True)
        if not datum.mappings:
            if datum.holds(ranking):
                return iter(())
            error = Error.of(datum.readings[0], 0)
            return iter((error.event, *self._update(state, error, tuple(ranking), chance.step)))
        # A total ranking has no ties to settle, so the learner's own output is the only rival.
        mapping = datum.mappings[0]
        tableau = mapping.tableau
        produced = tableau.most_harmonic(ranking, tableau.contenders)
        events: list[Event] = []
        if fitting := produced & datum.parses:
            if datum.hidden:
                events.append(Parsed(tableau.candidates[lowest(fitting)]))
            return iter(events)
        if datum.hidden:
            mapping = interpret(datum, ranking)
            events.append(Parsed(tableau.candidates[mapping.winner]))
        error = Error.of(mapping, lowest(produced))
        events += (error.event, *self._update(state, error, tuple(ranking), chance.step))
        return iter(events)

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        return self._update(state, errors[0], state.hierarchy, chance.step)

    def _update(self, state: State, error: Error, ranking: Hierarchy, step: int) -> Events:
        given = self.options.plasticity
        stages = given if isinstance(given, tuple) else (given,)
        values = list(state.values)
        plasticity = stages[max(step - 1, 0) * len(stages) // self.options.budget]
        promotion, demoted = self.shifts(error.erc, ranking)
        rise, fall = plasticity * promotion * _GRID, plasticity * _GRID
        for c in members(error.erc.w):
            values[c] = round(values[c] * _GRID + rise) / _GRID
        for c in members(demoted):
            values[c] = round(values[c] * _GRID - fall) / _GRID
        yield Adjusted(adjusted := self._respecting_fixed(values, plasticity or _GAP))
        yield from revision(state.hierarchy, by_value(adjusted), error.pair)

    def _respecting_fixed(self, values: list[float], gap: float) -> tuple[float, ...]:
        settled = not self.con.fixed
        while not settled:
            settled = True
            for high, lows in self.con.fixed:
                for low in members(lows):
                    if values[low] >= values[lowest(high)]:
                        values[low], settled = values[lowest(high)] - gap, False
        return tuple(values)

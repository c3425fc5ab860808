"""What the gradual learners share: values, their noisy evaluation, and their options."""

from array import array
from collections.abc import Sequence
from functools import partial
from math import inf
from operator import add
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from msgspec import Meta

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error
from olsim.learners.events.ranking import Parsed, Started
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.loop.arrays import (
    NONE,
    PARSINGS,
    RIP,
    Forms,
    Settings,
    Work,
    error_of,
    margins_of,
)
from olsim.learners.loop.callback import Callback
from olsim.learners.loop.hearing import Rule
from olsim.learners.loop.learner import Loop, RuleDriven
from olsim.learners.loop.listening import listen_by_producing
from olsim.learners.loop.shifting import GAP, ask_and_shift, plasticity_at, respect_fixed
from olsim.learners.options import (
    DEFAULT_BUDGET,
    EVALUATION_NOISE,
    TOP_VALUE,
    Amount,
    OptionError,
    for_each_constraint,
)
from olsim.learners.state import State
from olsim.ot.bits import mask_of, members, unpack
from olsim.ot.compiled import interpreted
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.strategies import Strategy, with_values
from olsim.ot.grammars.weighted import EXPONENTIAL, FLOORS, MAXENT
from olsim.ot.hierarchy import Hierarchy, as_margins, as_values, by_value, levels
from olsim.ot.tableau import Tableau
from olsim.ot.universe import Universe

Plasticity = Amount | Annotated[tuple[Amount, ...], Meta(min_length=1)]
"""One number, or one for each of some stages that share the budget equally."""


class Gradual(RuleDriven):
    """A learner that nudges a value for each constraint. Its `rule` says which way, and how far."""

    continuous = True
    hears_whole_budget = True
    weighs_frequencies = True
    hooks = RuleDriven.hooks  # the loop does what this class makes of them

    strategies: ClassVar[tuple[Strategy, ...]]
    """Those that it obeys, its default first."""
    least_weight: ClassVar[float] = -inf
    """No update takes a weight below this."""

    class Options(RuleDriven.Options):
        parsing: Literal["rip", "rrip", "eip", "readings"] = "rip"  # type: ignore[assignment]
        strategy: Strategy | None = None
        evaluation_noise: Amount = EVALUATION_NOISE
        plasticity: Plasticity = 0.1
        plasticities: dict[str, Amount] | None = None
        """A factor for some constraints' updates. One with 0 stays where it is."""
        leak: Annotated[float, Meta(ge=0, le=1)] = 0.0
        fixed_rankings: Literal["values", "evaluations"] = "values"
        """Where they hold: among the values, as in Praat, or in each noisy evaluation too."""
        budget: int = DEFAULT_BUDGET

    options: Options

    def __init__(self, universe: Universe, options: Options | None = None) -> None:
        super().__init__(universe, options)
        self._forms: dict[Datum, tuple[Forms, Work]] = {}
        given = self.options.strategy
        self.strategy = given if given in self.strategies else self.strategies[0]
        self.settings = self._settings()
        varies = self.settings.noise or self.settings.maxent
        if self.options.parsing == "eip" and not varies:
            raise OptionError("parsing", "'eip' samples outputs, so it needs evaluation_noise")

    @classmethod
    def defaults_under_variation(cls) -> dict[str, Any]:
        """Errors then never cease, and values wander unless the last steps are small."""
        usual = cls.configure().plasticity
        if isinstance(usual, tuple):
            return {}
        return {"plasticity": (usual, usual, usual, usual / 10)}

    def first_values(self) -> Sequence[float]:
        """Those given, or else the initial strata, spaced out from the top."""
        level = levels(self.initial)
        return self.given_values() or [TOP_VALUE - GAP * level[c] for c in sorted(level)]

    def shifts(self, erc: Erc, ranking: Hierarchy) -> tuple[float, int]:
        """How far each W goes up, in plasticities, and the Ls that go down by one.

        A subclass may write this in place of `rule`. It is given the ranking that erred.
        """
        values = as_values(ranking)
        settings, work = self._scratch
        work = work._replace(margins=as_margins(erc, len(values)), disharmonies=values[:])
        self.rule(settings, work, values, 0.0)
        promotion = max((work.moves[c] for c in members(erc.w)), default=0.0)
        return promotion, mask_of(c for c in members(erc.l) if work.moves[c] < 0)

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        ignored = super().ignored(data)
        settings = self.settings
        if self.options.strategy not in (None, self.strategy):
            ignored["strategy"] = f"the strategy is one of {', '.join(self.strategies)}"
        if self.options.parsing == "readings" and not settings.strict:
            ignored["parsing"] = "a form is parsed by 'rip', 'rrip' or 'eip'"
        if self.options.parsing == "rrip" and not settings.noise:
            ignored["parsing"] = "'rrip' is 'rip' when there is no evaluation_noise"
        if settings.weighted:
            ignored["ties"] = "weights are summed, and a tie is drawn"
        if not self.con.fixed:
            ignored["fixed_rankings"] = "no ranking is fixed"
        elif settings.weighted:
            ignored["fixed_rankings"] = "fixed rankings hold among the weights alone"
        return ignored

    def blank(self) -> State:
        pooled = self.settings.pooled
        return State(with_values(self.strategy, (), self.settings.noise, pooled=pooled))

    def start(self, chance: Chance) -> Events:
        values = array("d", self.first_values())
        respect_fixed(self._scratch[0], values, GAP)
        yield Started(by_value(values))
        yield Adjusted(tuple(values))

    def step(self, state: State, datum: Datum, chance: Chance) -> Events:
        noise = chance.noise(len(self.con), self.settings.noise)
        if noise is None and not self.settings.weighted:
            yield from super().step(state, datum, chance)
            return
        settings, _ = self._scratch
        forms, work = self._laid_out(datum)
        values = array("d", state.values)
        work.disharmonies[:] = array("d", map(add, values, noise)) if noise else values
        work.stream[0] = chance.bits()
        work.stream[1] = 0

        listen = partial(listen_by_producing, self._chooser, forms, settings, work, values)
        parse, loser, parsed = listen(0)
        if datum.hidden and parsed:
            yield Parsed(datum.mappings[0].tableau.candidates[parse])
        for other in range(1, len(forms.hidden)):  # any one of several ERCs will do
            if listen(other)[1] == NONE:
                return
        if loser != NONE:
            error = error_of(datum.readings, parse, loser)
            yield error.event
            if parsed:
                error = error._replace(disharmonies=tuple(work.disharmonies))
                yield from self.revise(state, datum, [error], chance)

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        error = errors[0]
        settings, work = self._scratch
        values = array("d", state.values)
        work.margins[:] = margins_of(error)
        work.disharmonies[:] = array("d", error.disharmonies or values)
        work = work._replace(ask=partial(self._ask_for_shifts, work))
        self._rule(settings, work, values, plasticity_at(settings, chance.step))
        yield Adjusted(tuple(values))
        yield from revision(state.hierarchy, by_value(values), error.pair)

    def at_rest(self, state: State, datum: Datum) -> bool:
        """Whether the grammar is right on the datum once its noise is turned off."""
        if not self.settings.weighted:
            return super().at_rest(state, datum)
        if not datum.mappings:
            ercs = [reading.against(0) for reading in datum.readings]
            return any(_outweighs(state.grammar, erc) for erc in ercs)
        tableau = datum.mappings[0].tableau
        others = state.grammar.optima(tableau)
        for mapping in datum.mappings:
            others &= ~tableau.twins(mapping.winner)
        return not others

    def loop(self, data: Sequence[Datum]) -> Loop | None:
        loop = super().loop(data)
        if not (loop and self.overrides("shifts")):
            return loop
        callback = Callback(partial(self._ask_for_shifts, interpreted(loop.work)))
        return loop._replace(work=loop.work._replace(ask=callback.pointer), callback=callback)

    @property
    def _rule(self) -> Rule:
        return ask_and_shift if self.overrides("shifts") else self.rule

    def _ask_for_shifts(self, work: Work) -> None:
        ws = mask_of(c for c, margin in enumerate(work.margins) if margin > 0)
        ls = mask_of(c for c, margin in enumerate(work.margins) if margin < 0)
        promotion, demoted = self.shifts(Erc(ws, ls), by_value(work.disharmonies))
        for c in range(len(work.moves)):
            work.moves[c] = promotion * (ws >> c & 1) - (demoted >> c & 1)

    def _settings(self) -> Settings:
        options = self.options
        given = options.plasticities or {}
        weighted = self.strategy != "OptimalityTheory"
        exponential = self.strategy in EXPONENTIAL
        no_fresh_noise = options.parsing == "rrip" and not options.evaluation_noise
        same_as_rip = no_fresh_noise or options.parsing == "readings"
        return (
            super()
            ._settings()
            ._replace(
                plasticities=np.array(
                    for_each_constraint("plasticities", given, 1, self.con), float
                ),
                stages=np.array(options.plasticity, float, ndmin=1),
                budget=options.budget,
                noise=float(options.evaluation_noise),
                parsing=RIP if same_as_rip else PARSINGS[options.parsing],
                fixed_in_evaluations=options.fixed_rankings == "evaluations"
                and bool(self.con.fixed),
                weighted=weighted,
                exponential=exponential,
                maxent=self.strategy in MAXENT,
                least_weight=FLOORS.get(self.strategy, -inf),  # type: ignore[arg-type]
                least_value=-inf if exponential else self.least_weight,
                centred=self.strategy == "ExponentialHG",
                leak=float(options.leak),
            )
        )

    def _laid_out(self, datum: Datum) -> tuple[Forms, Work]:
        """One datum for a single step: a form for its parses, or one for each of its ERCs."""
        if datum not in self._forms:
            each = [datum.readings] if datum.mappings else [[erc] for erc in datum.readings]
            forms = self._lay_out(each, [datum.hidden] * len(each))
            room = np.zeros(forms.marks.shape[1])
            work = self._scratch[1]._replace(
                alive=interpreted(room.astype(np.uint32)), costs=room.data
            )
            self._forms[datum] = interpreted(forms), work
        return self._forms[datum]


def _outweighs(grammar: Grammar, erc: Erc) -> bool:
    """Whether a bare ERC's Ws weigh more than its Ls."""
    marks = unpack((erc.l, erc.w), len(grammar.values))
    return erc == (0, 0) or grammar.optima(Tableau("", ("winner", "loser"), marks)) == 1

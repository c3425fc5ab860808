"""A learner whose update is a rule: one kernel, which serves single steps and the loop alike."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import ClassVar, NamedTuple

import numpy as np

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven
from olsim.learners.loop.arrays import Forms, Settings, Work
from olsim.learners.loop.callback import Callback
from olsim.learners.loop.hearing import Rule, loop_of
from olsim.learners.loop.listening import (
    Chooser,
    choose_by_rank,
    choose_by_weight,
    listen_by_producing,
    listen_strictly,
)
from olsim.learners.state import State
from olsim.ot.compiled import Routine, interpreted, is_kernel
from olsim.ot.data import Datum
from olsim.ot.grammars.bounds import SMALL_TABLEAU
from olsim.ot.hierarchy import as_margins, as_values, by_value, fixed_margins
from olsim.ot.readings import Reading
from olsim.ot.values import Floats


class Loop(NamedTuple):
    """All that it takes to run a learner on some data."""

    hear: Routine
    forms: Forms
    settings: Settings
    work: Work
    callback: Callback | None = None


class RuleDriven(ErrorDriven):
    """Subclasses write `rule`. One that overrides a hook is asked step by step, as any learner."""

    hooks: ClassVar[tuple[str, ...]] = ("step", "error", "revise", "at_rest", "start", "conclude")
    """The methods that the loop does not call."""

    @staticmethod
    @abstractmethod
    def rule(settings: Settings, work: Work, values: Floats, plasticity: float) -> None:
        """Change the values, after an error whose margins are in the work."""

    @cached_property
    def settings(self) -> Settings:
        return self._settings()

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        values = as_values(state.hierarchy)
        settings, work = self._scratch
        work.margins[:] = as_margins(errors[0].erc, len(values))
        self.rule(settings, work, values, 0.0)
        return revision(state.hierarchy, by_value(values), errors[0].pair)

    @cached_property
    def routine(self) -> Routine | None:
        """The loop with this learner's rule in it. None if that would not do what `step` does."""
        if any(map(self.overrides, self.hooks)) or not is_kernel(self._rule):
            return None
        listen = listen_strictly if self.settings.strict else listen_by_producing
        return loop_of(listen, self._chooser, self._rule)

    def loop(self, data: Sequence[Datum]) -> Loop | None:
        """None also if some datum has readings to be weighed."""
        if not self.routine:
            return None
        weighs_readings = self.settings.strict and self.options.parsing == "readings"
        for datum in data:
            if weighs_readings if datum.hidden else len(datum.readings) > 1:
                return None
        hidden = [datum.hidden for datum in data]
        forms = self._lay_out([datum.readings for datum in data], hidden)
        return Loop(
            self.routine, forms, self.settings, Work.of(len(self.con), forms.marks.shape[1])
        )

    def overrides(self, hook: str) -> bool:
        """Whether a hook has been replaced, below the last class that lists the hooks."""
        lister = next(base for base in type(self).__mro__ if "hooks" in vars(base))
        return getattr(type(self), hook) is not getattr(lister, hook)

    def _settings(self) -> Settings:
        return Settings(
            fixed=fixed_margins(self.con.fixed, len(self.con)),
            plasticities=np.ones(len(self.con)),
            stages=np.ones(1),
            pooled=self.options.ties == "pool",
        )

    @property
    def _rule(self) -> Rule:
        return self.rule

    @property
    def _chooser(self) -> Chooser:
        return choose_by_weight if self.settings.weighted else choose_by_rank

    def _lay_out(self, forms: Sequence[Sequence[Reading]], hidden: Sequence[bool]) -> Forms:
        settings = self.settings
        # Only a total ranking must pick a contender, and only such weights an unbounded candidate.
        positive = settings.least_weight >= 0 and not settings.maxent
        small = inf
        if settings.weighted and positive:
            small = SMALL_TABLEAU
        elif settings.noise and not settings.weighted:
            small = 0 if settings.fixed_in_evaluations else SMALL_TABLEAU
        return Forms.of(forms, hidden, small, weighted=settings.weighted)

    @cached_property
    def _scratch(self) -> tuple[Settings, Work]:
        """For a single step, which is interpreted."""
        return interpreted(self.settings), interpreted(Work.of(len(self.con), 0))

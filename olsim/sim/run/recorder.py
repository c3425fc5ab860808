"""From the histories of runs to the columns of a chunk."""

from itertools import pairwise
from typing import Any

import numpy as np

from olsim import activity
from olsim.learners.base import Learner
from olsim.learners.state import State
from olsim.sim.run import probing
from olsim.sim.run.automaton import SILENCE, Ids
from olsim.sim.run.chunk import (
    NO_PROBES,
    NO_TURNS,
    NOTHING,
    Chunk,
    Ints,
    LastChunk,
    Probes,
    Steps,
    Summaries,
    Turns,
    distinct,
)
from olsim.sim.run.draws import Dice
from olsim.sim.run.history import History
from olsim.sim.run.judge import Verdicts
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.rules import Checkpoint, Rules
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.score import Score
from olsim.sim.run.scorer import Scorer
from olsim.sim.run.settling import NOT_SETTLED, Settling

_NONE = np.zeros(0, np.int64)


class Recorder:
    """Gathers steps and probes until a chunk is taken, and keeps each run's summary throughout."""

    def __init__(
        self,
        rules: Rules,
        scorer: Scorer,
        schedule: Schedule,
        dice: Dice,
        runs: int,
        *,
        steps: bool,
        probe: bool,
    ) -> None:
        self.rules = rules
        self.scorer = scorer
        self.first_step = 0
        """The first that no chunk has had."""
        self._schedule = schedule
        self._dice = dice
        self._keeps_steps = steps
        self._probes_anyway = probe
        self._summaries = Summaries(*np.zeros((len(Summaries._fields), runs), np.int64))
        self._summaries.settled_at[:] = NOT_SETTLED
        self._concludes = type(rules.automaton.learner).conclude is not Learner.conclude
        self._settling = None
        if rules.checkpoint is Checkpoint.END_OF_BUDGET and not self._concludes:
            self._settling = Settling(rules.condition, runs)
        self._finished = np.zeros(runs, np.bool_)
        self._steps: list[Steps] = []
        self._probes: list[Probes] = []
        self._scores: dict[Score, int] = {}
        self.states: list[State] = []
        """For each score, a state that has it."""

    def wanted(self, first: int, last: int) -> Ints:
        """The steps, from one to another, whose states it will look at."""
        probed = self._moments(first, last).steps
        if not self._settling:
            return probed
        return distinct(np.append(probed, self._settling.milestones(first, last)))

    def finish(self, runs: Ints, history: History, verdicts: Verdicts) -> None:
        """Record runs that have ended, and let each learner conclude."""
        automaton = self.rules.automaton
        summaries = self._summaries
        end = verdicts.end
        history = history.between(self.first_step, int(end.max()))
        self._add_steps(runs, history, end)
        summaries.forms[runs] = summaries.steps[runs] = end
        summaries.cycle_start[runs] = verdicts.cycle_start
        summaries.outcome[runs] = verdicts.outcome

        final: Ids = history.states[end - history.first, np.arange(len(runs))]
        if self._concludes:
            activity.report("is working on all that it has heard")
            ends = zip(runs.tolist(), final.tolist(), end.tolist(), strict=True)
            final = np.array([self._conclude(*run) for run in ends], np.int32)
        halted = np.array(automaton.halted, np.bool_)[final]
        for run, state in zip(runs[halted].tolist(), final[halted].tolist(), strict=True):
            summaries.outcome[run] = self.rules.concluded(state, Outcome.failed)
        summaries.score[runs] = self._score(final)
        self._finished[runs] = True
        if self._settling:
            converged = runs[summaries.outcome[runs] == Outcome.converged]
            summaries.settled_at[converged] = self._settling.steps(converged)

        if self._probes_anyway or self.scorer.condition.probe_every:
            last = summaries.steps[runs]
            self._add_probes(runs, history, np.minimum(end, last - 1))
            before = max(history.first - 1, 0)
            times = np.append(0.0, self._schedule.times(before, history.last))
            self._probes.append(Probes(runs, last, times[end - before], summaries.score[runs]))

    def cut(self, runs: Ints, history: History) -> Chunk:
        """All that no chunk has had, with the steps so far of the runs that go on."""
        history = history.since(self.first_step)
        end = np.full(len(runs), history.last)
        self._add_steps(runs, history, end)
        self._add_probes(runs, history, end)
        chunk = Chunk(None, *self._columns(history.last))

        self.first_step = history.last + 1
        self._steps = []
        self._probes = []
        # The last chunk must have the scores of the runs that have already ended.
        scores = self._summaries.score
        kept, scores[self._finished] = np.unique(scores[self._finished], return_inverse=True)
        self._scores = {chunk.scores[old]: new for new, old in enumerate(kept.tolist())}
        self.states = [self.states[old] for old in kept.tolist()]
        return chunk

    def last_chunk(self) -> LastChunk:
        return LastChunk(self._summaries, *self._columns(int(self._summaries.forms.max())))

    def _columns(self, last_step: int) -> tuple[list[Score], Probes, Turns, Steps | None, Any]:
        probes = Probes(*map(np.concatenate, zip(NO_PROBES, *self._probes, strict=True)))
        if not self._keeps_steps:
            return list(self._scores), probes, NO_TURNS, None, {}
        before = max(self.first_step - 1, 0)
        speakers, _ = self._schedule.turns(before, last_step)
        times = self._schedule.times(before, last_step)
        turns = Turns(np.arange(before, last_step) + 1, times, speakers)
        steps = Steps(*map(np.concatenate, zip(*self._steps, strict=True)))
        reactions = self.rules.automaton.events(np.flatnonzero(np.bincount(steps.reaction)))
        return list(self._scores), probes, turns, steps, reactions

    def _moments(self, first: int, last: int) -> probing.Moments:
        """Those of the probes that fall from one step to another."""
        if every := self.scorer.condition.probe_every:
            return probing.regular(self._schedule, first, last, every)
        if self._probes_anyway:
            return probing.doubling(self._schedule, first, last)
        return probing.Moments(_NONE, np.zeros(0))

    def _add_steps(self, runs: Ints, history: History, end: Ints) -> None:
        automaton = self.rules.automaton
        within = history.steps[:, None] <= end
        reactions = np.where(within, history.reactions, SILENCE)
        places = reactions.astype(np.intp)  # or each `take` would convert them again
        revisions = np.array(automaton.revisions).take(places)
        self._summaries.revisions[runs] += revisions.sum(axis=0, dtype=np.int32)
        tallies = (
            (self._summaries.errors, automaton.erred),
            (self._summaries.choices, automaton.chose),
        )
        for total, of_reaction in tallies:
            if (counts := np.array(of_reaction)).any():
                total[runs] += counts.take(places).sum(axis=0, dtype=np.int32)
        if self._settling:
            self._settling.watch(runs, history, revisions, automaton.states)
        if self._keeps_steps:
            steps = np.broadcast_to(history.steps.astype(np.int32)[:, None], within.shape)
            by_run = (array.T[within.T] for array in (steps, history.data, reactions))
            self._steps.append(Steps(runs.repeat(end + 1 - history.first), *by_run))

    def _add_probes(self, runs: Ints, history: History, until: Ints) -> None:
        steps, times = self._moments(history.first, history.last)
        column, moment = np.nonzero(steps <= until[:, None])
        scores = self._score(history.states[steps[moment] - history.first, column])
        self._probes.append(Probes(runs[column], steps[moment], times[moment], scores))

    def _conclude(self, run: int, state: int, forms: int) -> int:
        automaton = self.rules.automaton
        self._dice.run = run
        self._dice.step = forms + 1
        final, reaction = automaton.move(state, automaton.CONCLUDE, self._dice)
        events = automaton.reactions[reaction]
        starts = [i for i, event in enumerate(events) if event.opens_step or i == 0]
        self._summaries.steps[run] += len(starts)
        self._summaries.revisions[run] += automaton.revisions[reaction]
        self._summaries.choices[run] += automaton.chose[reaction]
        if self._keeps_steps:
            parts = [events[start:stop] for start, stop in pairwise([*starts, len(events)])]
            self._steps.append(
                Steps(
                    run=np.full(len(parts), run),
                    step=forms + 1 + np.arange(len(parts)),
                    datum=np.full(len(parts), NOTHING),
                    reaction=np.array([automaton.reaction_id(part) for part in parts], np.int64),
                )
            )
        return final

    def _score(self, states: Ids) -> Ints:
        known = self.rules.automaton.states
        numbers = np.zeros(len(known), np.int64)
        for state in np.flatnonzero(np.bincount(states)).tolist():
            numbers[state] = self._scores.setdefault(self.scorer(known[state]), len(self._scores))
            if numbers[state] == len(self.states):
                self.states.append(known[state])
        return numbers[states]

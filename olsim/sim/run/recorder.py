"""From the histories of finished runs to the columns of their results."""

from itertools import pairwise

import numpy as np

from olsim.learners.base import Learner
from olsim.sim.run.automaton import Automaton, Ids
from olsim.sim.run.draws import Dice
from olsim.sim.run.outcome import History, Outcome
from olsim.sim.run.runs import NOTHING, Ints, Probes, Runs, Steps, Summaries, Turns
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.score import Score, Scorer


class Recorder:
    """Gathers runs as they end, lets each learner conclude, and scores the results."""

    def __init__(
        self,
        scorer: Scorer,
        schedule: Schedule,
        automaton: Automaton,
        runs: Ints,
        *,
        steps: bool,
        probe: bool,
    ) -> None:
        self.scorer, self.schedule, self.automaton = scorer, schedule, automaton
        self.dice, self.probe = Dice(scorer.condition.seed, runs), probe
        self.summaries = Summaries(*np.zeros((len(Summaries._fields), len(runs)), np.int64))
        self.steps: list[Steps] | None = [] if steps else None
        none = np.zeros(0, np.int64)
        self.probes = [Probes(none, none, np.zeros(0), none)]
        self.scores: dict[Score, int] = {}

    def add(self, runs: Ints, history: History, end: Ints, outcome: Ints, cycle: Ints) -> None:
        automaton, summaries = self.automaton, self.summaries
        data, states, reactions = (array[: end.max() + 1] for array in history)
        within = np.arange(len(states))[:, None] <= end
        reactions = reactions * within
        summaries.forms[runs] = summaries.steps[runs] = end
        summaries.cycle_start[runs] = cycle
        summaries.errors[runs] = np.array(automaton.erred).take(reactions).sum(axis=0)
        summaries.revisions[runs] = np.array(automaton.revisions).take(reactions).sum(axis=0)
        if self.steps is not None:
            steps = np.broadcast_to(np.arange(len(states), dtype=np.int32)[:, None], within.shape)
            columns = (array.T[within.T] for array in (steps, data, reactions))
            self.steps.append(Steps(runs.repeat(end + 1), *columns))

        final = states[end, np.arange(len(runs))]
        if type(automaton.learner).conclude is not Learner.conclude:
            ends = zip(runs.tolist(), final.tolist(), end.tolist(), strict=True)
            final = np.array([self._conclude(*run) for run in ends], np.int32)
        for i in np.flatnonzero(np.array(automaton.halted)[final]).tolist():
            outcome[i] = Outcome[automaton.states[final[i]].halted or ""]
        summaries.outcome[runs], summaries.score[runs] = outcome, self._score(final)
        self._probe(runs, states, end)

    def runs(self) -> Runs:
        probes = Probes(*map(np.concatenate, zip(*self.probes, strict=True)))
        said = 0 if self.steps is None else self.summaries.forms.max()
        turns = Turns(np.array(self.schedule.time[:said]), np.array(self.schedule.speaker[:said]))
        if self.steps is None:
            return Runs(self.summaries, list(self.scores), probes, turns, None, {})
        steps = Steps(*map(np.concatenate, zip(*self.steps, strict=True)))
        used = np.flatnonzero(np.bincount(steps.reaction)).tolist()
        reactions = {number: self.automaton.reactions[number] for number in used}
        return Runs(self.summaries, list(self.scores), probes, turns, steps, reactions)

    def _conclude(self, run: int, state: int, forms: int) -> int:
        automaton = self.automaton
        self.dice.run, self.dice.step = run, forms + 1
        final, reaction = automaton.move(state, automaton.CONCLUDE, self.dice)
        events = automaton.reactions[reaction]
        cuts = [i for i, event in enumerate(events) if event.opens_step or not i]
        self.summaries.steps[run] += len(cuts)
        self.summaries.revisions[run] += automaton.revisions[reaction]
        if self.steps is not None:
            parts = [automaton.reaction_id(events[a:b]) for a, b in pairwise([*cuts, len(events)])]
            same = np.ones(len(parts), np.int64)
            self.steps.append(
                Steps(same * run, forms + same.cumsum(), same * NOTHING, np.array(parts, np.int64))
            )
        return final

    def _probe(self, runs: Ints, states: Ids, end: Ints) -> None:
        """Score the grammar at each probe that falls within a run, and at the run's end."""
        times = np.concatenate([[0], self.schedule.time[: len(states) - 1]])
        if self.scorer.condition.probe_every:
            marks = [mark for mark in self.schedule.probes if mark[0] < len(states)]
        elif self.probe:
            marks = [
                (0, 0.0),
                *((1 << i, times[1 << i]) for i in range(int(end.max()).bit_length())),
            ]
        else:
            return
        steps, when = np.array([s for s, _ in marks], np.int64), np.array([t for _, t in marks])
        last = self.summaries.steps[runs]
        column, mark = np.nonzero((steps <= end[:, None]) & (steps < last[:, None]))
        scores = self._score(states[steps[mark], column])
        self.probes.append(Probes(runs[column], steps[mark], when[mark], scores))
        self.probes.append(Probes(runs, last, times[end], self.summaries.score[runs]))

    def _score(self, states: Ids) -> Ints:
        numbers = np.zeros(len(self.automaton.states), np.int64)
        for state in np.flatnonzero(np.bincount(states)).tolist():
            score = self.scorer(self.automaton.states[state])
            numbers[state] = self.scores.setdefault(score, len(self.scores))
        return numbers[states]

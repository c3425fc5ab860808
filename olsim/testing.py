"""The contract that every learner must meet, as tests that a learner's own tests inherit.

class TestMine(LearnerContract):
    learner = Mine
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from olsim.api.run import run
from olsim.experiment.rebuilding import read_trajectory
from olsim.learners.events import Event, fold
from olsim.learners.events.ranking import Revised, Started
from olsim.learners.loop.learner import RuleDriven
from olsim.learners.state import State
from olsim.log.connection import open_log
from olsim.ot.compiled import Routine
from olsim.scenario import Scenario
from olsim.scenario.condition import Condition
from olsim.sim.explore.strategies import system_scenarios, tableau_scenarios
from olsim.sim.run.chunk import NOTHING, LastChunk
from olsim.sim.run.draws import Dice
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.plan import LearnerSpec, named_learner, plan_run

_QUICK = settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


class LearnerContract:
    learner: ClassVar[LearnerSpec]
    """A learner's class, or its name."""

    @settings(_QUICK, max_examples=6)
    @given(st.data())
    def test_replayed_state_equals_live_state_at_every_step(self, data: st.DataObject) -> None:
        scenario = self._scenario(data, noise=data.draw(st.sampled_from([0.0, 0.1])))
        with TemporaryDirectory() as folder:
            (result,) = run(scenario, [self.learner], db=Path(folder, "log.duckdb"))
            with open_log(result.db) as log:
                logged = read_trajectory(log, result.run_id)
        live = list(_live_states(self._condition(scenario), logged.steps.datum.tolist()))
        assert list(logged.states(range(result.forms + 1))) == live[:-1]
        assert logged.state() == live[-1]

    @settings(_QUICK, max_examples=8)
    @given(st.data())
    def test_a_run_is_the_same_alone_and_among_others(self, data: st.DataObject) -> None:
        condition = self._condition(self._scenario(data))
        index = data.draw(st.integers(0, 39))
        together = _events(Simulator(condition).run(range(40)), index)
        assert together == _events(Simulator(condition).run(range(index, index + 1)), 0)

    @_QUICK
    @given(st.data())
    def test_every_hierarchy_ranks_all_of_con_as_fixed(self, data: st.DataObject) -> None:
        condition = self._condition(
            self._scenario(data, noise=data.draw(st.sampled_from([0.0, 0.3])))
        )
        con = condition.learner.con
        state = condition.learner.blank()
        for events in _events(Simulator(condition).run(range(1)), 0):
            for event in events:
                state = event.apply(state)
                if isinstance(event, Started):
                    announced = event.hierarchy
                if isinstance(event, Revised):
                    assert event.before == announced != event.after == state.hierarchy
                    announced = event.after
                if state.hierarchy:
                    assert all(state.hierarchy)
                    assert sorted(np.concatenate(con.strata(state.hierarchy))) == sorted(con.names)
                    assert all(erc.holds(state.hierarchy) for erc in con.fixed)
            assert state.hierarchy == announced

    @_QUICK
    @given(st.data())
    def test_outcomes_on_consistent_data_are_truthful(self, data: st.DataObject) -> None:
        condition = self._condition(self._scenario(data))
        runs = Simulator(condition).run(range(1))
        (outcome,) = runs.summaries.outcome
        (score,) = runs.scores
        assert outcome != Outcome.inconsistent
        assert outcome != Outcome.converged or score.accuracy >= 1 - (condition.tolerance or 0)

    @settings(_QUICK, max_examples=12)
    @given(st.data())
    def test_compiled_and_uncompiled_runs_log_the_same_events(self, data: st.DataObject) -> None:
        """A learner that has no inner loop is only ever asked step by step."""
        if issubclass(named_learner(self.learner)[1], RuleDriven):
            scenario = self._scenario(data, noise=data.draw(st.sampled_from([0.0, 0.3])))
            stepped, *looped = events_in_each_gear(self._condition(scenario), range(2))
            assert all(events == stepped for events in looped)

    def _scenario(self, data: st.DataObject, noise: float = 0.0) -> Scenario:
        lexical = named_learner(self.learner)[1].lexical
        keys = {
            "order": data.draw(st.sampled_from(["listed", "shuffled", "reshuffled", "sampled"])),
            "seed": data.draw(st.integers(0, 1000)),
            "noise": noise,
            "budget": 400 if lexical else 60,
        }
        return Scenario.load(
            data.draw(system_scenarios() if lexical else tableau_scenarios()), keys
        )

    def _condition(self, scenario: Scenario) -> Condition:
        return plan_run(scenario, [self.learner]).conditions[0]


def events_in_each_gear(condition: Condition, indices: range) -> Iterator[list[object]]:
    """All that some runs log: step by step, and in the loop, interpreted and then compiled."""
    loop = Simulator(condition).gearbox.loop
    for compiled in (None, False, True) if loop else (None,):
        simulator = Simulator(condition)
        simulator.gearbox.looping = True
        simulator.gearbox.loop = None
        if loop and compiled is not None:
            hear = Routine(loop.hear.function)
            hear.compiled = compiled
            simulator.gearbox.loop = loop._replace(hear=hear)
        runs = simulator.run(indices)
        summaries = runs.summaries._replace(score=np.zeros(0, np.int64))
        scores = [runs.scores[score] for score in runs.summaries.score]
        events = [_events(runs, run) for run in range(len(indices))]
        yield [*events, *(column.tolist() for column in summaries), scores]


def _live_states(condition: Condition, data: list[int]) -> Iterator[State]:
    """The states of a learner fed these data directly, and then its state once it concludes."""
    learner = condition.learner
    dice = Dice(condition.seed, np.zeros(1, np.int64))
    state = fold(learner.blank(), dice.collect(learner.start(dice)))
    yield state
    for datum in data:
        if datum != NOTHING:
            dice.step += 1
            events = learner.step(state, condition.community.data[datum], dice)
            state = fold(state, dice.collect(events))
            yield state
    dice.step += 1
    yield state if state.halted else fold(state, dice.collect(learner.conclude(state, dice)))


def _events(runs: LastChunk, run: int) -> list[tuple[Event, ...]]:
    assert runs.steps
    return [runs.reactions[number] for number in runs.steps.reaction[runs.steps.run == run]]

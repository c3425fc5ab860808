from random import Random
from statistics import NormalDist

import numpy as np
import pytest

import olsim
from olsim.learners.base import revision
from olsim.learners.events.ranking import Chose, Failed
from olsim.ot.errors import OlsimError
from olsim.sim.run.draws import Dice
from olsim.sim.run.simulator import Simulator

SCENARIO = {"constraints": ["A", "B"], "ercs": {"x": "WL"}}


class Gambler(olsim.ErrorDriven):
    """Gets it right three times in ten, and otherwise gives up."""

    def wins(self, chance):
        return chance.pick("luck", ["never", "lose", "win"], weights=[0, 7, 3]) == "win"

    def revise(self, state, datum, errors, chance):
        if self.wins(chance):
            yield from revision(state.hierarchy, (1, 2), errors[0].pair)
        else:
            yield Failed("no luck")


class Sampler(Gambler):
    def wins(self, chance):
        return chance.uniform() < 0.3


def at(step, run=0):
    dice = Dice(0, np.arange(2))
    dice.run = run
    dice.step = step
    return dice


@pytest.mark.parametrize("learner", [Gambler, Sampler])
def test_draws_have_their_weights_in_a_sweep_though_steps_are_cached(learner):
    runs = Simulator(olsim.Scenario.load(SCENARIO).condition("x", learner)).run(range(2000))
    assert (runs.summaries.outcome == 0).mean() == pytest.approx(0.3, abs=0.03)


def test_a_weighted_pick_is_logged_and_replayed(db):
    (run,) = olsim.run(SCENARIO, [Gambler], db=db)
    (row,) = olsim.query("SELECT alternatives, chances FROM choices", db=db)
    assert row == {"alternatives": ["lose", "win"], "chances": [0.7, 0.3]}
    olsim.replay(run.run_id, db=db)


def test_explore_follows_the_weights(db, monkeypatch):
    monkeypatch.chdir(db.parent)  # where it saves the witness
    assert olsim.explore(SCENARIO, Gambler, db=db).p_converge == pytest.approx(0.3)
    with pytest.raises(OlsimError, match="cannot be listed"):
        olsim.explore(SCENARIO, Sampler, db=db)


@pytest.mark.parametrize("weights", [[1], [0, 0], [-1, 2], [1, float("nan")], [1, float("inf")]])
def test_weights_that_are_no_distribution_are_refused(weights):
    with pytest.raises(OlsimError, match="needs a weight for each"):
        at(1).pick("luck", "ab", weights=weights)


def test_picks_are_kept_when_a_step_is_no_generator():
    dice = at(1)
    dice.pick("luck", "ab")
    assert [type(event) for event in dice.collect(iter(()))] == [Chose]


def test_the_draws_of_a_step_are_normal_and_independent():
    dice = at(0)
    rows = []
    for step in range(6000):
        dice.step = step
        uniform = NormalDist(0, 2).inv_cdf(dice.uniform())
        rows.append([*dice.noise(3, 2.0), *dice.noise(3, 2.0), *dice.noise(1, 2.0), uniform])
    draws = np.array(rows)
    assert np.cov(draws.T) == pytest.approx(4 * np.eye(8), abs=0.25)
    assert (draws < -2).mean() == pytest.approx(NormalDist().cdf(-1), abs=0.006)


def test_two_rankings_in_a_step_differ():
    dice = at(1)
    assert dice.ranking([0.0] * 12, 2.0) != dice.ranking([0.0] * 12, 2.0)


def test_noise_does_not_depend_on_what_was_asked_before():
    random = Random(0)
    dice = at(0)
    for _ in range(1500):
        dice.step += 1 if random.random() < 0.98 else -min(dice.step, 9)
        if random.random() < 0.02:
            dice.run = random.randrange(2)
        dice.begin()
        assert dice.noise(3, 2.0) == at(dice.step, dice.run).noise(3, 2.0)

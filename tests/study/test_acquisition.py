"""When each form is acquired, and its learning curve, against the grammars that were logged."""

from collections import Counter

import numpy as np
import pytest

import olsim
from olsim.experiment.rebuilding import read_trajectory
from olsim.experiment.stored import read_community
from olsim.log.connection import open_log
from olsim.ot.grammars.observations import Observations


def correct_at(db, run_id, every):
    """By form, whether it is correct at each probe, worked out from the run's events."""
    with open_log(db) as log:
        trajectory = read_trajectory(log, run_id)
        community = read_community(log, trajectory.run["condition_id"])
    observations = Observations(zip(community.meant, community.frequencies, strict=True))
    steps = [*range(1, trajectory.last, every), trajectory.last]  # the first form is at time 0
    predicted = np.array([observations.predicted(s.grammar) for s in trajectory.states(steps)])
    misses = abs(predicted - observations.observed).transpose()
    return steps, misses <= (trajectory.run["tolerance"] or 1e-9)


def acquired_at(db, run_id):
    sql = f"FROM acquisitions WHERE run_id = {run_id} ORDER BY datum"
    return [row["acquired_at"] for row in olsim.query(sql, db=db)]


@pytest.fixture(scope="module")
def dutch(tmp_path_factory):
    """Run 1 alone, then a sweep of two plasticities."""
    db = tmp_path_factory.mktemp("dutch") / "log.duckdb"
    keys = {"budget": 2000, "db": db}
    olsim.run("dutch-syllables", plasticity=0.2, **keys)
    olsim.sweep("dutch-syllables", orders=4, vary={"plasticity": [0.3, 1]}, jobs=1, **keys)
    return db


@pytest.mark.parametrize(
    ("scenario", "learner", "keys"),
    [
        ("dutch-syllables", "gla", {"budget": 2000, "plasticity": 0.2, "probe_every": 50}),
        ("broihier-cycle", "cd", {"probe_every": 1}),
    ],
)
def test_a_form_is_acquired_once_it_stays_correct(db, scenario, learner, keys):
    olsim.run(scenario, [learner], db=db, **keys)
    steps, correct = correct_at(db, 1, keys["probe_every"])
    expected = [
        next((step for i, step in enumerate(steps) if form[i:].all()), None) for form in correct
    ]
    assert acquired_at(db, 1) == expected
    assert len(set(expected)) > 3


def test_a_form_that_a_cycle_keeps_undoing_is_never_acquired(db):
    olsim.run("broihier-cycle", ["broihier"], probe_every=1, db=db)
    (row,) = olsim.query("acquisition-order", db=db)
    assert row["acquired"] == "A >> B < A >> C < A >> D"
    assert row["not_acquired"] == "C >> D = B or D >> C"


def test_orders_are_counted_within_each_condition(dutch):
    rows = olsim.query("acquisition-order", db=dutch, experiment=2)
    each = olsim.query(
        "FROM acquisition_orders JOIN runs USING (run_id) WHERE run_id > 1", db=dutch
    )
    counted = Counter((run["varied"], run["acquired"]) for run in each)
    assert {(row["varied"], row["acquired"]): row["runs"] for row in rows} == counted
    assert all(row["low"] < row["share"] == row["runs"] / 4 <= row["high"] for row in rows)
    assert all(row["acquired"].startswith("CV < CVC") for row in rows)


def test_a_sweep_with_no_probes_says_so_and_logs_nothing_more(db):
    olsim.sweep("broihier-cycle", ["cd"], orders=12, jobs=1, db=db)
    (row,) = olsim.query("acquisition-order", db=db)
    assert (row["acquired"], row["share"], row["runs"]) == (None, None, 12)
    assert "--set probe_every=N" in row["status"]
    assert not olsim.query("FROM log_scores WHERE right_on IS NOT NULL", db=db)
    figure = olsim.plot("forms", db=db)
    assert "The mean of the first 10 of 12 runs." in figure.svg()
    assert [line.get_ydata()[-1] for line in figure.axes[0].lines] == [1] * 5


def test_a_runs_curves_end_at_what_predict_gives(dutch):
    ends = [line.get_ydata()[-1] for line in olsim.plot("forms", runs=[1], db=dutch).axes[0].lines]
    predictions = olsim.predict(run=1, db=dutch).predictions
    assert ends == pytest.approx([row["predicted"] for row in predictions if row["observed"]])


def test_a_sweeps_curves_are_the_means_of_each_condition(dutch):
    sql = """SELECT avg(predicted) AS mean FROM form_probes JOIN runs USING (run_id)
        WHERE experiment_id = 2 AND step = 501 GROUP BY condition_id, datum
        ORDER BY condition_id, datum"""
    lines = [line for axes in olsim.plot("forms", db=dutch).axes for line in axes.lines]
    drawn = [np.interp(501, *line.get_data()) for line in lines]
    assert drawn == pytest.approx([row["mean"] for row in olsim.query(sql, db=dutch)])

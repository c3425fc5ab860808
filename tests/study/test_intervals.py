"""The intervals cover the truth 95% of the time, however the runs of one order hang together."""

import numpy as np
import pytest
from scipy.stats import binomtest

import olsim
from olsim.log.connection import open_log, records

TRIALS = 600
LEAST_COVERAGE = 0.92
"""Counts are whole, so even Wilson's interval dips below 94%; and the simulation has its error."""


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    db = tmp_path_factory.mktemp("intervals") / "log.duckdb"
    olsim.run("broihier-cycle", ["cd"], db=db)
    with open_log(db) as log:
        yield log


def intervals(log, values, *, signed=False):
    """`values` has an axis for trials, one for orders and one for languages."""
    trial, order, _ = np.indices(values.shape).reshape(3, -1)
    log.register("simulated", {"trial": trial, "i": order, "observed": values.ravel() * 1.0})
    sql = """WITH runs AS (SELECT trial, observed, 1 AS runs, $1 AS signed, 'sampled' AS status,
        CASE WHEN $2 THEN i END AS shared_order FROM simulated) FROM estimate('runs')"""
    rows = records(log, sql, signed, values.shape[2] > 1)
    return np.array([[row["low"], row["high"]] for row in rows]).T


def shared(random, shape, chances, weights):
    """Each order draws a chance, which all its languages then have."""
    return random.random(shape) < random.choice(chances, (*shape[:2], 1), p=weights)


WORLDS = {
    "independent": (0.9, lambda r, shape: r.random(shape) < 0.9),
    "all alike": (0.3, lambda r, shape: shared(r, shape, [0, 1], [0.7, 0.3])),
    "a rare bad order": (0.9215, lambda r, shape: shared(r, shape, [0, 0.95], [0.03, 0.97])),
    "skewed counts": (4, lambda r, shape: r.geometric(0.25, (*shape[:2], 1)).repeat(shape[2], 2)),
    "differences": (-0.1, lambda r, shape: r.choice([-1, 0, 1], shape, p=[0.15, 0.8, 0.05])),
}


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("orders", [20, 100])
def test_coverage(log, world, orders):
    truth, draw = WORLDS[world]
    values = draw(np.random.default_rng(orders), (TRIALS, orders, 6))
    low, high = intervals(log, values, signed=world == "differences")
    assert ((low <= truth) & (truth <= high)).mean() >= LEAST_COVERAGE


def test_a_few_counts_have_no_interval(log):
    assert intervals(log, np.arange(5).reshape(1, 5, 1)).tolist() == [[None], [None]]


def test_independent_languages_narrow_the_interval(log):
    values = np.random.default_rng(0).random((1, 400, 24)) < 0.5
    low, high = intervals(log, values)
    alone_low, alone_high = intervals(log, values[:, :, :1])
    assert high - low < (alone_high - alone_low) / 3


@pytest.mark.parametrize("hits", [0, 1, 24, 120])
def test_one_language_has_wilsons_interval(log, hits):
    found = intervals(log, (np.arange(120) < hits).reshape(1, -1, 1)).ravel()
    assert found == pytest.approx(binomtest(hits, 120).proportion_ci(method="wilson"), abs=1e-6)


def test_real_sweeps_cover_what_a_large_one_finds(db):
    keys = {"languages": range(1, 7), "noise": 0.05, "budget": 30, "summary_only": True, "jobs": 1}
    seeds = {"seed": list(range(1, 21))}
    sweeps = olsim.sweep("stress-length", ["bcd"], orders=20, vary=seeds, db=db, **keys).conditions
    truth = np.mean([summary.estimates["inconsistent"].mean for summary in sweeps])
    ranges = [summary.intervals["inconsistent"] for summary in sweeps]
    assert sum(low <= truth <= high for low, high in ranges) >= 18


def test_a_paired_difference(db):
    olsim.sweep("broihier-cycle", ["broihier", "cd"], orders=200, jobs=1, db=db)
    (row,) = (row for row in olsim.query("differences", db=db) if row["measure"] == "converged")
    assert (row["a"], row["pairs"], row["difference"]) == ("broihier", 200, pytest.approx(-0.18))
    assert -0.25 < row["low"] < -0.18 < row["high"] < -0.11

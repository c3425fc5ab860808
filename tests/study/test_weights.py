"""What is said of grammars with values is true of them, and not only of their order."""

from math import erfc, log

import pytest

import olsim

VARIABLE = {
    "constraints": ["*Coda", "Max"],
    "budget": 100,
    "tableaux": [
        {
            "input": "tat",
            "frequencies": {"tat": 7, "ta": 3},
            "candidates": {"tat": [1, 0], "ta": [0, 1]},
        }
    ],
}


def test_weights_have_no_r_measure(db):
    ranked, weighted = olsim.run(VARIABLE, ["gla", "maxent"], db=db)
    assert ranked.r_measure is not None
    assert weighted.r_measure is None
    for view in ("runs", "probes", "revisions", "hierarchies", "grammars"):
        measured = olsim.query(f"SELECT DISTINCT run_id FROM {view} WHERE r_measure >= 0", db=db)
        assert measured == [{"run_id": ranked.run_id}]
    assert {row["learner"] for row in olsim.query("first-dominated", db=db)} == {"gla"}
    (paired,) = olsim.query("paired", db=db)
    assert paired["a_higher_r"] is None


def test_an_explanation_speaks_of_weights_and_chances(db):
    values = {"*Coda": 1, "Max": 3}
    olsim.run(VARIABLE, ["gla", "maxent"], values=values, db=db)
    (ranked,) = olsim.explain(1, "Max >> *Coda", at=0, db=db)
    assert "higher value than *Coda (it is on top in 76% of evaluations)" in ranked.text
    (weighted,) = olsim.explain(2, "*Coda >> Max", at=0, db=db)
    assert weighted.text == "*Coda does not outweigh Max (1.00 to 3.00)"


def test_a_mean_log_likelihood_has_an_interval_on_both_sides(db):
    (summary,) = olsim.sweep(VARIABLE, ["maxent"], orders=20, db=db).conditions
    mean, low, high = summary.estimates["log_likelihood"]
    rows = olsim.query("SELECT avg(log_likelihood) AS mean FROM runs", db=db)
    assert mean == pytest.approx(rows[0]["mean"])
    assert low < mean < high < 0


def test_there_is_no_mean_log_likelihood_of_only_the_lucky_runs(db):
    # With no noise, only a tie of the two values gives both forms a chance.
    keys = {"evaluation_noise": 1e-6, "budget": 4}
    swept = olsim.sweep(VARIABLE, ["gla", "maxent"], orders=30, db=db, **keys)
    (counts,) = olsim.query("SELECT count(log_likelihood) n FROM runs WHERE learner = 'gla'", db=db)
    assert 0 < counts["n"] < 30
    gla, maxent = swept.conditions
    assert "log_likelihood" not in gla.estimates
    assert "log_likelihood" in maxent.estimates
    assert not olsim.query("FROM differences WHERE measure = 'log_likelihood'", db=db)


def test_a_chance_beyond_the_reach_of_the_integral_gives_no_log_likelihood():
    tableaux = {key: VARIABLE[key] for key in ("constraints", "tableaux")}
    near = olsim.predict(tableaux, values={"*Coda": 100, "Max": 120})
    assert near.log_likelihood == pytest.approx(3 * log(erfc(5) / 2), rel=1e-3)
    assert olsim.predict(tableaux, values={"*Coda": 100, "Max": 160}).log_likelihood is None


def test_a_replay_shows_weights_and_no_hierarchy(cli, db):
    olsim.run(VARIABLE, ["maxent"], db=db)
    shown = cli("replay", 1, "--at", 1).stdout
    assert "weight" in shown
    assert not any(word in shown for word in ("Hierarchy", "r=", "demotes"))


def test_a_verdict_on_optima_alone_says_so(cli, db):
    olsim.run(VARIABLE, ["gla"], judge="optima", db=db)
    assert "judged by its optima" in " ".join(cli("replay", 1).stdout.split())


def test_by_default_every_gradual_learner_settles_on_variable_data(db):
    keys = {"orders": 12, "budget": 4000, "summary_only": True, "jobs": 1}
    swept = olsim.sweep(VARIABLE, ["gla", "hg-gla"], db=db, **keys)
    assert [summary.outcomes for summary in swept.conditions] == [{"converged": 12}] * 2
    assert all(summary.estimates["distance"].mean < 0.04 for summary in swept.conditions)


def test_a_run_of_weights_over_segments_is_shown(cli):
    shown = cli("run", "basic-syllables", "-l", "hg-gla", "--set", "budget=20").stdout
    assert "Log-likelihood of the data" in shown

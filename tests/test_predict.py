"""Observed beside predicted shares, for every kind of grammar."""

from math import log
from statistics import NormalDist

import pytest

import olsim

CODAS = "Input,Candidate,Frequency,*Coda,Max\ntat,tat,70,1,0\n,ta,30,0,1\npap,pap,,1,0\n,pa,,0,1\n"


@pytest.fixture
def codas(tmp_path):
    (tmp_path / "codas.csv").write_text(CODAS)
    return tmp_path / "codas.csv"


def shares(found, column="predicted"):
    return {row["output"]: row[column] for row in found.predictions}


def test_given_values_predict_heard_and_unheard_inputs(codas):
    found = olsim.predict(codas, values={"*Coda": 99, "Max": 101})
    faithful = NormalDist(0, 8**0.5).cdf(2)
    expected = {"tat": faithful, "ta": 1 - faithful, "pap": faithful, "pa": 1 - faithful}
    assert shares(found) == pytest.approx(expected, abs=1e-5)
    assert shares(found, "observed") == {"tat": 0.7, "ta": 0.3, "pap": None, "pa": None}
    likelihood = 70 * log(faithful) + 30 * log(1 - faithful)
    assert (found.log_likelihood, found.exact) == (pytest.approx(likelihood, abs=1e-3), True)


def test_a_ranking_that_rules_out_a_datum_has_no_likelihood(codas):
    found = olsim.predict(codas, hierarchy="Max >> *Coda")
    assert (shares(found)["ta"], found.log_likelihood) == (0, None)


def test_a_sampled_estimate_is_not_called_exact(codas):
    assert not olsim.predict(codas, values=10, strategy="LinearOT").exact


@pytest.mark.parametrize("learner", ["gla", "hg-gla", "maxent"])
def test_variation_is_learned_and_is_no_contradiction(codas, db, learner):
    (run,) = olsim.run(codas, [learner], db=db, plasticity=[0.1, 0.005], budget=4000)
    found = olsim.predict(db=db)
    assert (run.outcome, run.data_consistent, run.reproduces_data) == ("converged", None, False)
    assert shares(found)["tat"] == pytest.approx(0.7, abs=0.06)
    assert run.accuracy == pytest.approx(1 - abs(shares(found)["tat"] - 0.7), abs=0.02)
    assert run.log_likelihood == pytest.approx(found.log_likelihood, abs=0.5)
    assert 0 < run.settled_at < run.forms


def test_values_that_barely_differ_have_not_converged(db):
    scenario = {"constraints": ["A", "B"], "ercs": {"one": "W L"}, "values": {"A": 100.6}}
    (run,) = olsim.run(scenario, ["gla"], db=db, budget=1, plasticity=0)
    assert (run.outcome, run.reproduces_data) == ("exhausted", True)
    assert run.accuracy == pytest.approx(NormalDist(0, 8**0.5).cdf(0.6), abs=1e-5)
    (run,) = olsim.run(scenario, ["gla"], db=db, budget=1, plasticity=0, judge="optima")
    assert (run.outcome, run.accuracy) == ("converged", 1)


def test_an_overt_form_has_the_shares_of_all_its_parses(db):
    tableau = {
        "input": "x",
        "candidates": {"good1": [0, 2], "good2": [2, 0], "bad": [1, 1]},
        "overt": {"good1": "good", "good2": "good"},
        "winner": "good",
    }
    (run,) = olsim.run({"constraints": ["A", "B"], "tableaux": [tableau]}, ["gla"], db=db, budget=9)
    assert (run.outcome, run.errors, run.settled_at) == ("converged", 0, 0)
    assert shares(olsim.predict(db=db)) == pytest.approx({"good": 1, "bad": 0}, abs=1e-6)


def test_forms_to_converge_are_not_the_budget(codas, db):
    keys = {"target": "Max >> *Coda", "budget": 600, "plasticity": 0.5}
    summary = olsim.sweep(codas, ["gla"], orders=5, db=db, **keys)["gla"]
    assert summary.outcomes == {"converged": 5}
    assert 0 < min(summary.forms_to_convergence) <= max(summary.forms_to_convergence) < 300


def test_a_run_is_applied_to_another_file_by_the_names_of_its_constraints(codas, db, tmp_path):
    olsim.run(codas, ["cd"], db=db, target="Max >> *Coda")
    (tmp_path / "new.csv").write_text(
        "Input,Candidate,Frequency,Max,*Coda\nkak,ka,,1,0\n,kak,,0,1\n"
    )
    assert shares(olsim.predict(tmp_path / "new.csv", run=1, db=db)) == {"ka": 0, "kak": 1}
    tested = olsim.predict(run=1, test=tmp_path / "new.csv", db=db)
    assert tested.predictions[-1] == {
        "input": "kak",
        "output": "kak",
        "observed": None,
        "predicted": 1,
    }


def test_a_learned_lexicon_fills_empty_cells_and_takes_new_inputs(db):
    olsim.run("final-devoicing", ["cpr-search"], db=db)
    found = olsim.predict(test=["lɑb"], db=db)
    unheard = {r["input"]: r["output"] for r in found.predictions if r["observed"] is None}
    assert unheard == {"lɑb": "lɑp", "crab": "krɑp"}
    assert (found.log_likelihood, found.tableau("crab").input) == (0, "krɑb")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "holds no grammar"),
        ({"values": 1, "plasticity": 2}, "plasticity: it would have no effect"),
        ({"hierarchy": "Max >> *Coda", "evaluation_noise": 1}, "evaluation_noise: it would have"),
        ({"values": 1, "stratgy": "LinearOT"}, "did you mean 'strategy'"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(codas, db, keys, message):
    with pytest.raises(olsim.OlsimError, match=message):
        olsim.predict(codas, db=db, **keys)


def test_the_commands_show_stages_shares_and_tableaux(cli, codas):
    shown = cli("run", codas, "-l", "maxent", "--set", "budget=500").stdout
    assert all(word in shown for word in ("after forms", "observed", "predicted", "70.0%"))
    assert "inconsistent" not in shown
    found = cli.json("predict", "--run", 1, "--tableau", "pap")
    assert [row["observed"] for row in found["predictions"]] == [0.7, 0.3, None, None]
    assert found["tableaux"][0]["harmonies"]["pa"] == -found["tableaux"][0]["values"]["Max"]

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

import olsim
from benchmarks import praat
from olsim.formats.read import read_dataset
from olsim.ot.systems.metrical import CONSTRAINTS, metrical_universe
from olsim.sim.explore.strategies import tableau_scenarios
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.simulator import Simulator
from tests import brute_force as bf

# At first "near" is the better parse of o, and it is the wrong one: only "far" fits with y.
MISLEADING = {
    "constraints": ["A", "B", "C"],
    "tableaux": [
        {
            "input": "x",
            "winner": "o",
            "candidates": {"near": [1, 0, 0], "far": [0, 0, 2], "other": [0, 1, 0]},
            "overt": {"near": "o", "far": "o"},
        },
        {"input": "y", "winner": "p", "candidates": {"p": [0, 1, 0], "q": [1, 0, 0]}},
    ],
}


def profiles(tableaux):
    return sorted(
        (overt, marks)
        for t in tableaux
        for overt, marks in zip(t.overt, t.violations.tolist(), strict=True)
    )


def test_the_metrical_system_is_praats(tmp_path):
    theirs = read_dataset(praat.save(praat.metrics(), tmp_path / "metrics.OTGrammar"))
    ours = profiles(metrical_universe().tableaux)
    assert len(ours) == 15_344
    assert ours == profiles(theirs.tableaux)


def test_the_metrical_system_is_the_published_one(public_data):
    with (public_data / "stress" / "tableaux.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    published = {row[3]: list(map(int, row[4:])) for row in rows if len(row) > 4 and row[3]}
    assert tuple(header[4:]) == CONSTRAINTS
    assert published == {
        parse: marks
        for tableau in metrical_universe().tableaux
        for parse, marks in zip(tableau.candidates, tableau.violations.tolist(), strict=True)
    }


def test_idl_learns_all_124_languages(public_data, db):
    scenario = {"generator": "metrical", "languages": public_data / "stress" / "languages.tsv"}
    (idl,) = olsim.sweep(
        scenario, ["idl"], languages="all", summary_only=True, jobs=1, db=db
    ).learners
    assert idl.outcomes == {"converged": 124}
    assert idl.reproduces_data == 124


def test_a_wrong_parse_is_a_failure_not_a_contradiction_in_the_data(db):
    mrcd, idl = olsim.run(MISLEADING, ["mrcd", "idl"], db=db)
    assert (mrcd.outcome, mrcd.data_consistent, idl.outcome) == ("failed", True, "converged")
    assert olsim.query("SELECT step, parse FROM parses WHERE run_id = 1", db=db) == [
        {"step": 1, "parse": "near"}
    ]


@pytest.mark.parametrize("learner", ["cd", "broihier", "conservative", "bcd", "lfcd", "gla"])
def test_each_parse_is_logged(learner, db):
    olsim.run(MISLEADING, [learner], budget=40, db=db)
    heard = olsim.query("SELECT step FROM presentations WHERE output = 'o' ORDER BY step", db=db)
    assert heard
    assert olsim.query("SELECT step FROM parses ORDER BY step", db=db) == heard


def test_parses_can_be_weighed_as_readings_instead(db):
    scenario = MISLEADING | {"forms": ["y", "x"]}
    runs = olsim.run(scenario, ["bcd"], parsing="readings", db=db)
    assert (runs[0].outcome, olsim.query("FROM parses", db=db)) == ("converged", [])


@given(tableau_scenarios(), st.data())
def test_idl_converges_exactly_when_a_ranking_fits_the_overt_forms(document, data):
    del document["target"]
    for tableau in document["tableaux"]:
        tableau["overt"] = {
            name: data.draw(st.sampled_from("op")) for name in tableau["candidates"]
        }
        tableau["winner"] = data.draw(st.sampled_from(sorted(tableau["overt"].values())))
    condition = olsim.Scenario.load(document).condition("idl")
    heard = condition.community.meant
    fits = any(
        all(bf.winners(d.readings[0].tableau, ranking) & d.parses for d in heard)
        for ranking in bf.rankings(condition.learner.con)
    )
    (outcome,) = Simulator(condition).run(range(1)).summaries.outcome
    assert outcome == (Outcome.converged if fits else Outcome.inconsistent)
    assert condition.community.consistent == fits

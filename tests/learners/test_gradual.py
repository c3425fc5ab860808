from statistics import NormalDist, mean

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

import olsim
from benchmarks import praat

VARIATION = {
    "constraints": ["A", "B"],
    "tableaux": [
        {"input": "x", "frequencies": {"a": 70, "b": 30}, "candidates": {"a": [0, 1], "b": [1, 0]}}
    ],
}


def share_of_a(a, b):
    return NormalDist(0, 2 * 2**0.5).cdf(a - b)


def values(db, scenario, learner, at=None, **keys):
    (run,) = olsim.run(scenario, [learner], db=db, **keys)
    return list(olsim.replay(run.run_id, at, db=db).values.values())


@pytest.mark.parametrize(
    ("learner", "expected"),
    [("gla", [101, 99, 91, 79]), ("gla-calibrated", [100 + 1 / 3, 99, 90 + 1 / 3, 80])],
)
def test_one_update(learner, expected, db):
    scenario = {"constraints": list("ABCD"), "ercs": {"x": "WLWL"}, "initial": "A B | C | D"}
    found = values(db, scenario, learner, evaluation_noise=0, plasticity=1, budget=1)
    assert found == pytest.approx(expected)


def test_starts_from_markedness_over_faithfulness(db):
    scenario = {"constraints": ["F:x", "M"], "ercs": {"x": "WL"}, "initial": "M >> F"}
    assert values(db, scenario, "gla", at=0, budget=1) == [90, 100]


def test_plasticity_follows_its_schedule(db):
    scenario = {"constraints": ["A", "B"], "ercs": {"x": "WL"}, "values": {"A": 0, "B": 100}}
    assert values(db, scenario, "gla", plasticity=[2, 1, 0.5], budget=6) == [7, 93]


def test_matches_frequencies_as_closely_as_praat(db, tmp_path):
    seeds, stages = range(20), [1, 0.1, 0.01]
    olsim.sweep(
        VARIATION, ["gla"], orders=len(seeds), plasticity=stages, budget=9000, jobs=1, db=db
    )
    last = """SELECT arg_max(ranking_value, step) AS value FROM ranking_values
        GROUP BY run_id, constraint_name ORDER BY run_id, constraint_name"""
    ours = np.reshape([row["value"] for row in olsim.query(last, db=db)], (-1, 2))

    grammar, pairs = tmp_path / "g.OTGrammar", tmp_path / "p.PairDistribution"
    grammar.write_text(
        '"ooTextFile"\n"OTGrammar 2"\n<OptimalityTheory> 0 2 "A" 100 100 1 "B" 100 100 1 0 1\n'
        '"x" 2 "a" 0 1 "b" 1 0\n'
    )
    pairs.write_text('"ooTextFile"\n"PairDistribution"\n2 "x" "a" 70 "x" "b" 30\n')
    theirs = []
    for seed in seeds:
        praat.seed(seed + 1)
        objects = [parselmouth.read(str(path)) for path in (grammar, pairs)]
        call(objects, "Learn", 2.0, "Symmetric all", 1.0, 3000, 0.1, 3, 0.0, "yes", 1)
        theirs.append([call(objects[0], "Get ranking value", c) for c in (1, 2)])
    our_error, their_error = (mean(abs(share_of_a(*v) - 0.7) for v in x) for x in (ours, theirs))
    assert our_error < min(0.03, 1.5 * their_error)


def test_frequencies_count_by_default_even_beside_other_learners(db):
    olsim.run(VARIATION, ["cd", "gla"], db=db)
    shares = olsim.query(
        "SELECT avg((output = 'a')::INT) AS a FROM presentations GROUP BY run_id", db=db
    )
    assert shares[0] == shares[1] == {"a": pytest.approx(0.7, abs=0.02)}


def test_the_symmetric_rule_diverges_on_wlw(db):
    early, late = (max(values(db, "pater-wlw", "gla", budget=n)) for n in (2000, 8000))
    assert late > early + 200 > 400
    assert max(values(db, "pater-wlw", "gla-calibrated")) < 110


def test_explore_declines_with_the_reason(cli):
    assert "continuous" in cli.error("explore", "pater-wlw", "--learner", "gla")

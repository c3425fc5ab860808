"""Frequencies count once, and are never dropped in silence. Under noise the end is what counts."""

from collections import Counter

import pytest

import olsim

CODAS = {
    "constraints": ["*Coda", "Max"],
    "tableaux": [
        {
            "input": "tat",
            "candidates": {"ta": [0, 1], "tat": [1, 0]},
            "frequencies": {"ta": 27, "tat": 3},
        },
        {"input": "pa", "candidates": {"pa": [0, 0], "p": [1, 1]}, "frequencies": {"pa": 70}},
    ],
}


def shares(**keys):
    community = olsim.Scenario.load(CODAS, keys).community()
    total = sum(community.frequencies)
    return {
        d.output: f / total for d, f in zip(community.meant, community.frequencies, strict=True)
    }


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"target": "Max >> *Coda"}, {"tat": 0.3, "pa": 0.7}),
        ({"language": 1}, {"ta": 0.3, "pa": 0.7}),
        ({"languages": {"x": {"tat": "ta", "pa": "p"}}, "language": "x"}, {"ta": 0.3, "p": 0.7}),
        ({"speakers": [{"target": "Max >> *Coda"}]}, {"tat": 0.3, "pa": 0.7}),
        ({"target": "Max >> *Coda", "says": "phonotactics"}, {"tat": 0.3, "pa": 0.7}),
        ({"target": "Max >> *Coda", "weigh": "entries"}, {"tat": 0.5, "pa": 0.5}),
        ({"forms": ["ta", "pa"]}, {"ta": 27 / 97, "pa": 70 / 97}),
        ({"forms": ["ta"] * 9 + ["/tat/ → tat"]}, {"ta": 0.9, "tat": 0.1}),
        ({"forms": ["tat", "pa", "pa", "pa"]}, {"ta": 0.225, "tat": 0.025, "pa": 0.75}),
        ({"forms": ["ta", "ta", "pa"], "frequencies": {"ta": 3}}, {"ta": 0.75, "pa": 0.25}),
    ],
)
def test_what_is_heard_how_often(keys, expected):
    assert shares(**keys) == pytest.approx(expected)


def test_all_orders_are_refused_where_they_would_drop_frequencies(db):
    with pytest.raises(olsim.OlsimError, match="drop the data's frequencies"):
        olsim.sweep(CODAS, ["gla"], orders="all", db=db)
    found = olsim.sweep(CODAS, ["gla"], orders="all", order="listed", budget=9, db=db)
    assert any("whatever its frequency" in note for note in found.notes)
    with pytest.raises(olsim.OlsimError, match="only the sampled order"):
        olsim.run(CODAS, ["cd"], order="listed", frequencies={"pa": 2}, db=db)


def test_under_noise_a_run_is_judged_at_the_end_of_its_budget(db):
    keys = {"order": "sampled", "budget": 200, "orders": 300, "summary_only": True, "db": db}
    olsim.sweep("broihier-cycle", ["cd"], vary={"noise": [0, 0.3, 0.6]}, **keys)
    rows = olsim.query("SELECT varied, forms FROM runs WHERE outcome = 'converged'", db=db)
    converged = Counter(row["varied"] for row in rows)
    assert converged["noise=0"] == 300
    assert 8 < converged["noise=0.3"] < 40
    assert converged["noise=0.6"] < 10
    assert {row["forms"] for row in rows if row["varied"] != "noise=0"} == {200}

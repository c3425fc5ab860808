"""Batch MaxEnt against a plain script, and Harmonic Grammar against one linear programme."""

from itertools import combinations, product
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.special import logsumexp

import olsim

NAMES = ["A", "B", "C", "D"]
SEVENTY = [["", "", "", "*Coda", "Max"], ["tat", "tat", 70, 1, 0], ["", "ta", 30, 0, 1]]
GANG = [
    ["", "", "", "Max", "*b", "*Coda"],
    *(["ba", "ba", 1, 0, 1, 0], ["", "a", 0, 1, 0, 0]),
    *(["at", "at", 1, 0, 0, 1], ["", "a", 0, 1, 0, 0]),
    *(["ab", "a", 1, 1, 0, 0], ["", "ab", 0, 0, 1, 1]),
]


def rows(marks, counts, forms=None):
    table = [["Input", "Output", "Frequency", "Hidden", *NAMES[: marks.shape[2]]]]
    for t, x in product(*map(range, counts.shape)):
        form = x if forms is None else forms[x]
        table.append([f"in{t}", f"out{form}", counts[t, form], f"parse{x}", *marks[t, x].tolist()])
    return table


def objective(weights, marks, counts, forms, mu, sigma):
    harmony = -marks @ weights
    chances = harmony - logsumexp(harmony, axis=1, keepdims=True)
    heard = sum(counts[:, f] @ logsumexp(chances[:, forms == f], axis=1) for f in set(forms))
    return heard - ((weights - mu) ** 2 / (2 * sigma**2)).sum()


@pytest.mark.parametrize("forms", [[0, 1, 2, 3], [0, 0, 1, 1]], ids=["overt", "hidden"])
@pytest.mark.parametrize("seed", range(4))
def test_maxent_reaches_the_optimum_of_a_plain_script(seed, forms):
    random = np.random.default_rng(seed)
    marks = random.integers(0, 4, (6, 4, 4)) * [1, 0.5, 1, 30]
    counts = random.integers(0, 20, (6, 4))
    mu = np.array([0, 3, 0, 0])
    sigma = np.array([np.inf, 0.5, 10, np.inf])
    problem = marks, counts, np.array(forms), mu, sigma
    plain = minimize(lambda w: -objective(w, *problem), np.zeros(4), bounds=[(0, None)] * 4)
    fit = olsim.fit(rows(marks, counts, forms), mu={"B": 3}, sigma={"B": 0.5, "C": 10})
    weights = np.array(list(fit.weights.values()))
    assert weights.min() >= 0
    assert fit.objective == pytest.approx(objective(weights, *problem))
    assert fit.objective >= -plain.fun - 1e-6
    assert fit.log_likelihood == pytest.approx(objective(weights, *problem[:-1], np.inf))


def test_the_command_matches_the_frequencies_and_gives_aic_and_bic(cli, tmp_path):
    olsim.export(SEVENTY, tmp_path / "data.csv")
    found = cli.json("fit", "data.csv", "--model", "maxent")
    likelihood = 70 * log(0.7) + 30 * log(0.3)
    assert found["weights"]["Max"] - found["weights"]["*Coda"] == pytest.approx(log(7 / 3))
    assert found["log_likelihood"] == pytest.approx(likelihood)
    assert found["aic"] == pytest.approx(4 - 2 * likelihood)
    assert found["bic"] == pytest.approx(2 * log(100) - 2 * likelihood)
    assert [row["predicted"] for row in found["predictions"]] == pytest.approx([0.7, 0.3])
    held = cli.json("fit", "data.csv", "--mu", "Max=5", "--sigma", "Max=0.001", "--sigma", "1000")
    assert list(held["weights"].values()) == pytest.approx([5 - log(7 / 3), 5], abs=1e-4)


def test_fixed_rankings_hold_among_the_weights():
    weights = olsim.fit(SEVENTY, fixed="*Coda >> Max").weights
    assert weights["*Coda"] == pytest.approx(weights["Max"], abs=1e-6)
    assert olsim.fit(GANG, "hg", fixed="*b >> *Coda").weights == {"Max": 4, "*b": 3, "*Coda": 2}
    assert [x["pair"] for x in olsim.fit(GANG, "hg", fixed="*b >> Max").conflict] == ["/ba/ ba ~ a"]


def test_weights_that_could_grow_for_ever_get_a_note():
    assert "--sigma" in olsim.fit(GANG).notes[0]
    assert olsim.fit(GANG, sigma=1).notes == []


def test_a_gang_effect_has_weights_and_no_ranking():
    assert not olsim.rank(GANG).consistent
    assert olsim.fit(GANG, "hg").weights == {"Max": 3, "*b": 2, "*Coda": 2}


def test_variation_is_a_conflict_for_harmonic_grammar():
    fit = olsim.fit(SEVENTY, "hg")
    assert (fit.consistent, fit.weights, fit.log_likelihood) == (False, None, None)
    assert fit.conflict[0] == {"pair": "/tat/ tat ~ ta", "margins": {"*Coda": -1, "Max": 1}}
    assert len(fit.conflict) == 2
    assert olsim.fit(SEVENTY, "hg", most_frequent=True).consistent


def solved(margins):
    margins = [row for row in margins if row.any()]
    if not margins:
        return 0
    found = linprog(np.ones(len(margins[0])), A_ub=-np.array(margins), b_ub=[-1] * len(margins))
    return found.fun if found.success else None


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_the_weights_are_lightest_or_the_conflict_is_smallest(seed):
    random = np.random.default_rng(seed)
    margins = [row for row in random.integers(-2, 3, (9, 4)) if row.max() > 0][:7]
    marks = np.array([[(-row).clip(0), row.clip(0)] for row in margins])
    fit = olsim.fit(rows(marks, np.array([[1, 0]] * len(marks))), "hg")
    assert fit.consistent == (solved(margins) is not None)
    if fit.consistent:
        assert sum(fit.weights.values()) == pytest.approx(solved(margins))
        assert min(margins @ np.array(list(fit.weights.values()))) > 0.999
        return
    shown = [np.array([x["margins"].get(name, 0) for name in NAMES]) for x in fit.conflict]
    assert solved(shown) is None
    assert all(solved(fewer) is not None for fewer in combinations(margins, len(shown) - 1))


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_harmonic_grammar_finds_parses_whenever_some_fit(seed):
    marks = np.random.default_rng(seed).permutation(60).reshape(3, 5, 4)[:, :4]
    fit = olsim.fit(rows(marks, np.array([[1, 0, 0, 0]] * 3), [0, 0, 1, 1]), "hg")
    parsings = (
        [
            rival - tableau[x]
            for tableau, x in zip(marks, parses, strict=True)
            for rival in tableau[2:]
        ]
        for parses in product((0, 1), repeat=3)
    )
    assert fit.consistent == any(solved(margins) is not None for margins in parsings)
    assert all(row["predicted"] == row["observed"] for row in fit.predictions)


def test_the_fitted_grammar_can_be_written(tmp_path):
    fit = olsim.fit(SEVENTY, output=tmp_path / "g.OTGrammar")
    ranking = olsim.rank(tmp_path / "g.OTGrammar")
    assert (ranking.strategy, ranking.values) == ("MaximumEntropy", fit.weights)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (SEVENTY, {"model": "maxnet"}, "did you mean 'maxent'"),
        (SEVENTY, {"model": "hg", "sigma": 1}, "hg has none"),
        (SEVENTY, {"mu": 2}, "a mu but no sigma"),
        (SEVENTY, {"sigma": 0}, "a sigma of"),
        (SEVENTY, {"sigma": {"Mxa": 1}}, "sigma: unknown constraint 'Mxa'"),
        (SEVENTY, {"sigma": "wide"}, "give a number"),
        (SEVENTY, {"output": "g.csv"}, "an .OTGrammar or a .tex"),
        ("broihier-cycle", {}, "bare ERCs have none"),
        ([SEVENTY[0], ["x", "a", 0, 1, 0], ["", "b", 0, 0, 1]], {}, "nothing is heard"),
    ],
)
def test_a_bad_request_names_its_cause(source, options, message):
    with pytest.raises(olsim.OlsimError, match=message):
        olsim.fit(source, **options)

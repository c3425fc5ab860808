"""Each kind of grammar against brute force."""

from itertools import chain, permutations, product
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olsim.ot.bits import members
from olsim.ot.grammars.stack import Stack
from olsim.ot.grammars.stochastic import Stochastic
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.hierarchy import by_value
from olsim.ot.tableau import Tableau

WIDTH = 4


def tableau_of(rows):
    return Tableau("in", [f"out{i}" for i in range(len(rows))], rows)


tableaux = st.lists(st.tuples(*[st.integers(0, 2)] * WIDTH), min_size=1, max_size=6).map(tableau_of)


def shares_under(ranking, tableau):
    marks = [tuple(row) for row in tableau.violations[:, list(ranking)].tolist()]
    best = np.array([row == min(marks) for row in marks])
    return best / best.sum()


@settings(max_examples=60)
@given(tableaux, st.tuples(*[st.integers(0, 2)] * WIDTH))
def test_strata_make_each_refinement_equally_likely(tableau, levels):
    hierarchy = by_value(levels)
    refinements = product(*(permutations(members(stratum)) for stratum in hierarchy))
    expected = np.mean([shares_under(chain(*orders), tableau) for orders in refinements], axis=0)
    assert Stratified(hierarchy).distribution(tableau) == pytest.approx(expected)


def test_pooled_marks_can_pick_a_candidate_that_no_refinement_does():
    tableau = tableau_of([[3, 0], [1, 1], [0, 3]])
    assert Stratified((3,), pooled=True).distribution(tableau).tolist() == [0, 1, 0]


@settings(max_examples=25)
@given(st.lists(tableaux, min_size=1, max_size=3), st.tuples(*[st.floats(95, 105)] * WIDTH))
def test_stochastic_ot_gives_the_shares_of_its_noisy_rankings(some, values):
    noisy = np.random.default_rng(0).normal(values, 2, (40_000, WIDTH))
    codes = np.argsort(-noisy) @ WIDTH ** np.arange(WIDTH)
    _, first, counts = np.unique(codes, return_index=True, return_counts=True)
    rankings = np.argsort(-noisy[first])
    expected = np.concatenate([counts @ [shares_under(r, t) for r in rankings] for t in some])
    grammar = Stochastic(values, 2.0)
    sampled = Stack(some, evaluations=10_000)
    sampled.eliminations = None
    assert grammar.shares(Stack(some)) == pytest.approx(expected / len(noisy), abs=0.01)
    assert grammar.shares(sampled) == pytest.approx(expected / len(noisy), abs=0.02)


@pytest.mark.parametrize("gap", [0, 0.6, 5, 12, 1e6])
def test_two_constraints_swap_as_the_normal_distribution_says(gap):
    shares = Stochastic((100 + gap, 100), 2.0).distribution(tableau_of([[0, 1], [1, 0]]))
    right = NormalDist(0, 8**0.5).cdf(gap)
    assert shares == pytest.approx([right, 1 - right], abs=1e-6)


def test_maxent_is_a_softmax_of_harmony_and_picks_bounded_candidates():
    tableau = tableau_of([[1, 0], [0, 2], [1, 1]])
    odds = np.exp([-2.0, -1.0, -2.5])
    shares = Weighted((2, 0.5), "MaximumEntropy").distribution(tableau)
    assert shares == pytest.approx(odds / odds.sum())


@pytest.mark.parametrize(
    ("strategy", "shares"),
    [
        ("HarmonicGrammar", [0, 1, 0]),
        ("LinearOT", [0.5, 0.5, 0]),
        ("PositiveHG", [1, 0, 0]),
        ("ExponentialHG", [1, 0, 0]),
    ],
)
def test_strategies_differ_in_how_a_value_becomes_a_weight(strategy, shares):
    tableau = tableau_of([[1, 0], [2, 0], [1, 1]])
    assert Weighted((-1, 3), strategy).distribution(tableau).tolist() == shares


def test_weights_that_differ_only_by_rounding_tie():
    tableau = tableau_of([[1, 1, 0], [0, 0, 1]])
    assert Weighted((0.1, 0.2, 0.3)).optima(tableau) == 0b11


def test_noisy_hg_adds_noise_to_each_weight():
    shares = Weighted((10, 4), noise=2).distribution(tableau_of([[0, 2], [1, 0]]))
    assert shares[0] == pytest.approx(NormalDist(0, 20**0.5).cdf(2), abs=0.005)


def test_a_sample_follows_the_distribution():
    tableau = tableau_of([[1, 1], [0, 1], [1, 0]])
    assert Stratified((3,)).sample(tableau, np.array([0, 0.49, 0.5, 0.99])) == [1, 1, 2, 2]

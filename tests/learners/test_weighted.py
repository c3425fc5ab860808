"""Harmonic Grammar and MaxEnt learners, Praat's settings, and the ways of parsing."""

from collections import Counter

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

import olsim
from olsim.learners.events.ranking import Erred, Parsed
from olsim.learners.events.stochastic import Adjusted
from olsim.ot.errors import OlsimError
from olsim.ot.grammars.chosen import Chosen
from olsim.ot.grammars.noise import normal_deviates
from olsim.ot.grammars.stack import Stack
from olsim.ot.grammars.stochastic import Stochastic
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.tableau import Tableau
from olsim.sim.run.simulator import Simulator

STRATEGIES = (
    *("OptimalityTheory", "HarmonicGrammar", "LinearOT", "PositiveHG", "ExponentialHG"),
    *("MaximumEntropy", "ExponentialMaximumEntropy"),
)


def table(constraints, **inputs):
    """Each input has {candidate: (frequency, marks)}."""
    tableaux = [
        {
            "input": input,
            "candidates": {name: marks for name, (_, marks) in rows.items()},
            "frequencies": {name: count for name, (count, _) in rows.items() if count},
        }
        for input, rows in inputs.items()
    ]
    return {"constraints": list(constraints), "tableaux": tableaux}


def simulate(learner, scenario, **keys):
    return Simulator(olsim.Scenario.load(scenario, keys).condition(learner)).run(range(1))


def events(kind, learner, scenario, **keys):
    runs = simulate(learner, scenario, **keys)
    steps = (runs.reactions[reaction] for reaction in runs.steps.reaction[1:])
    return [event for step in steps for event in step if isinstance(event, kind)]


def final_values(learner, scenario, **keys):
    return simulate(learner, scenario, **keys).scores[0].values


GANG = table(
    ["Faith", "A", "B"],
    a={"a": (1, [0, 1, 0]), "_": (0, [1, 0, 0])},
    b={"b": (1, [0, 0, 1]), "_": (0, [1, 0, 0])},
    ab={"ab": (0, [0, 1, 1]), "_": (1, [1, 0, 0])},
)


def test_a_gang_effect_is_learned_by_weights_and_by_no_ranking(db):
    runs = olsim.run(GANG, ["hg-gla", "maxent", "bcd"], db=db)
    assert [run.outcome for run in runs] == ["converged", "converged", "inconsistent"]
    faith, a, b = runs[0].values.values()
    assert max(a, b) < faith < a + b


def test_maxent_matches_frequencies_that_need_a_bounded_candidate():
    scenario = table("AB", x={"a": (80, [0, 1]), "b": (20, [1, 1])})
    weight, _ = final_values("maxent", scenario)
    assert 1 / (1 + np.exp(-weight)) == pytest.approx(0.8, abs=0.04)


def test_a_weight_moves_by_the_difference_in_marks_and_stops_at_zero():
    scenario = table("ABC", x={"a": (1, [0, 2.5, 3]), "b": (0, [1.5, 0, 0])})
    keys = {"values": {"A": 1, "B": 20, "C": 2}, "plasticity": 1, "budget": 1}
    assert final_values("hg-gla", scenario, **keys) == (2.5, 17.5, 0)


def test_a_fixed_ranking_holds_at_zero():
    scenario = table("AB", x={"a": (1, [1, 0]), "b": (0, [0, 0])}) | {"fixed": "A >> B"}
    assert final_values("hg-gla", scenario, plasticity=1, budget=100) == (1, 0)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("leak", "fixed"), [(0, "1 1 4"), (0.01, "0")])
def test_an_update_is_praat_s(strategy, leak, fixed, tmp_path):
    path = tmp_path / "g.OTGrammar"
    path.write_text(
        f'"ooTextFile"\n"OTGrammar 2"\n<{strategy}> {leak} 5\n'
        '"A" 9 9 1 "B" 0.25 0.25 0.5 "C" 3 3 2 "D" 8.7 8.7 1 "E" 2 2 0\n'
        f'{fixed} 1\n"x" 2 "a" 3 3 0 1 1 "b" 0 0 1 1 0\n'
    )
    grammar = parselmouth.read(str(path))
    call(grammar, "Learn one", "x", "a", 0.0, "Symmetric all", 0.5, 0.0, "yes")
    pairs = tmp_path / "p.PairDistribution"
    pairs.write_text('"ooTextFile"\n"PairDistribution"\n1 "x" "a" 1\n')
    scenario = {"data": path, "distribution": pairs}
    ours = final_values("gla", scenario, evaluation_noise=0, plasticity=0.5, budget=1)
    assert ours == pytest.approx([call(grammar, "Get ranking value", c) for c in range(1, 6)])


def test_fixed_rankings_hold_among_the_values_and_not_under_noise():
    scenario = table("AB", x={"a": (1, [0, 1]), "b": (0, [1, 0])}) | {"fixed": "A >> B"}
    keys = {"values": {"A": 100, "B": 99}, "budget": 500}
    a, b = final_values("gla", scenario, **keys)
    assert a - b > 4
    assert final_values("gla", scenario, fixed_rankings="evaluations", **keys) == (100, 99)


@pytest.mark.parametrize("learner", ["gla", "hg-gla", "maxent"])
def test_a_learner_s_outputs_have_its_grammar_s_distribution(learner):
    """Many candidates are bounded, and weights are often 0, so that they tie."""
    marks = np.random.default_rng(1).integers(0, 3, (40, 3)).tolist()
    rows = {f"o{x}": (0, row) for x, row in enumerate(marks)} | {"heard": (1, [40, 40, 40])}
    scenario = table("ABC", x=rows)
    keys = {"values": {"A": 1, "B": 0.5, "C": 2}, "plasticity": 0, "budget": 3000}
    losers = Counter(error.loser for error in events(Erred, learner, scenario, **keys))

    condition = olsim.Scenario.load(scenario, keys).condition(learner)
    grammar = Adjusted((1, 0.5, 2)).apply(condition.learner.blank()).grammar
    tableau = condition.community.meant[0].mappings[0].tableau
    gaps = Counter()
    for name, share in zip(tableau.candidates, grammar.distribution(tableau), strict=True):
        gaps[tuple(rows[name][1])] += share - losers[name] / 3000  # twins count together
    assert max(map(abs, gaps.values())) < 0.03


HIDDEN = {
    "constraints": ["A", "B", "C"],
    "values": {"A": 10, "B": 10, "C": 9},
    "tableaux": [
        {
            "input": "x",
            "candidates": {"p1": [0, 1, 1], "p2": [1, 0, 0], "other": [0, 1, 0]},
            "overt": {"p1": "heard", "p2": "heard"},
            "frequencies": {"heard": 1},
        }
    ],
}


@pytest.mark.parametrize(("parsing", "share"), [("rip", 1), ("rrip", 0.5), ("eip", 0)])
def test_the_parse_of_a_form_that_was_got_wrong(parsing, share):
    """It errs when A outranks B, so that p1 is the better parse, though p1 never wins."""
    scenario = HIDDEN | {"values": {"A": 10, "B": 10, "C": -50}}
    errors = events(Erred, "gla", scenario, parsing=parsing, plasticity=0, budget=1500)
    assert np.mean([error.winner == "p1" for error in errors]) == pytest.approx(share, abs=0.06)


def test_maxent_draws_its_expected_parse_exactly():
    scenario = HIDDEN | {"values": {"A": 21, "B": 0, "C": 20}}
    errors = events(Erred, "maxent", scenario, parsing="eip", plasticity=0, budget=1500)
    share = np.mean([error.winner == "p1" for error in errors])
    assert share == pytest.approx(1 / (1 + np.exp(-1)), abs=0.04)


def test_eip_makes_no_update_when_no_output_sounds_right():
    scenario = HIDDEN | {"values": {"A": 100, "B": 0, "C": 0}}
    found = events((Erred, Parsed, Adjusted), "gla", scenario, parsing="eip", budget=2)
    assert list(map(type, found)) == [Erred, Erred]


@pytest.mark.parametrize(
    ("learner", "keys", "cause"),
    [
        ("gla", {"parsing": "eip", "evaluation_noise": 0}, "needs evaluation_noise"),
        ("maxent", {"parsing": "rrip"}, "'rrip' is 'rip'"),
        ("maxent", {"strategy": "LinearOT"}, "one of MaximumEntropy"),
        ("gla", {"plasticities": {"Z": 1}}, "unknown constraint 'Z'"),
        ("gla", {"fixed_rankings": "evaluations"}, "no ranking is fixed"),
    ],
)
def test_a_setting_that_cannot_act_is_refused(learner, keys, cause, db):
    with pytest.raises(OlsimError, match=cause):
        olsim.run(HIDDEN, [learner], db=db, **keys)


def test_sampled_chances_are_those_of_evaluating_every_candidate():
    random = np.random.default_rng(0)
    sizes = (1, 2, 9, 9, 60, 150)
    names = [f"o{x}" for x in range(max(sizes))]
    tableaux = [Tableau("x", names[:size], random.integers(0, 3, (size, 9))) for size in sizes]
    stack = Stack(tableaux, 300)
    values = tuple(random.normal(2, 2, 9))
    chosen = Chosen(stack, np.arange(0, len(stack), 2))

    ranked = Stochastic(values, 2.0)
    assert not ranked.exact(stack)
    assert ranked.chances(chosen) == pytest.approx(ranked.shares(stack)[chosen.rows])

    weights = np.maximum(normal_deviates(300, 9) * 2 + values, 0).T
    penalties = [tableau.violations @ weights for tableau in tableaux]
    best = [np.isclose(own, own.min(axis=0), rtol=1e-12) for own in penalties]
    shares = np.concatenate([(tied / tied.sum(axis=0)).mean(axis=1) for tied in best])
    weighted = Weighted(values, "LinearOT", 2.0)
    assert weighted.chances(chosen) == pytest.approx(shares[chosen.rows], abs=1.5 / 300)

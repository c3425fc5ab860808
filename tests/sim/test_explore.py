import tomllib
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsim
from olsim.log.connection import open_log
from olsim.report.exploration import StateGraph
from olsim.sim.explore import limits
from olsim.sim.explore.explorer import explore
from olsim.sim.explore.strategies import erc_scenarios
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.simulator import Simulator

RUNS = 3000


def test_broihiers_cycle_exactly(cli):
    broihier = cli.json("explore", "broihier-cycle", "--learner", "broihier")
    assert (broihier["states"], broihier["p_converge"], len(broihier["traps"])) == (16, 0.8, 5)
    assert broihier["witness_forms"] == ["A >> B"]
    (run,) = cli.json("run", broihier["witness"])["runs"]
    assert (run["learner"], run["outcome"]) == ("broihier", "cycled")
    cd = cli.json("explore", "broihier-cycle", "--learner", "cd")
    assert (cd["states"], cd["p_converge"], cd["witness"]) == (13, 1, None)
    assert len(cli.json("query", "traps")) == 5
    assert (
        "4/5" in cli("explore", "broihier-cycle", "-l", "broihier", "--order", "reshuffled").stdout
    )


def agrees_with_sampling(scenario, learner, budget=None):
    condition = olsim.Scenario.load(scenario, {"budget": budget or 400}).condition(learner)
    exact = explore(condition, budgeted=budget is not None)
    runs = Simulator(condition).run(range(RUNS), steps=False)
    s = runs.summaries
    counts = Counter(Outcome(outcome).name for outcome in s.outcome)
    assert {name: n / RUNS for name, n in counts.items()} == pytest.approx(
        {name: p for name, p in exact.outcomes.items() if name in counts or p > 0.003}, abs=0.04
    )
    converged = s.outcome == Outcome.converged
    finals = Counter(runs.scores[score].hierarchy for score in s.score[converged])
    for hierarchy, count in finals.items():
        ending = [x for x in exact.states if x.hierarchy == hierarchy and x.outcome == "converged"]
        assert count / RUNS == pytest.approx(sum(x.probability for x in ending), abs=0.04)
    if converged.sum() > 100:
        error = s.forms[converged].std() / converged.sum() ** 0.5
        assert s.forms[converged].mean() == pytest.approx(
            exact.expected_forms, abs=5 * error + 0.02
        )


@settings(max_examples=40)
@given(
    erc_scenarios(constraints=5, ercs=4),
    st.sampled_from(["cd", "broihier", "conservative", "bcd"]),
    st.sampled_from(["sampled", "reshuffled"]),
    st.sampled_from([0, 0, 0.05]),
    st.sampled_from([(True, None), (True, 5), (False, 5), (False, 30)]),
)
def test_sampling_agrees_on_random_problems(scenario, learner, order, noise, ending):
    stop_early, budget = ending
    keys = {"order": order, "noise": noise, "stop_early": stop_early}
    agrees_with_sampling(scenario | keys, learner, budget)


@pytest.mark.parametrize("learner", ["broihier", "conservative", "bcd"])
def test_sampling_agrees_with_several_speakers(learner):
    speakers = [
        {"frequencies": [5, 1, 1, 2, 1], "opening": ["C >> D"]},
        {"forms": ["A >> C", "A >> D"], "rate": 0.5, "onset": 3, "noise": 0.1 * (learner == "bcd")},
    ]
    agrees_with_sampling(
        olsim.Scenario.load("broihier-cycle", {"speakers": speakers, "order": "sampled"}), learner
    )


def test_a_witness_replays_noise(cli):
    found = cli.json("explore", "gangs", "-l", "bcd", "--set", "noise=0.1", "--set", "budget=9")
    assert 0 < found["outcomes"]["inconsistent"] < 1
    assert cli.json("run", found["witness"])["runs"][0]["outcome"] == "inconsistent"


def test_a_witness_never_replaces_a_file(cli):
    mine = cli.folder / "broihier-cycle-broihier-witness.toml"
    mine.write_text("mine")
    assert cli.json("explore", "broihier-cycle", "-l", "broihier")["witness"] != str(mine)
    assert "exists" in cli.error("explore", "broihier-cycle", "-l", "broihier", "-o", mine)
    assert mine.read_text() == "mine"


def test_too_many_states_points_to_sweep(monkeypatch, db):
    monkeypatch.setattr(limits, "MAX_STATES", 10)
    with pytest.raises(olsim.OlsimError, match="olsim sweep"):
        olsim.explore("broihier-cycle", "cd", db=db)


def test_the_hunt_finds_a_broihier_cycle_unaided(cli):
    found = cli.json("hunt", "--learner", "broihier")
    assert len(found["counterexample"]["ercs"]) <= 5
    broihier, cd = cli.json("run", found["scenario"], "-l", "broihier", "-l", "cd")["runs"]
    assert (broihier["outcome"], broihier["data_consistent"]) == ("cycled", True)
    assert cd["outcome"] == "converged"


def test_the_hunt_finds_none_for_cd():
    assert not olsim.hunt("cd", tries=400).found


def test_the_other_properties(tmp_path, db):
    order = olsim.hunt("broihier", "order-independent", output=tmp_path / "order.toml")
    assert olsim.sweep(order.scenario, db=db)["broihier"].distinct_grammars > 1
    low = olsim.hunt("cd", "max-r", output=tmp_path / "r.toml")
    assert tomllib.loads((tmp_path / "r.toml").read_text("utf-8"))["initial"] == "M >> F"
    best = olsim.rank(low.scenario, algorithm="max-r")
    assert olsim.run(low.scenario, db=db)[0].r_measure < best.r_measure


def test_a_trap_may_be_entered_in_the_middle_of_a_pass(tmp_path, db):
    keys = {"order": "reshuffled", "witness": tmp_path / "way.toml"}
    found = olsim.explore("broihier-cycle", "broihier", db=db, **keys)
    assert (len(found.traps), found.witness_forms) == (5, ["A >> B"])
    assert olsim.run(found.witness, db=db)[0].outcome == "cycled"


@pytest.mark.parametrize("order", ["sampled", "reshuffled"])
def test_the_whole_budget_is_followed_exactly(order):
    scenario = {"constraints": ["A", "B"], "ercs": {"one": "W L"}, "noise": 0.1, "order": order}

    def outcomes(learner, budget):
        keys = {"budget": budget, "stop_early": False}
        return explore(olsim.Scenario.load(scenario, keys).condition(learner)).outcomes

    assert outcomes("bcd", 400) == {"inconsistent": 1}
    assert outcomes("bcd", 3) == pytest.approx(
        {"converged": 0.9**3, "exhausted": 0.1**3, "inconsistent": 1 - 0.9**3 - 0.1**3}
    )
    assert outcomes("cd", 10_000_000) == {"converged": 0.9, "exhausted": 0.1}


def test_explore_says_what_the_grammar_admits(cli):
    found = olsim.explore("pbs-voicing", "bcd", db=cli.folder / "api.duckdb")
    assert found.p_overgenerate == found.p_converge == 1
    assert all("abza" in grammar["extra_forms"] for grammar in found.grammars)
    assert "abza" in cli("explore", "pbs-voicing", "-l", "bcd").stdout
    assert olsim.explore("gangs", "bcd", db=cli.folder / "api.duckdb").p_overgenerate is None


@pytest.mark.parametrize(
    "keys",
    [{"seed": 1}, {"probe_every": 2}, {"order": "listed"}, {"rate": 2}, {"plasticity": 1}],
    ids=lambda keys: next(iter(keys)),
)
def test_a_setting_that_explore_cannot_obey_is_refused(keys, db):
    with pytest.raises(olsim.OlsimError, match=r"no effect|fixed orders"):
        olsim.explore(olsim.Scenario.load("broihier-cycle", keys), "cd", db=db)


def test_explore_obeys_a_budget(db):
    found = olsim.explore("broihier-cycle", "cd", budget=1, db=db)
    assert (found.outcomes, found.states, found.budget) == ({"exhausted": 1}, 4, 1)


@pytest.mark.parametrize(
    ("scenario", "learner", "keys"),
    [("stress-length", "conservative", {"language": 10}), ("broihier-cycle", "broihier", {})],
)
def test_the_way_that_is_drawn_is_the_witness(scenario, learner, keys, tmp_path, db):
    found = olsim.explore(scenario, learner, witness=tmp_path / "way.toml", db=db, **keys)
    with open_log(db) as log:
        page = StateGraph(log, olsim.query("FROM explorations", db=db)[0])
        way = {move.source: move for move in page.moves if move.witnessed}
    (node,) = way.keys() - {move.target for move in way.values()}
    assert node.start
    for form in found.witness_forms:
        assert way[node].forms[0] == form
        node = way[node].target
    assert node.trap

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import olsim
from olsim.learners.events.ranking import Erred
from olsim.ot.con import Con
from olsim.sim.explore.strategies import erc_scenarios, tableau_scenarios
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.simulator import Simulator
from tests import brute_force as bf


def simulate(scenario, learner, **keys):
    runs = Simulator(olsim.Scenario.load(scenario, keys).condition(learner)).run(range(1))
    events = [event for number in runs.steps.reaction for event in runs.reactions[number]]
    return Outcome(runs.summaries.outcome[0]).name, runs.scores[0].hierarchy, events


@given(erc_scenarios(), st.data())
def test_cd_converges_on_consistent_data_from_any_start(scenario, data):
    con = Con.of(scenario["constraints"])
    initial = con.show_hierarchy(data.draw(bf.hierarchies(con)))
    outcome, hierarchy, _ = simulate(scenario, "cd", initial=initial)
    assert outcome == "converged"
    fitting = bf.rankings(con, map(con.parse_erc, scenario["ercs"].values()))
    assert set(bf.refinements(hierarchy)) <= set(fitting)


@pytest.mark.parametrize(
    ("learner", "ties"),
    [("cd", "conflict"), *product(["mrcd", "bcd", "lfcd"], ["conflict", "consistency"])],
)
@given(tableau_scenarios())
def test_every_refinement_of_a_converged_hierarchy_is_right(learner, ties, document):
    scenario = olsim.Scenario.load(document)
    outcome, hierarchy, _ = simulate(scenario, learner, ties=ties)
    assert outcome == "converged"
    for ranking in bf.refinements(hierarchy):
        found = tuple(bf.winners(tableau, ranking) for tableau in scenario.universe.tableaux)
        assert found == scenario.community().target


def test_the_three_tie_policies():
    candidates = {"win": [0, 1, 0], "conflicting": [2, 0, 0], "beaten": [0, 0, 2]}
    scenario = {
        "constraints": ["A", "B", "C"],
        "tableaux": [{"input": "x", "winner": "win", "candidates": candidates}],
    }

    def losers(learner, ties, **keys):
        events = simulate(scenario | keys, learner, ties=ties)[2]
        return [event.loser for event in events if isinstance(event, Erred)]

    assert losers("mrcd", "pool") == []
    assert losers("mrcd", "conflict") == ["conflicting"]
    assert losers("mrcd", "consistency") == ["conflicting", "beaten"]
    assert losers("mrcd", "consistency", fixed=["C >> B"]) == ["conflicting"]
    with pytest.raises(olsim.OlsimError, match="stores no ERCs"):
        losers("cd", "consistency")


def test_the_loser_is_the_most_harmonic_error_and_the_earliest_on_a_tie():
    candidates = {"win": [3, 0, 0], "worse": [0, 2, 0], "first": [0, 1, 0], "second": [0, 0, 1]}
    tableau = {"input": "x", "winner": "win", "candidates": candidates}
    events = simulate({"constraints": ["A", "B", "C"], "tableaux": [tableau]}, "cd")[2]
    assert events[1].loser == "first"


def test_conservatism_draws_between_the_two_readings_and_logs_both(db):
    sweep = olsim.sweep(
        "losing-track", ["conservative"], orders=200, vary={"order": ["listed"]}, db=db
    )
    both = {"F | M1 | M2 | M3", "M1 | F | M3 | M2"}
    assert set(sweep["conservative"].grammars) == both
    (row,) = olsim.query("SELECT DISTINCT alternatives FROM choices WHERE step = 4", db=db)
    assert set(row["alternatives"]) == both


def test_restrictive_admits_the_nine_forms_in_every_order_and_bcd_in_none(db):
    sweep = olsim.sweep("pbs-voicing", orders="all", summary_only=True, jobs=1, db=db)
    assert sweep["restrictive"].runs == sweep["restrictive"].same_inventory == 362_880
    assert sweep["bcd"].overgenerated == {1: 362_880}
    assert [row["form"] for row in olsim.query("overgeneration", db=db)] == ["abza"]


def test_24_rankings_admit_exactly_the_nine_forms():
    scenario = olsim.Scenario.load("pbs-voicing")
    universe, heard = scenario.universe, scenario.community().inventory
    total = [tuple(1 << c for c in ranking) for ranking in bf.rankings(universe.con)]
    assert sum(universe.inventory(universe.winners(h)) == heard for h in total) == 24

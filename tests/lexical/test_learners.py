"""Retraction, failure and limits, on small paradigms."""

import pytest

import olsim
from olsim import OlsimError, Scenario
from olsim.learners.events.lexical import Retracted
from olsim.learners.events.ranking import Dropped, Noted
from olsim.learners.lexical import grammars, pairs
from olsim.learners.registry import find_learner
from olsim.ot.errors import TooLargeError
from tests.lexical.support import learn

LEARNERS = ["cpr-lexical", "cpr", "cpr-online", "cpr-search", "odl"]


def heard(words, system="stress-length"):
    return Scenario.load({"system": system, "words": words})


def test_online_retracts_what_rested_on_a_fallen_setting_and_nothing_else():
    words = {"ta-sa": "tá.sa", "pa-ka": "pá.ka", "pa-sa": "pa.sá", "daa-ka": "dáa.ka"}
    before = learn("cpr-online", heard(words)).before("defaults")
    assert before.state.lexicon.table()["pa"] == "--"
    after = learn("cpr-online", heard(words | {"ta-za": "ta.zá"}))
    news = after.events[len(before.events) :]
    retracted = {str(event.slot): event.cause for event in news if isinstance(event, Retracted)}
    assert retracted.pop("ta stress") == "it alternates in ta.zá"
    assert retracted.pop("pa stress") == "it rested on a setting that ta.zá upset"
    assert not [name for name in retracted if name.startswith(("daa", "ka"))]
    dropped = {event.erc for event in news if isinstance(event, Dropped)}
    assert dropped
    assert dropped <= before.state.store.guesses


def test_online_gives_one_grammar_in_every_order_through_the_simulator(db):
    olsim.sweep("merchant-online", ["cpr-online", "cpr"], orders=40, jobs=1, db=db)
    ends = olsim.query("SELECT DISTINCT outcome, hierarchy, lexicon FROM runs", db=db)
    assert [end["outcome"] for end in ends] == ["converged"]


def test_online_learns_phonotactics_before_any_morphology(db):
    (run,) = olsim.run("merchant-online", ["cpr-online"], db=db)
    (first,) = olsim.query("SELECT min(step) AS step FROM morphemes", db=db)
    early = olsim.replay(run.run_id, first["step"] - 1, db=db)
    assert early.ercs
    assert not early.lexicon


@pytest.mark.parametrize("name", LEARNERS)
def test_words_that_no_grammar_gives_end_in_failure(name):
    crossed = {"a-x": "pá.ka", "a-y": "pa.ká", "b-x": "pa.ká", "b-y": "pá.ka"}
    result = learn(name, heard(crossed))
    assert result.state.halted == "failed"
    assert all(erc.holds(result.state.hierarchy) for erc in result.state.ercs)
    assert any("No grammar fits" in e.note for e in result.of(Noted)) == (name == "cpr-search")


@pytest.mark.parametrize("name", LEARNERS)
def test_noise_and_fixed_rankings(name, db):
    (noisy,) = olsim.run("merchant-2-3", [name], noise=0.3, budget=100, db=db)
    assert noisy.outcome in ("failed", "inconsistent")
    (run,) = olsim.run("merchant-2-3", [name], fixed=["Id(s) >> *V:"], db=db)
    assert run.outcome == "converged"
    for row in olsim.query(f"FROM hierarchies WHERE run_id = {run.run_id}", db=db):
        level = {name: i for i, stratum in enumerate(row["strata"]) for name in stratum}
        assert level["Id(s)"] < level["*V:"]


def test_search_lists_the_grammars_that_fit_equally_well():
    scenario = heard({"pa-ka": "pá.ka", "pa-sa": "pa.sá"})
    result = learn("cpr-search", scenario)
    (note,) = (event.note for event in result.of(Noted))
    assert note.startswith("2 grammars fit equally well")
    assert f"first: {scenario.universe.con.show_hierarchy(result.state.hierarchy)}; " in note


def test_says_when_a_system_is_not_output_driven():
    system = Scenario.load("stress-length").document["system"]
    stressed_length = {"Id(l)/stressed": {"ident": "length", "on": "+stress"}}
    positional = system | {"constraints": system["constraints"] | stressed_length}
    for name in ("odl", "cpr-search"):
        (noted, *_) = learn(name, heard({"pa-ka": "pá.ka"}, positional)).of(Noted)
        assert noted.note.startswith("The system is not output-driven: some ranking maps /")
    assert not learn("odl", heard({"pa-ka": "pá.ka"})).of(Noted)


def test_a_contrast_pair_past_the_limit_is_refused_by_name():
    system = {
        "features": ["f"],
        "morphemes": {"root": 9, "suffix": 1},
        "constraints": {"*f": {"ban": "+f"}, "Id": {"ident": "f"}},
    }
    plus, minus = "[+]" * 10, "[-]" * 10
    scenario = heard({"a-x": plus, "a-y": minus, "b-x": minus, "b-y": plus}, system)
    with pytest.raises(
        TooLargeError, match=r"pair \S+ → .* has 19 unset features; the limit is 18"
    ):
        learn("cpr", scenario)


@pytest.mark.parametrize(
    ("module", "limit"), [(pairs, "MAX_CONTRAST_PAIRS"), (grammars, "MAX_SUPPOSITIONS")]
)
def test_other_limits(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(TooLargeError, match="limit"):
        learn("cpr" if module is pairs else "cpr-search", Scenario.load("merchant-l1"))


@pytest.mark.parametrize("name", LEARNERS)
def test_needs_a_system(name):
    with pytest.raises(OlsimError, match=r"needs a \[system\]"):
        find_learner(name)(Scenario.load("broihier-cycle").universe)

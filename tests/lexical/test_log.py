"""The lexicon learners in the log: views, named queries and explanations."""

from collections import Counter

import pytest

import olsim
from olsim import OlsimError
from olsim.study.explain import Cause

CPR_LEXICAL, CPR, ONLINE, SEARCH, ODL, CD, BROIHIER, BCD = range(1, 9)


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    db = tmp_path_factory.mktemp("lexicon") / "log.duckdb"
    olsim.run("merchant-l1", ["cpr-lexical", "cpr", "cpr-online", "cpr-search", "odl"], db=db)
    olsim.run("broihier-cycle", ["cd", "broihier", "bcd"], db=db)
    return db


def every(causes: list[Cause]):
    for cause in causes:
        yield cause
        yield from every(cause.because)


@pytest.mark.parametrize("run", range(CPR_LEXICAL, ODL + 1))
def test_the_settings_up_to_a_step_are_the_replayed_lexicon(log, run):
    settings = olsim.query(f"FROM lexicon_settings WHERE run_id = {run} ORDER BY step, seq", db=log)
    for step in {settings[len(settings) * i // 3]["step"] for i in range(3)}:
        values = {(r["morpheme"], r["feature"]): r["value"] for r in settings if r["step"] <= step}
        for morpheme, entry in olsim.replay(run, step, db=log).lexicon.items():
            features = ("stress", "length", "aspiration")
            assert entry == "".join(values.get((morpheme, f), "?") for f in features)


def test_each_local_lexicon_has_a_row_with_its_verdict(log):
    trials = olsim.query("FROM lexicon_trials", db=log)
    tests = olsim.query("FROM lexicon_tests", db=log)

    def key(row):
        return row["run_id"], row["step"], row["seq"]

    assert Counter(map(key, tests)) == {key(row): row["tested"] for row in trials}
    fit = Counter(key(row) for row in tests if row["consistent"])
    assert fit == +Counter({key(row): row["consistent"] for row in trials})
    assert len({(key(row), row["lexicon"]) for row in tests}) == len(tests)
    assert all(len(row["lexicon"]) == len(row["unset"]) for row in tests)


def test_what_a_join_adds_is_what_is_stored(log):
    gains = olsim.query("join-gains", db=log, run=CPR)
    stored = olsim.query(f"FROM ercs WHERE run_id = {CPR} AND source LIKE 'the join%'", db=log)
    assert gains
    assert {(r["step"], r["added"]) for r in gains} == {(r["step"], r["erc"]) for r in stored}
    assert not olsim.query("join-gains", db=log, run=CPR_LEXICAL)
    for row in olsim.query("FROM joins", db=log):
        assert len(row["inputs"]) == len(row["lexica"]) > 0
        assert set(row["added"]) <= set(row["ercs"])


def test_a_lexicons_history(log):
    history = olsim.query("lexicon-history", db=log, run=CPR, morpheme="záa")
    assert [(row["reason"], row["entry"]) for row in history] == [
        ("non-alternation", "??-"),
        ("contrast", "?+-"),
        ("default", "-+-"),
    ]


def test_lexica_tested_against_the_whole_space(db):
    olsim.run("merchant-2-3", db=db)
    (row,) = olsim.query("lexica-tested", db=db)
    assert (row["lexica_tested"], row["lexical_space"]) == (24, 4**7)  # Merchant 2008, 2.4


class TestExplain:
    def test_traces_the_length_of_baa_to_a_join(self, log):
        (cause,) = olsim.explain(CPR, "baa length", db=log)
        assert cause.text.startswith("baa length is +: every consistent local lexicon of")
        assert any("the join of" in earlier.text for earlier in cause.because)
        assert olsim.replay(CPR, cause.step, db=log).lexicon["baa"][1] == "+"
        (earlier,) = olsim.explain(CPR, "baa length", at=cause.step - 1, db=log)
        assert earlier.text.startswith("baa length is not set")

    def test_traces_a_wrong_ranking_to_a_default(self, log):
        texts = [cause.text for cause in every(olsim.explain(CPR, "MR >> ML", db=log))]
        assert texts[0] == "MR dominates ML, as its ERCs require"
        assert "záa stress is -: nothing set it, so it has the default" in texts

    @pytest.mark.parametrize("run", range(CPR_LEXICAL, ODL + 1))
    def test_every_cause_is_a_logged_event_no_later_than_its_effect(self, log, run):
        logged = olsim.query(
            f"""SELECT step, morpheme || ' ' || feature || ' is ' || value AS claim
            FROM lexicon_settings WHERE run_id = {run}
            UNION SELECT step, erc FROM ercs WHERE run_id = {run}""",
            db=log,
        )
        causes = olsim.explain(run, db=log)
        links = [(effect, cause) for effect in every(causes) for cause in effect.because]
        assert links
        for effect, cause in links:
            assert any(
                r["step"] == cause.step and cause.text.startswith(r["claim"]) for r in logged
            )
            assert cause.step <= effect.step or "dominates" in effect.text

    def test_a_learner_with_no_store_is_explained_by_its_error(self, log):
        (cause,) = olsim.explain(CD, "C >> D", db=log)
        last = olsim.query(f"FROM errors WHERE run_id = {CD} ORDER BY step DESC LIMIT 1", db=log)[0]
        assert cause.step == last["step"]
        assert [earlier.text for earlier in cause.because] == [f"error: needs {last['erc']}"]

    def test_a_stored_ranking_is_explained_by_the_ercs_that_entail_it(self, log):
        (cause,) = olsim.explain(BCD, "A >> B", db=log)
        assert [earlier.text.split(":")[0] for earlier in cause.because] == ["A >> B"]
        assert "does not dominate" in olsim.explain(BCD, "B >> A", db=log)[0].text

    def test_bad_questions(self, log):
        for run, question, message in [
            (CPR, "baa lenght", "did you mean 'baa length'"),
            (CPR, "MR >> Id(x)", "unknown constraint"),
            (CD, "baa", "no lexicon"),
        ]:
            with pytest.raises(OlsimError, match=message):
                olsim.explain(run, question, db=log)

    def test_the_command(self, log, cli):
        lines = cli("explain", CPR, "baa", "length", "--db", log).stdout.splitlines()
        assert lines[0].startswith("baa length is +")
        assert "the join of" in lines[1]
        (cause,) = cli.json("explain", CPR, "*[+s,-l,-a] >> NoAsp", "--db", log)["explanations"]
        assert cause["text"].startswith("*[+s,-l,-a] dominates NoAsp")
        assert cause["because"]

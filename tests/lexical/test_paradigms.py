"""Paradigms of real words, through every lexicon learner and into the log."""

import json
from random import Random

import pytest

import olsim
from benchmarks.paradigms import paradigm
from olsim import OlsimError, Scenario
from olsim.learners.events.lexical import Aligned, Retracted, Withdrew
from olsim.learners.events.ranking import Noted
from olsim.learners.lexical.derivation import pronounced, tableau_of, underlying
from olsim.learners.lexical.fitting import conflict, fit
from olsim.learners.lexical.spaces import space_of
from olsim.ot.bits import lowest
from tests.lexical.problems import CONSONANT, PROBLEMS, VOWEL, gives, outputs, problem
from tests.lexical.support import learn

BUNDLED = ["final-devoicing", "english-plurals", "vowel-harmony"]
DEVOICING = {
    "*Voiced#": {"ban": ["+voice -sonorant", "#"]},
    "*VTV": {"ban": [VOWEL, "-voice", VOWEL]},
    "Ident": {"ident": "voice"},
}


def devoicing(table, **gen):
    return problem(f"stem _ _-PL\n{table.strip()}", {"change": ["voice"]} | gen, DEVOICING)


def grammar(scenario, state):
    universe = scenario.universe
    return underlying(universe, state.lexicon), universe.con.strata(state.hierarchy)


def check_in_any_order(scenario):
    """Batch and online agree, and an evaluation that uses no ERCs finds every word right."""
    data = list(scenario.community(lexical=True).meant)
    words = [datum.word for datum in data]
    ends = {}
    for name in ("cpr", "cpr-search"):
        state = learn(name, scenario, data).state
        assert not state.halted
        ends[name] = grammar(scenario, state)
        assert gives(scenario, *ends[name], words)
    for seed in range(2):
        Random(seed).shuffle(data)
        assert grammar(scenario, learn("cpr-online", scenario, data).state) == ends["cpr"]
        online = learn("cpr-search", scenario, data, online=True)
        assert grammar(scenario, online.state) == ends["cpr-search"]
    assert gives(scenario, *grammar(scenario, online.before("best grammar").state), words)
    return ends["cpr-search"]


@pytest.mark.parametrize("name", [*PROBLEMS, *BUNDLED])
def test_is_learned_in_batch_and_online(name):
    check_in_any_order(Scenario.load(PROBLEMS.get(name, name)))


@pytest.mark.parametrize("name", ["english", "farsi", "korean", "russian", "samoan", "turkish"])
def test_the_textbook_problems_get_the_textbook_lexica(name, public_data):
    folder = public_data / "paradigms"
    forms, _ = check_in_any_order(Scenario.load(folder / f"{name}.toml"))
    assert forms == json.loads((folder / "analyses.json").read_text("utf-8"))[name]["underlying"]


@pytest.mark.parametrize(
    ("name", "morpheme", "entry", "form"),
    [
        ("english-plurals", "PL", "/(ɪ){s,z}/", "z"),
        ("a prefix that assimilates", "NEG", "/i{m,n,ŋ}/", "in"),
        ("elision on both sides of the stem", "1SG", "/n(a)/", "na"),
        ("epenthesis inside the stem", "a", "/sak(i)l/", "sakl"),
        ("deletion, devoicing and harmony at once", "e", "/mol(d)/", "mold"),
    ],
)
@pytest.mark.parametrize("learner", ["cpr-lexical", "cpr-search"])
def test_what_alternates_is_unset_until_the_words_set_it(learner, name, morpheme, entry, form):
    scenario = Scenario.load(PROBLEMS.get(name, name))
    result = learn(learner, scenario)
    assert result.before("initial lexicon").state.lexicon.table()[morpheme] == entry
    assert result.state.lexicon.table()[morpheme] == f"/{form}/"


def test_syncope_lines_up_the_consonants():
    constraints = {"Max": {"max": True}}
    scenario = problem("stem _ _-PL\na tak tka-n", {"delete": True}, constraints)
    assert learn("cpr", Scenario.load(scenario)).of(Aligned)[1].entry == "/t(a)k(a)/"


def test_a_feature_may_alternate_between_plus_minus_and_zero():
    scenario = {
        "paradigm": [["stem", "_-X"], ["a", "i-t"], ["b", "u-d"], ["c", "a-r"]],
        "system": {
            "features": ["vowel", "high", "back", "voice"],
            "segments": {"i": "++-+", "u": "++++", "a": "+-++", "t": "-00-", "d": "-00+"}
            | {"r": "-000"},
            "gen": {"change": ["voice"]},
            "constraints": {
                "*ud": {"ban": ["u", "t r"]},
                "*ar": {"ban": ["a", "t d"]},
                "Ident": {"ident": "voice"},
            },
        },
    }
    result = learn("cpr-search", Scenario.load(scenario))
    assert result.of(Aligned)[-1].entry == "/{d,r,t}/"
    assert result.state.lexicon.table()["X"] == "/t/"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("english-plurals", {"wug-PL": "wʌɡz", "bik-PL": "bɪks", "tass-PL": "tæsɪz"}),
        ("final-devoicing", {"crab": "krɑp"}),
        ("vowel-harmony", {"smoke-INE-Q": "sɑvussɑko", "wit-Q": "ælykø", "wit-INE-Q": "ælyssækø"}),
    ],
)
@pytest.mark.parametrize("learner", ["cpr", "cpr-search", "odl"])
def test_the_empty_cells_come_out_as_a_speaker_would_have_them(learner, name, expected):
    scenario = Scenario.load(name)
    state = learn(learner, scenario).state
    found = {}
    for gap in scenario.languages.gaps:
        best = tableau_of(scenario.universe, state.lexicon, gap).optima(state.hierarchy)
        word = pronounced(scenario.universe, state.lexicon, gap, lowest(best))
        found[word.name] = word.spelled
        assert outputs(scenario, *grammar(scenario, state), gap, 0) == {word.spelled}
    assert found == expected


def test_what_is_pronounced_is_cut_as_the_paradigm_is():
    scenario = Scenario.load("english-plurals")
    state = learn("cpr", scenario).state
    for word in state.lexicon.words:
        best = tableau_of(scenario.universe, state.lexicon, word.names).optima(state.hierarchy)
        assert pronounced(scenario.universe, state.lexicon, word.names, lowest(best)) == word


def test_online_cpr_takes_back_what_rested_on_an_entry_that_has_grown():
    scenario = Scenario.load("english-plurals")
    result = learn("cpr-online", scenario)
    causes = {str(event.slot): event.cause for event in result.of(Retracted)}
    assert causes["PL voice 1"] == "it has a new allomorph in bʌsɪz"
    assert result.of(Withdrew)


class TestBadInput:
    CROSSED = devoicing("a pat pat-i\nb kot kod-i\nc mil mil-i\nd lud lud-i\ne sap sap-i")

    @pytest.mark.parametrize("online", [False, True])
    def test_the_few_words_that_conflict_are_named_with_the_reason(self, online):
        result = learn("cpr-search", Scenario.load(self.CROSSED), online=online)
        assert result.state.halted == "failed"
        note = result.of(Noted)[-1].note
        assert "pati (a-PL), kot (b), kodi (b-PL) and lud (d) conflict" in note
        assert "pati beats padi only if Ident >> *VTV" in note
        assert "lud beats lut only if Ident >> *Voiced#" in note

    def test_the_search_can_be_called_alone(self):
        scenario = Scenario.load(self.CROSSED)
        arguments = scenario.universe.con, scenario.universe.segments
        words = [datum.word for datum in scenario.community(lexical=True).meant]
        assert fit(*arguments, words) is None
        for spared in conflict(*arguments, words).words:
            assert fit(*arguments, set(conflict(*arguments, words).words) - {spared})

    def test_a_tie_between_two_strings_is_named(self):
        constraints = {"*CC": {"ban": [CONSONANT, CONSONANT]}, "Max": {"max": True}}
        scenario = problem("stem _ _-PL\na pak pa-ti\nb pa pa-ti", {"delete": True}, constraints)
        note = learn("cpr-search", Scenario.load(scenario)).of(Noted)[-1].note
        assert "pati ties with paki" in note

    @pytest.mark.parametrize(
        ("rows", "missing"),
        [
            ("a pat pas-i", "changing t to s needs continuant in gen.change"),
            ("a pa pat-i", "deleting t needs gen.delete = true"),
        ],
    )
    def test_a_word_out_of_reach_is_named_with_what_gen_lacks(self, rows, missing, db):
        with pytest.raises(OlsimError, match=r"no one entry for a reaches pat? and pa[st]i") as e:
            olsim.run(devoicing(rows), db=db)
        assert missing in str(e.value)

    def test_odl_refuses_features_that_do_not_combine_freely(self, db):
        with pytest.raises(OlsimError, match=r"NEG, /i\{m,n,ŋ\}/, do not combine freely"):
            olsim.run(PROBLEMS["a prefix that assimilates"], ["cpr", "odl"], db=db)
        assert not db.exists()

    def test_a_paradigm_needs_segments(self, db):
        scenario = {"system": "stress-length", "paradigm": [["stem", "_"], ["a", "pa"]]}
        with pytest.raises(OlsimError, match=r"need a \[system\] with segments"):
            olsim.run(scenario, db=db)

    def test_noise_makes_words_that_conflict(self, db):
        runs = olsim.run("final-devoicing", noise=0.3, budget=150, online=True, db=db)
        assert [run.outcome for run in runs] == ["failed", "failed"]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    db = tmp_path_factory.mktemp("paradigm") / "log.duckdb"
    runs = olsim.run("english-plurals", online=True, order="shuffled", db=db)
    assert [run.underlying["PL"] for run in runs] == ["z", "z"]
    return db


class TestInTheLog:
    @pytest.mark.parametrize("run", [1, 2])
    def test_sql_has_the_entries_that_replay_has(self, log, run):
        assert olsim.verify(run, db=log) is None
        for step in (5, 20, 59):
            rows = olsim.query(
                f"""SELECT morpheme, entry FROM entries WHERE run_id = {run}
                AND {step} BETWEEN step AND coalesce(last_step, {step})""",
                db=log,
            )
            assert olsim.replay(run, step, db=log).lexicon == dict(map(dict.values, rows))

    def test_a_morpheme_has_one_row_however_many_lengths(self, log):
        rows = olsim.query("FROM morphemes WHERE morpheme = 'PL' AND run_id = 1", db=log)
        assert [(row["units"], row["features"]) for row in rows] == [(2, 2)]

    def test_explain_traces_an_entry_to_its_contrast_pair(self, log):
        (cause,) = olsim.explain(1, "PL", db=log)
        assert cause.text == "PL is /z/: its allomorphs line up as /(ɪ){s,z}/"
        assert cause.because[0].text.startswith("PL present 1 is -: every consistent local lexicon")
        (steady,) = olsim.explain(1, "dog", db=log)
        assert steady.text == "dog is /dɔɡ/: it does not alternate in the words heard"
        assert len(olsim.explain(2, db=log)) > 17

    def test_a_notebook_marks_what_is_unset(self, log):
        html = olsim.replay(1, 58, db=log).lexicon._repr_html_()
        assert '<span class="unset">(ɪ)</span><span class="unset">{s,z}</span>' in html


def test_the_order_of_the_words_changes_the_effort_and_not_the_end(db):
    olsim.sweep("english-plurals", ["cpr-search"], online=True, orders=12, jobs=1, db=db)
    runs = olsim.query("FROM runs", db=db)
    assert len({(run["outcome"], run["hierarchy"], run["lexicon"]) for run in runs}) == 1
    assert len({run["errors"] for run in runs}) > 1


def test_online_work_grows_no_faster_than_the_words():
    def lookups(stems):
        scenario = Scenario.load(paradigm(stems))
        assert not learn("cpr-search", scenario, online=True).state.halted
        asked = space_of(scenario.universe).derivations.cache_info()
        return asked.hits + asked.misses

    assert lookups(80) < 5 * lookups(20)

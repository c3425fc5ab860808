"""`test`: what is scored and never heard, in every kind of scenario."""

import pytest

import olsim
from olsim.ot.errors import OlsimError
from olsim.scenario import Scenario

TABLE = """\
\t\t\tNoCoda\tMax\tOnset
pat\tpa\t1\t0\t1\t0
\tpat\t0\t1\t0\t0
a\ta\t1\t0\t0\t1
\t0\t0\t0\t1\t0
"""
MORE = """\
\t\t\tOnset\tMax\tNoCoda
kap\tka\t3\t0\t1\t0
\tkap\t1\t0\t0\t1
tik\tti\t0\t0\t1\t0
\ttik\t0\t0\t0\t1
"""
FAITHFUL = {"values": {"Ident(voice)": 200, "Max": 200}, "budget": 10}


def heard(run):
    rows = olsim.query(
        f"SELECT DISTINCT form FROM presentations WHERE run_id = {run.run_id}", db=run.db
    )
    return {row["form"] for row in rows}


def test_a_listed_input_is_held_out(tmp_path, db):
    (tmp_path / "t.txt").write_text(TABLE)
    (run,) = olsim.run(tmp_path / "t.txt", ["bcd"], test=["a"], db=db)
    assert heard(run) == {"/pat/ → pa"}
    assert (run.accuracy, run.test_accuracy) == (1, 0)
    assert run.tested == [{"input": "a", "outputs": ["0"], "right": False}]
    dataset = Scenario.load(tmp_path / "t.txt", {"test": ["a"]}).dataset()
    assert dataset.observed == ({"pa": 1}, {})


def test_a_file_of_tableaux_from_the_command_line(cli, tmp_path):
    (tmp_path / "t.txt").write_text(TABLE)
    (tmp_path / "more.txt").write_text(MORE)
    (run,) = cli.json("run", "t.txt", "-l", "bcd", "--test", "more.txt")["runs"]
    assert run["tested"] == [
        {"input": "kap", "outputs": ["ka"], "right": True},
        {"input": "tik", "outputs": ["ti"], "right": None},
    ]
    sweep = cli.json("sweep", "t.txt", "-l", "bcd", "--orders", 2, "--test", "more.txt")
    assert "test_accuracy" in sweep["conditions"][0]["estimates"]


def test_a_distribution_is_tested_by_its_distance(tmp_path, db):
    (tmp_path / "t.txt").write_text(TABLE)
    (tmp_path / "more.txt").write_text(MORE)
    values = {"NoCoda": 200, "Max": 100, "Onset": 0}
    keys = {"values": values, "budget": 10, "test": tmp_path / "more.txt"}
    (run,) = olsim.run(tmp_path / "t.txt", ["gla"], db=db, **keys)
    assert run.test_accuracy == pytest.approx(0.75)


@pytest.mark.parametrize(
    "text", ["*bɛd\nblɪk\nbɑk\n", "Wug test\n\nid,word,rating\n1,*bɛd,2\n2,blɪk,7\n3,bɑk,7\n"]
)
def test_forms_measure_restrictiveness(text, tmp_path, db):
    (tmp_path / "wugs.csv").write_text(text, "utf-8")
    bcd, cd = olsim.run("dutch-phonotactics", ["bcd", "cd"], test=tmp_path / "wugs.csv", db=db)
    assert "bɑk" not in heard(bcd)
    assert (bcd.extra_forms, cd.extra_forms) == (["blɪk"], ["blɪk", "bɛd"])
    assert (bcd.test_accuracy, cd.test_accuracy) == (1, 0.5)
    (gla,) = olsim.run("dutch-phonotactics", ["gla"], test=["*bɛd"], **FAITHFUL, db=db)
    assert gla.test_accuracy < 0.01


def test_the_target_answers_for_an_input_outside_the_base(db):
    (run,) = olsim.run("basic-syllables", ["bcd"], test=["atak"], db=db)
    assert run.tested == [{"input": "atak", "outputs": ["tataki"], "right": True}]


def test_a_word_is_held_out_by_its_morphemes(db):
    words = {"pa-ka": "pá.ka", "pa-sa": "pa.sá", "ta-ka": "tá.ka", "ta-sa": "tá.sa"}
    scenario = {"system": "stress-length", "words": words, "test": ["pa-ka"]}
    (run,) = olsim.run(scenario, ["cpr-search"], db=db)
    assert len(heard(run)) == 3
    assert run.tested[0]["input"] == "pa-ka"
    assert run.test_accuracy == run.tested[0]["right"] == (run.tested[0]["outputs"] == ["pá.ka"])


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (["pit"], "test: unknown input 'pit'"),
        (["pat", "a"], "nothing to hear"),
        ([], "one or more"),
    ],
)
def test_a_bad_test_is_refused(test, message, tmp_path, db):
    (tmp_path / "t.txt").write_text(TABLE)
    with pytest.raises(OlsimError, match=message):
        olsim.run(tmp_path / "t.txt", test=test, db=db)


def test_a_logged_grammar_is_tested_on_segments_that_its_words_lacked(db):
    constraints = {"*Voiced#": {"ban": ["+voice -sonorant", "#"]}, "Ident": {"ident": "voice"}}
    system = {"segments": "ipa", "gen": {"change": ["voice"]}, "constraints": constraints}
    nouns = [["stem", "_", "_-PL"], ["dog", "bat", "bad-a"], ["cat", "pat", "pat-a"]]
    for learner, data in [("bcd", {"overt": ["bat", "ada"]}), ("cpr", {"paradigm": nouns})]:
        (run,) = olsim.run({"system": system, **data}, [learner], db=db)
        found = olsim.predict(run=run.run_id, test=["suz", "tʃid"], db=db).predictions
        assert {("suz", "sus"), ("tʃid", "tʃit")} <= {(p["input"], p["output"]) for p in found}

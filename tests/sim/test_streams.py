"""A corpus is heard once, whole and in order."""

import tracemalloc
from collections import Counter
from itertools import permutations

import pytest

import olsim
from olsim.sim.run import cohort
from olsim.sim.run.simulator import Simulator

CODAS = {
    "constraints": ["*Coda", "Max"],
    "order": "sampled",
    "budget": 2,
    "tableaux": [
        {"input": "tat", "winner": "ta", "candidates": {"ta": [0, 1], "tat": [1, 0]}},
        {"input": "pâp", "winner": "pâ", "candidates": {"pâ": [0, 1], "pâp": [1, 0]}},
        {"input": "ki", "winner": "ki", "candidates": {"ki": [0, 0], "k": [1, 1]}},
    ],
}
TABLE = "speaker,age,token\nMOT,2;0,ki\nFAT,2;6,ta\nMOT,3;0.0,pâ\nSIS,36,ki\n"


def spoken(source, **keys):
    community = olsim.Scenario.load(CODAS, {"stream": source, **keys}).community()
    return [community.data[datum].output for datum in community.stream.data]


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.csv"
    path.write_text(TABLE, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "content",
    [
        "ki\nta\npâ\nki\n".encode(),
        "ki\ntat\npâp\nki".encode(),
        "Token\r\nki\r\n\r\nta\r\npa\u0302\r\nki\r\n".encode("utf-8-sig"),
        '"word"\n"ki"\n"ta"\n"pâ"\n"ki"\n'.encode("cp1252"),
        "ki ta\npâ, ki\n".encode("utf-16"),
        "/ki/ -> ki\ntat → ta\npâ\nki\n".encode(),
        TABLE.encode(),
        "Sarah's corpus\n\nAge (months)\tWords\n1\tki\n2\tta\n\t\n3\tpâ\n4\tki\n".encode(),
        '"speaker";"lemma"\n"A";"ki"\n"A";"ta"\n"B";"pâ"\n"B";"ki"\n'.encode(),
        "input,output\nki,ki\ntat,ta\npâp,pâ\nki,ki\n".encode(),
    ],
    ids=range(10),
)
def test_a_corpus_is_read_however_it_was_saved(content, tmp_path):
    (tmp_path / "corpus.txt").write_bytes(content)
    assert spoken(tmp_path / "corpus.txt") == ["ki", "ta", "pâ", "ki"]


def test_a_corpus_in_memory_and_one_that_varies():
    assert spoken(["ki", "/tat/ → tat", "ta"]) == ["ki", "tat", "ta"]
    assert spoken([{"token": "ta", "speaker": "A"}, {"token": "ki", "speaker": "B"}]) == [
        "ta",
        "ki",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ki\n\nta\nblick\nblick\n", "corpus.txt, line 4: .*'blick'"),
        ("ki\nta blick ki\n", "line 2: .*'blick'"),
        ("age,token\n1,ki\nsoon,ta\n", "line 3: 'soon' is no time"),
        ("age,token\n1,ki\n2,\n", "line 3: the row has no token"),
        ("age,a,b\n1,ki,ta\n", "line 1: head the column"),
        ("token\n", "no tokens"),
        ("", "no tokens"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message, tmp_path):
    (tmp_path / "corpus.txt").write_text(text)
    with pytest.raises(olsim.OlsimError, match=message):
        spoken(tmp_path / "corpus.txt")


def test_a_token_with_two_meanings_is_refused():
    merged = {"input": "tap", "winner": "ta", "candidates": {"ta": [0, 1], "tap": [1, 0]}}
    with pytest.raises(olsim.OlsimError, match=r"line 1: 'ta' could be '/tat/ → ta' or '/tap/"):
        spoken(["ta"], tableaux=[*CODAS["tableaux"], merged])


@pytest.mark.parametrize(
    "keys", [{"order": "sampled"}, {"stop_early": True}, {"rate": 2}, {"budget": 5}], ids=str
)
def test_a_setting_that_a_stream_cannot_obey_is_refused(keys, corpus, db):
    with pytest.raises(olsim.OlsimError, match="stream"):
        olsim.run(CODAS, ["cd"], stream=corpus, db=db, **keys)


def test_every_learner_hears_it_whole_and_the_log_needs_no_file(cli, corpus, db):
    (cli.folder / "codas.csv").write_text(
        "Input,Candidate,Frequency,*Coda,Max\ntat,ta,1,0,1\n,tat,0,1,0\n"
        "pâp,pâ,1,0,1\n,pâp,0,1,0\nki,ki,1,0,0\n,k,0,1,1\n",
        encoding="utf-8",
    )
    runs = cli.json("run", "codas.csv", "--stream", corpus, "-l", "cd", "-l", "gla")["runs"]
    corpus.unlink()
    assert [run["forms"] for run in runs] == [4, 4]
    assert runs[0]["outcome"] == "converged"
    for run in runs:
        sql = f"SELECT time, speaker, output FROM presentations WHERE run_id = {run['run_id']}"
        assert [tuple(row.values()) for row in olsim.query(f"{sql} ORDER BY step", db=db)] == [
            (24, "MOT", "ki"),
            (30, "FAT", "ta"),
            (36, "MOT", "pâ"),
            (36, "SIS", "ki"),
        ]
        assert olsim.verify(run["run_id"], db=db) is None


def test_a_sweep_shuffles_within_a_window_and_a_token_keeps_its_speaker(corpus, db):
    olsim.sweep(CODAS, ["cd"], stream=corpus, vary={"window": [1, 3, 4]}, orders=600, db=db)
    rows = olsim.query(
        """SELECT varied, string_agg(speaker || output, ' ' ORDER BY step) AS heard
        FROM presentations JOIN runs USING (run_id) GROUP BY run_id, varied""",
        db=db,
    )
    tokens = ["MOTki", "FATta", "MOTpâ", "SISki"]
    expected = {
        "window=1": [tokens],
        "window=3": [[*order, "SISki"] for order in permutations(tokens[:3])],
        "window=4": list(permutations(tokens)),
    }
    for varied, orders in expected.items():
        counts = Counter(row["heard"] for row in rows if row["varied"] == varied)
        assert set(counts) == set(map(" ".join, orders))
        assert max(counts.values()) < 2 * 600 / len(orders)
    assert olsim.verify(1500, db=db) is None


@pytest.mark.parametrize("window", [7, 100])
def test_a_shuffle_does_not_depend_on_the_chunks(window, monkeypatch):
    keys = {"stream": ["ki", "ta", "pâ"] * 20, "window": window}
    condition = olsim.Scenario.load(CODAS, keys).condition("cd")
    whole = Simulator(condition).run(range(5, 6)).steps.datum.tolist()
    monkeypatch.setattr(cohort, "_LONGEST_BLOCK", 5)
    chunks = Simulator(condition).chunks(range(4, 7))
    assert [d for chunk in chunks for d in chunk.steps.datum[chunk.steps.run == 1]] == whole
    assert Counter(whole[1:]) == {0: 20, 1: 20, 2: 20}


def test_a_token_takes_a_few_bytes(tmp_path):
    tokens = 60_000
    (tmp_path / "long.csv").write_text("speaker,token\n" + "MOT,ta\nFAT,ki\n" * (tokens // 2))
    spoken(["ta"])
    tracemalloc.start()
    stream = olsim.Scenario.load(CODAS, {"stream": tmp_path / "long.csv"}).community().stream
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(stream.data) == tokens
    assert peak < 40 * tokens


def test_a_word_is_named_by_its_morphemes_or_by_its_spelling():
    scenario = olsim.Scenario.load("merchant-2-3", {"stream": ["tá.ka", "pa-ka", "tá-sá -> tá.sa"]})
    heard = [datum.label for datum in scenario.community(lexical=True).meant]
    assert heard == ["tá-ka → tá.ka", "pa-ka → pá.ka", "tá-sá → tá.sa"]


def test_a_speaker_typed_in_other_capitals_is_the_same_speaker(db):
    stream = [{"token": "ta", "speaker": name} for name in ("MOT", "mot", "FAT")]
    olsim.run(CODAS, ["cd"], stream=stream, db=db)
    heard = olsim.query("SELECT speaker FROM presentations ORDER BY step", db=db)
    assert [row["speaker"] for row in heard] == ["MOT", "MOT", "FAT"]

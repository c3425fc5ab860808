"""Learners who speak to the next generation."""

import subprocess
import sys
from collections import Counter

import pytest
from distributed import LocalCluster

import olsim
from olsim.sim.explore import limits
from olsim.sim.run import cohort
from olsim.sim.sweep import batches

RARE = 0.1
CONTRAST = {
    "constraints": ["*Coda", "F:Max"],
    "tableaux": [
        {"input": "tat", "candidates": {"tat": [1, 0], "ta": [0, 1]}, "frequencies": {"tat": RARE}},
        {"input": "ta", "candidates": {"ta": [0, 0], "t": [1, 1]}, "frequencies": {"ta": 1 - RARE}},
    ],
}
STRESS = {"language": 10, "budget": 12, "generations": 4}
VILLAGE = {"chains": 5, "population": 4, "teachers": 2, **STRESS}
VIEWS = ("runs", "presentations", "revisions", "teachers", "spoken_languages")


def digest(db):
    sums = ", ".join(f"(SELECT sum(hash({view})) FROM {view}) AS {view}" for view in VIEWS)
    return olsim.query(f"SELECT {sums}", db=db)


@pytest.mark.parametrize("keys", [{}, {"target": "F:Max >> *Coda"}], ids=["listed", "target"])
def test_a_rare_contrast_survives_as_the_formula_says(keys, db):
    sizes = {"generations": 5, "chains": 4000, "budget": 15, "summary_only": True}
    (bcd,) = olsim.evolve(CONTRAST, ["bcd"], exact=True, db=db, **sizes, **keys).learners
    formula = [(1 - (1 - RARE) ** 15) ** generation for generation in range(1, 6)]
    assert bcd.exact.same_mapping == pytest.approx(formula, rel=1e-9)
    assert [g.same_mapping / g.runs for g in bcd.generations] == pytest.approx(formula, abs=0.025)
    (merged,) = bcd.exact.settles
    assert bcd.exact.passages[merged] == {merged: 1}
    regained = """FROM agents AS a JOIN teachers USING (run_id)
        JOIN agents AS t ON t.run_id = teacher WHERE a.same_mapping AND NOT t.same_mapping"""
    assert olsim.query(regained, db=db) == []


@pytest.mark.parametrize(
    ("learner", "keys"),
    [("cd", {}), ("conservative", {"noise": 0.05}), ("bcd", {"says": "phonotactics"})],
)
def test_the_exact_chain_agrees_with_sampling(learner, keys, db):
    marks = {"a": [1, 0, 0], "b": [0, 1, 0], "c": [0, 0, 1]}
    tableaux = [
        {"input": input, "candidates": {form: marks[form] for form in forms}}
        for input, forms in {"a": "ab", "b": "bc", "c": "ca"}.items()
    ]
    scenario = {"constraints": list("ABC"), "tableaux": tableaux, "target": "C >> A >> B", **keys}
    chains = 3000
    sizes = {"generations": 3, "chains": chains, "budget": 3, "summary_only": True}
    olsim.evolve(scenario, [learner], exact=True, db=db, **sizes)
    sampled = Counter((a["generation"], a["speaks"]) for a in olsim.query("FROM agents", db=db))
    rows = olsim.query("FROM expected_languages WHERE generation IS NOT NULL", db=db)
    exact = {(row["generation"], row["speaks"]): row["probability"] for row in rows}
    assert len(exact) > 6
    assert sampled.keys() <= exact.keys()
    assert {key: sampled[key] / chains for key in exact} == pytest.approx(exact, abs=0.03)


def test_a_population_of_one_is_a_chain_of_runs(tmp_path, db):
    """Each agent is the plain run of a learner that hears what its teacher's grammar gives."""
    olsim.evolve("stress-length", ["bcd"], chains=3, population=1, db=db, **STRESS)
    scenario = olsim.Scenario.load("stress-length", {"language": 10})
    agents = olsim.query("FROM agents ORDER BY run_id", db=db)
    for agent in agents[3:]:
        sql = f"FROM presentations WHERE run_id = {agent['run_id']} ORDER BY step"
        heard = olsim.query(sql, db=db)
        (teacher,) = (a for a in agents if {a["run_id"]} == {row["teacher"] for row in heard})
        assert (teacher["chain"], teacher["generation"]) == (
            agent["chain"],
            agent["generation"] - 1,
        )
        grammar = olsim.replay(teacher["run_id"], db=db).hierarchy
        con = scenario.universe.con
        for row in heard:
            tableau = scenario.universe.gen.named(row["input"])
            best = tableau.best(tuple(map(con.mask, grammar)), False)
            assert best >> tableau.candidates.index(row["output"]) & 1
        keys = {"language": 10, "stream": [row["form"] for row in heard]}
        (plain,) = olsim.run("stress-length", ["bcd"], db=tmp_path / "plain.duckdb", **keys)
        assert plain.hierarchy == olsim.replay(agent["run_id"], db=db).hierarchy

    keys = {"language": 10, "budget": 12, "order": "sampled", "stop_early": False}
    olsim.sweep("stress-length", ["bcd"], orders=3, db=tmp_path / "sweep.duckdb", **keys)
    sql = "SELECT run_id, step, form FROM presentations WHERE run_id <= 3 ORDER BY ALL"
    assert olsim.query(sql, db=db) == olsim.query(sql, db=tmp_path / "sweep.duckdb")


@pytest.fixture(scope="module")
def village(tmp_path_factory):
    db = tmp_path_factory.mktemp("village") / "log.duckdb"
    olsim.evolve("stress-length", ["cd"], db=db, **VILLAGE)
    return db


def test_a_child_hears_several_living_adults_and_generations_overlap(village):
    rows = olsim.query(
        """SELECT a.run_id, step, teacher, a.chain = t.chain AS same_chain,
            a.generation * 4 + a.member AS pupil, t.generation * 4 + t.member AS adult,
            a.generation = t.generation AS peer
        FROM presentations JOIN agents AS a USING (run_id)
        JOIN agents AS t ON t.run_id = teacher""",
        db=village,
    )
    assert len(rows) == 5 * 4 * 3 * 12
    for row in rows:
        now = row["pupil"] + (row["step"] - 1) * 4 / 12  # in births
        assert row["same_chain"]
        assert row["adult"] + 4 <= now < row["adult"] + 8
    assert any(row["peer"] for row in rows)
    heard = {(row["run_id"], row["teacher"]) for row in rows}
    assert heard <= {tuple(row.values()) for row in olsim.query("FROM teachers", db=village)}
    assert max(Counter(run for run, _ in heard).values()) > 2


def test_no_result_depends_on_batches_chunks_or_jobs(village, tmp_path, monkeypatch):
    olsim.evolve("stress-length", ["cd"], jobs=2, db=tmp_path / "jobs.duckdb", **VILLAGE)
    monkeypatch.setattr(batches, "_MOST_STEPS", 1)
    monkeypatch.setattr(cohort, "_LONGEST_BLOCK", 3)
    olsim.evolve("stress-length", ["cd"], jobs=1, db=tmp_path / "small.duckdb", **VILLAGE)
    assert digest(tmp_path / "jobs.duckdb") == digest(tmp_path / "small.duckdb") == digest(village)


def test_a_cluster_gives_the_same_log(village, db):
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=2, silence_logs=50, **options) as cluster:
        olsim.evolve("stress-length", ["cd"], cluster=cluster.scheduler_address, db=db, **VILLAGE)
    assert digest(db) == digest(village)


def test_an_agent_replays_from_its_events_or_from_its_summary(village, db):
    olsim.evolve("stress-length", ["cd"], summary_only=True, db=db, **VILLAGE)
    for run_id in (3, 47, 80):
        assert olsim.verify(run_id, db=village) is None
        assert olsim.replay(run_id, 7, db=db) == olsim.replay(run_id, 7, db=village)
    assert olsim.explain(80, db=db) == olsim.explain(80, db=village)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_a_killed_evolve_resumes_to_the_same_log(tmp_path, db):
    sizes = {"chains": 40, "population": 2, **STRESS}
    script = f"""
import os, olsim
from olsim.log import writer
writer._MOST_BYTES = writer._PAUSE = 0
flush, turns = writer.Writer.flush, iter(range(12))
def dying(self, **options):
    flush(self, **options)
    if next(turns, None) is None:
        os.kill(os.getpid(), 9)
writer.Writer.flush = dying
olsim.evolve("stress-length", ["cd"], jobs=1, db={str(db)!r}, **{sizes!r})
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -9
    (experiment,) = olsim.query("FROM experiments", db=db)
    assert 0 < experiment["finished_runs"] < experiment["planned_runs"]
    assert experiment["finished_runs"] % 8 == 0
    olsim.evolve(resume=True, db=db)
    olsim.evolve("stress-length", ["cd"], db=tmp_path / "unbroken.duckdb", **sizes)
    assert digest(db) == digest(tmp_path / "unbroken.duckdb")


def test_the_query_names_who_lost_a_contrast_and_what_it_had_not_heard(cli, db):
    olsim.evolve(CONTRAST, ["bcd"], generations=6, chains=30, budget=15, db=db)
    lost = olsim.query("contrasts-lost", db=db)
    first = olsim.query(
        "SELECT min(run_id) AS run_id FROM agents WHERE NOT same_mapping GROUP BY chain", db=db
    )
    assert sorted(row["run_id"] for row in lost) == sorted(row["run_id"] for row in first) != []
    for row in lost:
        assert (row["input"], row["was"], row["now"]) == ("tat", "tat", "ta")
        assert (row["merges_with"], row["unheard"]) == (["ta"], ["/tat/ → tat"])
    (bcd,) = cli.json("evolve", "gangs", "-l", "bcd", "--generations", 2, "--chains", 3)["learners"]
    found = [(g["generation"], g["runs"], g["same_mapping"]) for g in bcd["generations"]]
    assert (bcd["learner"], found) == ("bcd", [(1, 3, 3), (2, 3, 3)])


@pytest.mark.parametrize("learner", ["gla", "maxent", "hg-gla"])
def test_a_grammar_with_values_passes_on_its_variation(learner, db):
    tableau = CONTRAST["tableaux"][0] | {"frequencies": {"tat": 70, "ta": 30}}
    scenario = CONTRAST | {"tableaux": [tableau], "budget": 600}
    olsim.evolve(scenario, [learner], generations=2, chains=8, db=db)
    sql = """SELECT avg((output = 'tat')::INT) AS share FROM presentations
        WHERE teacher IS NOT NULL GROUP BY run_id"""
    shares = [row["share"] for row in olsim.query(sql, db=db)]
    assert sum(shares) / 8 == pytest.approx(0.7, abs=0.1)
    assert len(set(shares)) > 4


@pytest.mark.parametrize(
    ("scenario", "learner"), [("merchant-2-3", "cpr"), ("final-devoicing", "cpr-search")]
)
def test_a_learned_lexicon_speaks(scenario, learner, db):
    sizes = {"generations": 3, "chains": 2, "vary": {"budget": [4, 400]}}
    starved, fed = olsim.evolve(scenario, [learner], db=db, **sizes).learners
    assert [g.same_mapping for g in fed.generations] == [2, 2, 2]
    assert starved.generations[-1].same_mapping == 0
    assert olsim.verify(6, db=db) is None


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"order": "listed"}, "sampled order"),
        ({"stop_early": True}, "whole budget"),
        ({"teachers": 2}, "one adult"),
        ({"generations": 0}, "generations"),
        ({"stream": ["tat"]}, "no stream"),
        ({"exact": True, "population": 2}, "population of 1"),
        ({"exact": True, "learners": ["gla"]}, "cannot be listed"),
    ],
    ids=str,
)
def test_what_evolve_cannot_do_is_refused(keys, message, db):
    with pytest.raises(olsim.OlsimError, match=message):
        olsim.evolve(CONTRAST, db=db, **keys)
    assert not db.exists()


def test_mixtures_that_are_too_large_leave_the_typologys_passages(monkeypatch, db):
    marks = {"a": [1, 0, 0], "b": [0, 1, 0], "c": [0, 0, 1]}
    tableaux = [
        {"input": forms, "candidates": {form: marks[form] for form in forms}}
        for forms in ("ab", "bc", "ca")
    ]
    scenario = {"constraints": list("ABC"), "tableaux": tableaux, "language": 1, "budget": 3}
    sizes = {"generations": 3, "chains": 1, "exact": True, "db": db}
    whole = olsim.evolve(scenario, ["mrcd"], **sizes)["mrcd"].exact
    monkeypatch.setattr(limits, "MAX_NODES", 8)
    partial = olsim.evolve(scenario, ["mrcd"], **sizes)["mrcd"].exact
    assert partial.same_mapping == [whole.same_mapping[0], None, None]
    assert whole.settles
    assert not partial.settles
    assert all(partial.passages[name] == whole.passages[name] for name in "123456")

import subprocess
import sys

import duckdb
import pytest

import olsim
from olsim import bundled


@pytest.fixture
def logged(db):
    return olsim.run("broihier-cycle", db=db)


def alter(db, sql):
    with duckdb.connect(db) as connection:
        connection.execute(sql)


def test_the_views_need_no_olsim(logged, db):
    with duckdb.connect(db, read_only=True) as connection:

        def ask(sql):
            return connection.execute(sql).fetchall()

        assert ask("SELECT learner, outcome, seed FROM runs ORDER BY run_id") == [
            ("broihier", "cycled", 0),
            ("cd", "converged", 0),
            ("bcd", "converged", 0),
        ]
        assert ask(
            "SELECT before, after, cause, demoted FROM revisions WHERE run_id = 1 AND step = 4"
        ) == [("A | D | C | B", "A | C | D | B", "C >> D", ["D"])]
        assert ask(
            "SELECT constraint_name, stratum FROM strata WHERE run_id = 2 AND step = 2 ORDER BY 1"
        ) == [
            ("A", 1),
            ("B", 2),
            ("C", 2),
            ("D", 1),
        ]
        assert ask("SELECT w, l FROM ercs WHERE step = 5") == [(["B", "D"], ["C"])]
        assert ask("SELECT list(error ORDER BY step) FROM presentations WHERE run_id = 1") == [
            ([True] * 5 + [False] * 3,)
        ]


def test_replay_folds_the_log_and_does_not_run_the_learner(logged, db):
    assert str(olsim.replay(1, 0, db=db).hierarchy) == "A, B, C, D"
    assert str(olsim.replay(1, 4, db=db).hierarchy) == "A | C | D | B"
    assert [erc["l"] for erc in olsim.replay(3, 2, db=db).ercs] == [["B"], ["C"]]
    alter(
        db, "UPDATE log_conditions SET learner = 'gone'; UPDATE log_experiments SET document = '{}'"
    )
    assert olsim.replay(2, db=db).hierarchy == logged[1].hierarchy


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        (
            "DELETE FROM event_revised WHERE cause = 'C >> D'",
            "step 4: event 2 in the log is nothing",
        ),
        ("UPDATE event_revised SET cause = 'x' WHERE cause = 'A >> C'", "step 2: event 2"),
        ("UPDATE log_steps SET datum = 0 WHERE step = 7", "step 7: the log has A >> B"),
        ("DELETE FROM log_steps WHERE step = 8", "7 steps"),
        ("UPDATE log_runs SET outcome = 0", "outcome: the log has converged"),
    ],
)
def test_verify_names_the_first_difference(sql, message, logged, db):
    assert olsim.verify(1, db=db) is None
    alter(db, sql)
    assert message in olsim.verify(1, db=db)


def test_a_failed_verify_exits_with_1(logged, cli, db):
    assert "Verified" in cli("replay", 1, "--verify").stdout
    alter(db, "DELETE FROM event_erred")
    assert "step 1" in cli("replay", 1, "--verify", status=1).stderr


def test_the_log_holds_the_scenario_and_is_appended_to(tmp_path, db):
    data = tmp_path / "data.csv"
    data.write_text("ERC,A,F:B\nx,L,W\n")
    first = olsim.run(data, ["cd"], db=db) + olsim.run(data, ["bcd"], db=db)
    data.unlink()
    assert [(run.run_id, olsim.verify(run.run_id, db=db)) for run in first] == [
        (1, None),
        (2, None),
    ]


def test_names_stay_text(db):
    names = ["'); DROP TABLE log_runs; --", 'a"b\\', "[red]{x}", "ʰ😀", "NULL"]
    (run,) = olsim.run({"constraints": names, "ercs": {"'?$1": "WLeeL"}}, ["bcd"], db=db)
    assert (
        run.hierarchy
        == olsim.replay(1, db=db).hierarchy
        == [[names[i] for i in s] for s in ([0, 2, 3], [1, 4])]
    )
    assert olsim.query("first-dominated", a=names[0], b="NULL", db=db)[0]["cause"] == "'?$1"


@pytest.mark.parametrize("kind", ["text", "csv", "other database", "newer", "truncated"])
def test_a_file_that_is_not_a_log_is_refused_untouched(kind, cli, tmp_path):
    path = tmp_path / ("data.csv" if kind == "csv" else "file.duckdb")
    if kind in ("text", "csv"):
        path.write_text("a,b\n1,2\n")
    elif kind == "other database":
        alter(path, "CREATE TABLE runs AS SELECT 1")
    else:
        olsim.run("gangs", db=path)
        if kind == "newer":
            alter(path, "UPDATE olsim_format SET version = 99")
        else:
            path.write_bytes(path.read_bytes()[:20_000])
    before = path.read_bytes()
    message = {"newer": "upgrade olsim", "truncated": "cut short"}.get(kind, "not an olsim log")
    assert message in cli.error("run", "gangs", "--db", path)
    assert message in cli.error("query", "FROM runs", "--db", path)
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX resource limits")
def test_a_full_disk_loses_no_finished_run(logged, cli, db):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (db.stat().st_size + 1_000_000,) * 2)

    sweep = "sweep", "broihier-cycle", "--orders", 100_000, "--jobs", 1
    assert "disk is full" in cli(*sweep, status=2, preexec_fn=limit).stderr
    assert olsim.verify(3, db=db) is None
    assert [x["runs"] for x in cli.json(*sweep, "--resume")["learners"]] == [100_000] * 3


def test_a_closed_pipe_is_no_error_message(cli, db):
    olsim.sweep("broihier-cycle", db=db)
    command = [sys.executable, "-m", "olsim", "query", "FROM presentations", "--format", "csv"]
    with subprocess.Popen(
        command, cwd=cli.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_every_named_query_has_an_answer(db, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for scenario in ("broihier-cycle", "pbs-voicing", "stress-length-aspiration"):
        olsim.run(scenario, db=db)
    olsim.run("pater-wlw", ["gla"], budget=50, db=db)
    olsim.explore("broihier-cycle", "broihier", db=db)
    olsim.evolve("stress-length", ["bcd"], language=10, budget=6, generations=2, chains=2, db=db)
    assert [name for name in bundled.queries() if not olsim.query(name, db=db)] == []


def test_named_queries_give_the_right_answers(db):
    olsim.run("broihier-cycle", db=db)
    olsim.run("initial-state", db=db)
    olsim.sweep("broihier-cycle", orders="all", db=db)

    def ask(name, *columns, **parameters):
        return [tuple(row[c] for c in columns) for row in olsim.query(name, db=db, **parameters)]

    assert ask("trajectory", "hierarchy", run=1)[-2:] == [("A | C | D | B",), ("A | D | C | B",)]
    assert ask("r-over-time", "r_measure", "change", run=4) == [(12, None), (8, -4)]
    assert ask("demotion-causes", "cause", "demoted", run=5) == [
        ("F1 >> M1", ["M1", "F2", "F3", "F4"])
    ]
    assert ask("first-dominated", "step", "cause", run=2, a="C", b="D") == [(4, "C >> D")]
    assert ask("first-dominated", "step", "cause", run=4, a="M1", b="F1") == [(0, None)]
    assert sum(n for (n,) in ask("cycles", "runs")) == 25
    assert ask("learners-compared", "learner", "runs", "cycled")[0] == ("broihier", 1, 1)
    assert (3, "bcd", "broihier", 24) in ask(
        "paired", "experiment_id", "a", "b", "only_a_converged"
    )
    assert (24, 0.2, "exact") in ask("outcomes", "runs", "share", "status")
    assert len(ask("trajectory", "step", run=300)) > 1  # any run, not only the examples

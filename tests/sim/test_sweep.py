import signal
import subprocess
import sys
from functools import partial

import pytest
from distributed import LocalCluster

import olsim

RUNS = "SELECT * EXCLUDE (experiment_id, condition_id) FROM runs ORDER BY run_id"
DIGEST = """SELECT (SELECT bit_xor(hash(r)) FROM runs r) AS runs,
    (SELECT bit_xor(hash(p)) FROM presentations p) AS heard,
    (SELECT count(*) FROM presentations) AS forms,
    (SELECT bit_xor(hash(v)) FROM revisions v) AS revised,
    (SELECT bit_xor(hash(c)) FROM choices c) AS chosen"""
LEARNERS = ["broihier", "conservative"]


def test_24_of_120_orders_cycle(cli):
    found = cli.json("sweep", "broihier-cycle", "--orders", "all")["learners"]
    assert {x["learner"]: x["outcomes"] for x in found} == {
        "broihier": {"converged": 96, "cycled": 24},
        "cd": {"converged": 120},
        "bcd": {"converged": 120},
    }
    broihier = found[0]
    assert broihier["intervals"]["cycled"] == pytest.approx([0.138, 0.280], abs=0.001)
    best = broihier["predictors"][0]
    assert (best["earlier"], best["rate_if_so"], best["rate_if_not"]) == ("A >> B", 0.4, 0)
    (total,) = cli.json("query", "SELECT count(*) n FROM presentations WHERE run_id <= 120")
    assert broihier["forms"] == total["n"]


def test_a_run_of_a_sweep_is_the_run_that_the_simulator_gives(tmp_path):
    keys = {"order": "reshuffled", "noise": 0.1, "seed": 5, "budget": 6}
    full, summary, single = (tmp_path / f"{name}.duckdb" for name in ("full", "summary", "single"))
    olsim.sweep("losing-track", ["conservative"], orders=500, db=full, **keys)
    olsim.sweep("losing-track", ["conservative"], orders=500, summary_only=True, db=summary, **keys)
    (run,) = olsim.run("losing-track", ["conservative"], index=321, db=single, **keys)
    for view in ("presentations", "errors", "revisions", "choices"):
        sql = f"SELECT * EXCLUDE run_id FROM {view} WHERE run_id = {{}} ORDER BY ALL"
        assert olsim.query(sql.format(322), db=full) == olsim.query(sql.format(1), db=single)
    assert olsim.query(RUNS, db=full) == olsim.query(RUNS, db=summary)
    assert olsim.query("FROM presentations", db=summary) == []
    for step in range(run.forms + 1):
        assert olsim.replay(322, step, db=summary) == olsim.replay(322, step, db=full)
    assert olsim.verify(322, db=summary) is None


def test_varying_keys_and_languages(cli):
    (found,) = cli.json(
        *("sweep", "stress-length", "-l", "bcd", "--languages", "3,20", "--orders", 50),
        *("--vary", "noise=0,0.5", "--vary", "ties=conflict,pool"),
    )["learners"]
    assert found["runs"] == 400
    assert found["by_parameters"]["noise=0, ties=conflict"] == {"converged": 100}
    assert found["by_parameters"]["noise=0.5, ties=pool"]["inconsistent"] > 90


def test_too_many_orders_are_refused_before_a_log_is_made(cli, db):
    assert "olsim explore" in cli.error("sweep", "stress-length", "-l", "cd", "--orders", "all")
    assert not db.exists()


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    db = tmp_path_factory.mktemp("unbroken") / "log.duckdb"
    olsim.sweep("broihier-cycle", LEARNERS, orders=60_000, jobs=1, db=db)
    return olsim.query(DIGEST, db=db)


def test_the_number_of_jobs_changes_nothing(unbroken, db):
    olsim.sweep("broihier-cycle", LEARNERS, orders=60_000, jobs=3, db=db)
    assert olsim.query(DIGEST, db=db) == unbroken


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize(("name", "jobs"), [("SIGKILL", 1), ("SIGKILL", 2), ("SIGINT", 2)])
def test_an_interrupted_sweep_resumes(name, jobs, unbroken, cli, db):
    sweep = ["sweep", "broihier-cycle", "--orders", "60000", *(f"-l{x}" for x in LEARNERS)]
    command = [sys.executable, "-m", "olsim", *sweep, f"--jobs={jobs}", "-vv"]
    # A shell's background job ignores Ctrl-C, and would pass that on to the sweep.
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, cwd=cli.folder, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
    ) as process:
        next(line for line in process.stderr if "batch logged" in line)
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.stderr.read()
    (experiment,) = olsim.query("FROM experiments", db=db)
    assert 0 < experiment["finished_runs"] < experiment["planned_runs"]
    assert not experiment["complete"]
    cli(*sweep, "--resume")
    assert olsim.query(DIGEST, db=db) == unbroken


def test_a_cluster_gives_the_same_log_though_it_loses_a_worker(unbroken, db):
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **options) as cluster:
        victims = [next(iter(cluster.workers.values())).process.process]

        def kill_one(done, total):
            if done > 1000 and victims:
                victims.pop().kill()

        address = cluster.scheduler_address
        olsim.sweep(
            "broihier-cycle", LEARNERS, orders=60_000, cluster=address, progress=kill_one, db=db
        )
    assert not victims
    assert olsim.query(DIGEST, db=db) == unbroken

"""Stopping a sweep and going on with it, beside other commands and after changes to the code."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import olsim
from olsim.log import writer
from olsim.sim.run import cohort

DIGEST = "SELECT " + ", ".join(
    f"(SELECT [count(*), bit_xor(hash(v))] FROM {view} AS v) AS {view}"
    for view in ("runs", "presentations", "revisions", "probes")
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stopped(*arguments, after=1, **options):
    """Start a sweep, and press Ctrl-C once so many results have come."""
    calls = iter(range(after))

    def progress(done, total):
        if next(calls, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        olsim.sweep(*arguments, jobs=1, progress=progress, **options)


def finished():
    return [row["finished_runs"] for row in olsim.query("FROM experiments ORDER BY 1")]


def test_resume_needs_no_other_argument_and_never_starts_afresh(cli):
    Path("data.csv").write_text("ERC,A,B,C\nx,W,L,e\ny,e,W,L\n")
    stopped("gangs", ["cd"], orders=30)
    stopped("data.csv", ["cd"], orders=20, vary={"ties": ["conflict", "pool"]}, seed=4)
    Path("data.csv").unlink()
    with pytest.raises(olsim.OlsimError, match="nothing to resume") as refusal:
        olsim.sweep("gangs", ["cd"], orders=31, resume=True)
    assert "olsim sweep --resume --experiment 1  # 2 of 30 runs" in str(refusal.value)
    assert finished() == [2, 2]
    assert [c["runs"] for c in cli.json("sweep", "--resume")["conditions"]] == [20, 20]
    with pytest.raises(olsim.OlsimError, match="keeps its settings"):
        olsim.sweep(resume=True, orders=5)
    assert olsim.sweep(resume=True, experiment=1).experiment_id == 1
    assert finished() == [30, 40]
    with pytest.raises(olsim.OlsimError, match="no unfinished sweep"):
        olsim.sweep(resume=True)


def test_a_changed_plug_in_neither_resumes_nor_rebuilds(wary):
    stopped("broihier-cycle", ["wary:Wary"], orders=10, summary_only=True, patience=2)
    original = wary.path.read_text()
    wary.edit()
    for attempt in (
        lambda: olsim.sweep(resume=True),
        lambda: olsim.replay(1),
        lambda: olsim.repeat(1),
    ):
        with pytest.raises(olsim.OlsimError, match="source of wary:Wary has changed"):
            attempt()
    wary.write(original)
    olsim.sweep(resume=True, jobs=1)
    assert finished() == [10]
    assert olsim.verify(1) is None


def test_a_rebuilt_run_is_checked_against_its_summary():
    stopped("broihier-cycle", ["cd"], orders=10, summary_only=True)
    with duckdb.connect("olsim.duckdb") as log:
        log.execute("UPDATE log_runs SET errors = 99 WHERE run_id = 1")
        log.execute("""UPDATE log_sittings SET versions = '{"olsim": "0.0.9"}'""")
    assert olsim.replay(2).step > 0
    with pytest.raises(olsim.OlsimError, match=r"run 1 cannot be rebuilt.*errors: the log has 99"):
        olsim.replay(1)
    with pytest.raises(olsim.OlsimError, match="experiment 1 cannot be resumed"):
        olsim.sweep(resume=True)


def test_a_long_run_streams_and_counts_only_when_whole(monkeypatch):
    arguments = "broihier-cycle", ["broihier"]
    keys = {"orders": 1, "budget": 300, "noise": 0.2, "probe_every": 50, "stop_early": False}
    olsim.sweep(*arguments, db="whole.duckdb", **keys)
    monkeypatch.setattr(cohort, "_LONGEST_BLOCK", 64)
    stopped(*arguments, after=3, **keys)
    assert 0 < olsim.query("SELECT count(*) AS n FROM log_steps")[0]["n"] < 300
    assert [count for count, _ in olsim.query(DIGEST)[0].values()] == [0] * 4
    olsim.sweep(resume=True)
    assert olsim.query(DIGEST) == olsim.query(DIGEST, db="whole.duckdb")
    assert olsim.verify(1) is None


def test_other_commands_get_in_during_a_sweep(cli, monkeypatch):
    monkeypatch.setattr(writer, "_MOST_BYTES", 0)
    seen = []

    def meanwhile(done, total):
        if done and not seen:
            seen.append(cli.json("run", "gangs", "-l", "cd")["runs"][0]["run_id"])
            seen.append(finished())

    olsim.sweep("broihier-cycle", ["cd"], orders=20, jobs=1, progress=meanwhile)
    assert seen == [21, [2, 1]]
    assert [row["run_id"] for row in olsim.query("FROM runs ORDER BY 1")] == list(range(1, 22))


def test_a_sweep_that_is_resumed_while_it_runs_gives_way():
    resumed = []

    def meanwhile(done, total):
        if done and not resumed:
            resumed.append(olsim.sweep(resume=True, jobs=1))

    with pytest.raises(olsim.OlsimError, match="another command has resumed experiment 1"):
        olsim.sweep("broihier-cycle", ["cd"], orders=2000, jobs=1, progress=meanwhile)
    assert finished() == [2000]


def test_a_small_sweep_that_is_stopped_before_its_first_run_can_be_resumed():
    stopped("broihier-cycle", ["cd"], orders=20, after=0)
    assert finished() == [0]
    olsim.sweep(resume=True, jobs=1)
    assert finished() == [20]


def test_runs_that_start_together_all_succeed():
    command = [sys.executable, "-m", "olsim", "run", "broihier-cycle"]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in processes] == [0] * 3
    assert [row["run_id"] for row in olsim.query("FROM runs ORDER BY 1")] == list(range(1, 10))

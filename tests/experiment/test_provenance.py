"""Each experiment says how to make it again."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import olsim
from olsim.cli import main
from olsim.learners.source import source_digest

RESULTS = (
    "SELECT * EXCLUDE (run_id, experiment_id, condition_id) FROM runs WHERE experiment_id = {}"
)


def experiments(db):
    return olsim.query("FROM experiments ORDER BY experiment_id", db=db)


def test_an_experiments_command_runs_as_printed(tmp_path, monkeypatch):
    def shell(command):
        monkeypatch.setattr(sys, "argv", shlex.split(command))
        with pytest.raises(SystemExit, match=r"^0$"):
            main()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    db = Path("my log.duckdb")
    Path("it's.csv").write_text("ERC,A,B,C\nx,W,L,e\ny,e,W,L\n")
    olsim.run(Path("it's.csv"), "cd", initial="C >> B", order="shuffled", index=3, db=db)
    olsim.sweep("gangs", ["cd"], orders=3, vary={"noise": [0, 0.5]}, budget=9, seed=7, db=db)
    olsim.run({"constraints": ["A", "B"], "ercs": {"x": "LW"}}, ["bcd"], db=db)
    shell("olsim run gangs -l cd --set ties=pool --db 'my log.duckdb'")
    made = experiments(db)
    assert made[1]["call"].startswith("olsim.sweep('gangs', ['cd'], orders=3, vary={'noise'")
    assert made[2]["command"] == "olsim repeat 3 --db 'my log.duckdb'"
    for experiment in made:
        shell(experiment["command"])
    for first, again in zip(made, experiments(db)[len(made) :], strict=True):
        assert first["settings"] == again["settings"]
        sql = (RESULTS.format(e["experiment_id"]) + " ORDER BY run_id" for e in (first, again))
        assert olsim.query(next(sql), db=db) == olsim.query(next(sql), db=db)

    settings = json.loads(made[1]["settings"])
    assert {"noise": [0, 0.5], "seed": 7, "ties": "conflict"}.items() <= settings.items()
    assert json.loads(made[0]["versions"]).keys() >= {"olsim", "python", "duckdb", "numpy"}
    assert olsim.repeat(2, jobs=1, db=db) == olsim.Repeated(9, runs=6, differing=0)


def test_a_plug_in_sweeps_on_two_jobs_and_replays_without_its_file(wary, cli):
    sweep = "sweep broihier-cycle -l wary:Wary --orders 10 --vary patience=1,2,3 --jobs 2 -vv"
    lines = list(map(json.loads, cli(*sweep.split()).stderr.splitlines()))
    simulated = [line for line in lines if line["event"] == "runs simulated"]
    assert {(line["experiment"], line["condition"]) for line in simulated} == {
        (1, condition) for condition in (1, 2, 3)
    }
    assert all(line["batch"] and line["pid"] != lines[0]["pid"] for line in simulated)
    assert olsim.verify(30) is None

    wary.write("")
    wary.path.unlink()
    (experiment,) = olsim.query("FROM experiments")
    assert list(json.loads(experiment["plug_ins"])) == ["wary:Wary"]
    doubts = olsim.query(
        """SELECT varied, any_value(errors - (SELECT count(*) FROM doubted d
                                              WHERE d.run_id = r.run_id) - revisions) AS rest,
                  bool_or(run_id IN (SELECT run_id FROM doubted)) AS doubted
           FROM runs AS r GROUP BY ALL ORDER BY ALL"""
    )
    assert [(row["rest"], row["doubted"]) for row in doubts] == [(0, False), (0, True), (0, True)]
    (last,) = olsim.query("SELECT strata FROM runs WHERE run_id = 30")
    assert olsim.replay(30).hierarchy == last["strata"]


def test_a_digest_follows_the_code_that_a_plug_in_imports(wary, monkeypatch):
    def digest(limit):
        Path("limits.py").write_text(f"LIMIT = {limit}\n")
        monkeypatch.delitem(sys.modules, "limits", raising=False)
        wary.write(f"from limits import LIMIT\n{source}")
        return source_digest(__import__("wary").Wary)

    source = wary.path.read_text()
    assert digest(1) == digest(1) != digest(20)


def test_a_notebooks_learner_has_a_digest_of_its_own_code_alone(wary):
    def digest(before, source=None):
        names = {"__name__": "__main__"}
        exec(before + (source or cell), names)
        return source_digest(names["Wary"])

    cell = wary.path.read_text().replace("+ 1", "+ STEP")
    first = digest("STEP = 1")
    assert digest("\n\nunrelated = 5\nSTEP = 1") == first
    assert digest("STEP = 2") != first
    assert digest("STEP = 1", cell.replace("doubts <", "doubts <=")) != first

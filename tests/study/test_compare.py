"""The crossed study, on its smallest systems and on one that a user brings."""

import shutil
import subprocess

import pytest

import olsim

DEVOICING = """Input,Candidate,Frequency,*Voice,*Voice#,Ident
da,da,,1,0,0
,ta,,0,0,1
ta,ta,,0,0,0
,da,,1,0,1
ad,ad,,1,1,0
,at,,0,0,1
at,at,,0,0,0
,ad,,1,1,1
"""


def measures(rows, name, ties="conflict", **wanted):
    (row,) = (r for r in rows if vars(r).items() >= {"name": name, "ties": ties, **wanted}.items())
    return row.measures


@pytest.fixture(scope="module")
def pbs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pbs")
    db = folder / "log.duckdb"
    return olsim.compare("pbs-voicing", runs=120, output=folder / "out", jobs=1, db=db), db


def test_every_learner_meets_each_tie_policy_that_it_can(pbs):
    (system,) = pbs[0].systems
    by_ties = [[row.name for row in system.rows if row.ties == t] for t in ("pool", "consistency")]
    assert [len(names) for names in by_ties] == [12, 7]
    assert "conservative-store (changed)" in by_ties[1]


def test_small_systems_are_solved_exactly(pbs):
    (system,) = pbs[0].systems
    bcd = measures(system.rows, "bcd")
    assert (bcd["overgenerates"], bcd["r"]) == ((1, 1, 1), (10, 10, 10))
    assert not bcd["errors"].exact
    assert measures(system.contrasts, "lfcd", less="bcd")["overgenerates"] == (-1, -1, -1)


def test_the_exact_figures_lie_in_the_intervals_of_the_logged_runs(pbs):
    found, db = pbs
    exact = measures(found.systems[0].rows, "conservative (lost)")
    sql = """FROM estimates WHERE learner = 'conservative'
        AND varied = 'ties=conflict, nearness=lost'"""
    sampled = {row["measure"]: row for row in olsim.query(sql, db=db)}
    for heading, name in {"overgenerates": "overgenerates", "r": "r_at_convergence"}.items():
        assert exact[heading].exact
        assert sampled[name]["low"] < exact[heading].mean < sampled[name]["high"]


def test_a_logged_run_of_the_study_replays(pbs):
    assert olsim.verify(200, db=pbs[1]) is None


def test_memory_ends_cycles_and_pooling_hides_them(db):
    keys = {"language": 10, "runs": 30, "states": 0, "budget": 100, "jobs": 1, "db": db}
    learners = ["broihier", "conservative", "conservative-store"]
    (system,) = olsim.compare("stress-length", learners=learners, **keys).systems
    cycles = measures(system.rows, "broihier")["cycles"]
    assert (cycles.mean, cycles.exact) == (1, False)
    assert "errors" not in measures(system.rows, "broihier")
    assert measures(system.rows, "broihier", "pool")["cycles"].mean == 0
    memory = measures(system.contrasts, "conservative-store (lost)", less="conservative (lost)")
    assert memory["cycles"].high < -0.5


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs LaTeX")
def test_the_latex_compiles(pbs):
    folder = pbs[1].parent / "out"
    subprocess.run(
        ["xelatex", "-halt-on-error", "tables.tex"], cwd=folder, check=True, capture_output=True
    )
    assert r"conflict & bcd & 0 & 100 & 1.00 &" in (folder / "tables.tex").read_text("utf-8")


def test_the_command_takes_a_users_table(cli):
    (cli.folder / "my_voicing.csv").write_text(DEVOICING)
    command = "compare", "my_voicing.csv", "-lcd", "-lbcd", "--runs=24", "--jobs=1"
    found = cli.json(*command)
    (system,) = found["systems"]
    assert (system["languages"], system["runs"], len(system["rows"])) == (3, 24, 5)
    assert system["rows"][1]["measures"]["overgenerates"] == {
        "mean": 0,
        "low": 0,
        "high": 0,
        "exact": True,
    }
    assert all((cli.folder / file).stat().st_size for file in found["files"])
    assert "--force" in cli.error(*command)


def test_bare_ercs_have_no_overgeneration_to_compare(db):
    found = olsim.compare("gangs", runs=2, jobs=1, db=db)
    assert any("restrictive is left out" in note for note in found.systems[0].notes)
    assert "| conflict | bcd | 0 | not measured | not measured |" in found.markdown()


@pytest.mark.parametrize(
    ("scenario", "keys", "message"),
    [
        ("broihier-cycle", {}, "no faithfulness"),
        ("pbs-voicing", {"ties": "pool"}, "sets 'ties' itself"),
        ("pbs-voicing", {"learners": ["gla"]}, "compare it with olsim sweep"),
    ],
)
def test_what_cannot_be_compared_is_refused_before_any_run(scenario, keys, message, db):
    with pytest.raises(olsim.OlsimError, match=message):
        olsim.compare("cv-strings", scenario, db=db, **keys)
    assert not db.exists()

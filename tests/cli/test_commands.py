import csv
import json
import subprocess
import sys

import pytest

from olsim import bundled
from olsim.learners.registry import LEARNERS

GOOD = """\
constraints = ["Onset", "Dep"]
learners = ["cd"]

[[tableaux]]
input = "a"
winner = "ta"
candidates = { a = [1, 0], ta = [0, 1] }

[[speakers]]
name = "one"

[[speakers]]
name = "two"
rate = 2
"""


def test_the_main_job(cli):
    shown = cli("run", "broihier-cycle").stdout
    assert "broihier cycled, though the data are consistent" in shown
    assert "cd converged after 6 revisions" in shown
    assert "bcd converged" in shown
    assert cli.json("replay", 1, "--at", 2)["hierarchy"] == [["A", "D"], ["C"], ["B"]]
    assert "A | D | C | B" in cli("query", "cycles").stdout
    rows = csv.DictReader(
        cli("query", "FROM runs ORDER BY 1", "--format", "csv").stdout.splitlines()
    )
    assert [row["outcome"] for row in rows] == ["cycled", "converged", "converged"]


def test_json_is_alone_on_stdout_and_diagnostics_are_lines_on_stderr(cli):
    done = cli("run", "gangs", "--learner", "bcd", "--seed", 3, "--json", "-vv")
    (run,) = json.loads(done.stdout)["runs"]
    assert run.items() >= {"run_id": 1, "outcome": "converged", "r_measure": 1, "seed": 3}.items()
    assert "batch logged" in [json.loads(line)["event"] for line in done.stderr.splitlines()]


def test_a_long_trajectory_is_shortened_on_screen_only(cli):
    shown = cli("run", "pater-wlw", "-l", "cd", "--set", "budget=2000", "--set", "noise=0.2").stdout
    assert "more steps" in shown
    assert len(shown.splitlines()) < 250
    assert cli.json("query", "SELECT count(*) AS n FROM presentations") == [{"n": 2000}]


def test_a_target_replaces_the_winners(cli):
    (cli.folder / "s.toml").write_text(GOOD)
    (run,) = cli.json("run", "s.toml", "--target", "Dep >> Onset")["runs"]
    assert run["hierarchy"] == [["Dep"], ["Onset"]]
    assert "does not decide between a and ta for /a/" in cli.error(
        "run", "s", "--target", "Dep, Onset"
    )


def test_walking_through_a_run(cli):
    cli("run", "broihier-cycle")
    shown = cli("replay", 2, "--step", input="\n5\nr\nb\nq\n").stdout
    steps = [line.split("step ")[1] for line in shown.splitlines() if "cd on" in line]
    assert steps == [f"{n} of 15" for n in (0, 1, 5, 9, 8)]


def test_new_writes_a_scenario_that_runs_with_every_comment_switched_on(cli):
    cli("new", "mine")
    assert {run["outcome"] for run in cli.json("run", "mine.toml")["runs"]} == {"converged"}
    assert "exists" in cli.error("new", "mine")
    lines = (cli.folder / "mine.toml").read_text("utf-8").splitlines()
    switched = [
        x[2:] if x.startswith("# [") or (x[:2] == "# " and " = " in x[:16]) else x for x in lines
    ]
    (cli.folder / "all.toml").write_text("\n".join(switched), "utf-8")
    assert {run["outcome"] for run in cli.json("run", "all.toml")["runs"]} == {"converged"}


def test_list(cli):
    found = cli.json("list")
    assert list(found["scenarios"]) == list(bundled.scenarios())
    assert list(found["learners"]) == list(LEARNERS)
    assert all(found["queries"].values())


def test_rivals_that_cannot_be_beaten_are_named(cli):
    (cli.folder / "s.toml").write_text(
        GOOD.replace("a = [1, 0],", "twin = [0, 1], bound = [0, 0],")
    )
    done = cli("run", "s.toml", "-l", "bcd")
    assert "/a/, ta and twin have the same violations" in done.stderr
    assert "/a/, ta can never win: no constraint prefers it to bound" in done.stderr
    assert "inconsistent" in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "learners =",
            "lerners =",
            "line 2, lerners: unknown key 'lerners'; did you mean 'learners'?",
        ),
        ('"cd"', '"BDC"', "line 2, learners: unknown learner 'BDC'"),
        ("rate", "rat", "line 14, speakers[2].rat: unknown key 'rat'; did you mean 'rate'?"),
        ("rate = 2", "rate = -2", "line 14, speakers[2].rate: expected a number >="),
        (
            "rate = 2",
            'forms = ["aa"]',
            "line 14, speakers[2].forms: unknown form 'aa'; did you mean",
        ),
        (
            '"ta"',
            '"taa"',
            "line 6, tableaux[1].winner: unknown candidate of /a/ 'taa'; did you mean",
        ),
        ("[1, 0]", "[1]", "line 7, tableaux[1].candidates.a: 1 violations for 2 constraints"),
        ("[1, 0]", "{ Onst = 1 }", "unknown constraint 'Onst'; did you mean 'Onset'?"),
        (
            'learners = ["cd"]',
            'order = "shufled"',
            "line 2, order: unknown value 'shufled'; did you",
        ),
        ('learners = ["cd"]', 'fixed = ["Onset >> Dp"]', "line 2, fixed: unknown constraint 'Dp'"),
        ('input = "a"', "input = a", "not valid TOML"),
        ('winner = "ta"', "", "there are no data to hear"),
    ],
)
def test_a_mistake_gets_its_place(old, new, message, cli, db):
    (cli.folder / "s.toml").write_text(GOOD.replace(old, new))
    said = cli.error("run", "s.toml")
    assert "s.toml" in said
    assert message in said
    assert not db.exists()


def test_mistyped_names_get_a_suggestion(cli):
    assert "did you mean 'broihier-cycle'" in cli.error("run", "brohier-cycle")
    assert "did you mean 'conservative'" in cli.error("run", "gangs", "-l", "conservativ")
    assert "no log" in cli.error("replay", 1)
    cli("run", "gangs")
    assert "did you mean 'trajectory'" in cli.error("query", "trajectry")
    assert "no run 9" in cli.error("replay", 9)
    assert "has steps 0 to" in cli.error("replay", 1, "--at", 99)


def test_rows_too_wide_for_the_screen_are_listed_downwards(cli):
    cli("run", "gangs")
    shown = cli("query", "FROM runs ORDER BY 1", env={"COLUMNS": "80"}).stdout
    assert ["reproduces_data", "True"] in map(str.split, shown.splitlines())


def test_a_formula_stays_text_in_csv(cli):
    cli("run", "gangs")
    assert (
        cli("query", "SELECT '=1+1' AS x, -1 AS y", "--format", "csv").stdout == "x,y\n'=1+1,-1\n"
    )


def test_no_utf8_locale_is_needed(cli):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "ši" in cli("run", "complementary-distribution", env=plain).stdout


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "olsim", "--help"]
    imports = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "duckdb", "matplotlib", "scipy", "structlog", "hypothesis"}

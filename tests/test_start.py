"""Imports are most of a short command's time, so it makes only those that its work needs."""

import subprocess
import sys
from importlib.util import find_spec

import olsim

LIBRARIES = ("numba", "scipy", "matplotlib", "panphon", "pandas", "jinja2", "loky", "numpy.ma")
WORKBOOKS = ("python_calamine",)
SYSTEMS = ("olsim.ot.systems.system", "olsim.ot.systems.segments.system", "olsim.morphology")
LEXICONS = ("olsim.learners.lexical.spaces", "olsim.learners.lexical.search", "olsim.suggest")
OTHER_EXPERIMENTS = ("olsim.sim.evolve", "olsim.sim.sweep.workers", "olsim.sim.sweep.pools")
PAGES = ("olsim.report.tables", "olsim.report.tableaux", "olsim.report.figures")
SELDOM_NEEDED = (*LIBRARIES, *WORKBOOKS, *SYSTEMS, *LEXICONS, *OTHER_EXPERIMENTS, *PAGES)
READERS = ("olsim.formats.read", "olsim.formats.paradigms", "olsim.formats.stream")
SIMULATOR = ("olsim.sim.run.automaton",)

COMMAND = """
import sys
from olsim.cli import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""


def imported_by(command, folder):
    arguments = [sys.executable, "-c", COMMAND, *command.split()]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return set(done.stderr.split())


def test_a_plain_run_or_sweep_imports_no_heavy_part(tmp_path):
    for command in ("run broihier-cycle", "sweep broihier-cycle --orders 5 --jobs 1"):
        modules = imported_by(command, tmp_path)
        assert modules.issuperset(SIMULATOR)
        assert modules & {*SELDOM_NEEDED, *READERS} == set()


def test_reading_the_log_imports_no_scenario_and_no_simulator(tmp_path):
    olsim.run("broihier-cycle", db=tmp_path / "olsim.duckdb")
    for command in ("replay 1", "query outcomes"):
        modules = imported_by(command, tmp_path)
        assert modules & {*SELDOM_NEEDED, *READERS, *SIMULATOR, "olsim.scenario"} == set()


def test_ranking_imports_no_log_and_no_simulator(tmp_path):
    (tmp_path / "ercs.csv").write_text(",A,B\nfirst,W,L\n")
    modules = imported_by("rank ercs.csv", tmp_path)
    assert "olsim.formats.read" in modules
    assert modules & {*SELDOM_NEEDED, *SIMULATOR, "duckdb"} == set()


def test_the_parts_that_are_named_here_exist():
    named = [name for name in (*SELDOM_NEEDED, *READERS) if name.startswith("olsim.")]
    assert [name for name in named if not find_spec(name)] == []

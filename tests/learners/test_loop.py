"""The inner loop gives what a learner gives step by step, and compiles only when that pays."""

import os
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest

import olsim
from olsim.learners.cd import ConstraintDemotion
from olsim.learners.events.ranking import Noted
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.gla import Gla
from olsim.learners.gla_calibrated import CalibratedGla
from olsim.ot import compiled
from olsim.ot.hierarchy import offenders
from olsim.sim.run.simulator import Simulator
from olsim.sim.run.track import StrataTrack
from olsim.testing import events_in_each_gear


def tangle(constraints=6, tableaux=5, candidates=5, marks=(0, 0, 1, 2), outputs=2):
    random = Random(constraints)
    names = [f"o{x}" for x in range(candidates)]
    return {
        "constraints": [f"C{c}" for c in range(constraints)],
        "tableaux": [
            {
                "input": f"i{i}",
                "candidates": {name: random.choices(marks, k=constraints) for name in names},
                "frequencies": {name: random.randint(1, 5) for name in names[:outputs]},
            }
            for i in range(tableaux)
        ],
    }


FIXED = tangle() | {"fixed": ["C0 >> C1, C2", "C2 >> C3"]}
STRESS = "metrical-stress"


def condition(learner, scenario, **keys):
    loaded = olsim.Scenario.load(scenario, {"budget": 80} | keys)
    return loaded.condition(learner) if isinstance(learner, str) else loaded.condition("x", learner)


def logged(learner, scenario, **keys):
    runs = Simulator(condition(learner, scenario, **keys)).run(range(1))
    return [runs.reactions[reaction] for reaction in runs.steps.reaction]


@pytest.mark.parametrize(
    ("learner", "scenario", "keys"),
    [
        ("cd", STRESS, {"ties": "pool"}),
        ("cd", tangle(constraints=70), {"order": "listed"}),
        ("broihier", "broihier-cycle", {}),
        ("gla", STRESS, {}),
        ("gla", STRESS, {"parsing": "rrip", "leak": 0.01}),
        ("gla", STRESS, {"parsing": "eip", "budget": 8}),
        ("gla", FIXED, {"fixed_rankings": "evaluations", "plasticity": [2, 0.3]}),
        ("gla", FIXED, {"fixed_rankings": "evaluations", "evaluation_noise": 0}),
        ("gla", tangle(), {"budget": 1100}),
        ("gla", FIXED, {"strategy": "ExponentialHG", "values": 0}),
        ("hg-gla", STRESS, {"values": 0.5, "budget": 20}),
        ("hg-gla", tangle(marks=(0, 0.1, 0.2, 1.5)), {"plasticities": {"C1": 0, "C2": 3}}),
        ("maxent", STRESS, {"parsing": "eip", "budget": 20}),
    ],
)
def test_every_gear_logs_the_same(learner, scenario, keys):
    stepped, interpreted, machine = events_in_each_gear(
        condition(learner, scenario, **keys), range(3, 4)
    )
    assert stepped == interpreted == machine


@pytest.mark.parametrize(
    ("learner", "scenario", "keys", "digest"),
    [
        ("gla", tangle(), {"budget": 1100}, "c765a56fa0d4"),
        ("gla", STRESS, {}, "99e520d814be"),
        (
            "gla-calibrated",
            FIXED,
            {"fixed_rankings": "evaluations", "plasticity": 1},
            "3192d1b7e4c6",
        ),
    ],
)
def test_values_are_those_of_release_0_1(learner, scenario, keys, digest):
    """A run that 0.1 stored as a summary is rebuilt by running it again."""
    steps = logged(learner, scenario, judge="optima", **keys)  # as the migration restates it
    values = [e.values for events in steps for e in events if isinstance(e, Adjusted)]
    assert sha256(repr(values).encode()).hexdigest()[:12] == digest


class Magri(Gla):
    def shifts(self, erc, ranking):
        demoted = offenders(ranking, erc)
        return demoted.bit_count() / (erc.w.bit_count() + 1), demoted


class Echo(CalibratedGla):
    def shifts(self, erc, ranking):
        return super().shifts(erc, ranking)


@pytest.mark.parametrize("plug_in", [Magri, Echo])
@pytest.mark.parametrize("noise", [0, 2])
def test_a_plug_in_s_shifts_are_used(plug_in, noise):
    calibrated, symmetric, own = (
        logged(learner, tangle(), evaluation_noise=noise)
        for learner in ("gla-calibrated", "gla", plug_in)
    )
    assert own == calibrated != symmetric


def test_the_compiled_loop_calls_a_plug_in_s_shifts():
    stepped, interpreted, machine = events_in_each_gear(condition(Magri, tangle()), range(1))
    assert stepped == interpreted == machine

    class Faulty(Gla):
        def shifts(self, erc, ranking):
            raise ZeroDivisionError

    simulator = Simulator(condition(Faulty, tangle()))
    simulator.gearbox.loop.hear.compiled = True
    with pytest.raises(ZeroDivisionError):
        simulator.run(range(1))


@pytest.mark.parametrize("base", [ConstraintDemotion, CalibratedGla])
@pytest.mark.parametrize("hook", ["revise", "step"])
def test_a_plug_in_s_other_hooks_are_used(base, hook):
    def noting(self, *arguments):
        yield from getattr(base, hook)(self, *arguments)
        yield Noted("mine")

    plug_in = type("PlugIn", (base,), {hook: noting})
    assert Simulator(condition(plug_in, tangle())).gearbox.loop is None
    steps = logged(plug_in, tangle(), order="sampled")
    assert any(Noted("mine") in events for events in steps)
    others = [tuple(event for event in events if event != Noted("mine")) for events in steps]
    assert others == logged(base, tangle(), order="sampled")


def test_cd_leaves_its_table_for_the_loop_when_runs_share_no_states(monkeypatch):
    monkeypatch.setattr(compiled, "PATIENCE", 0)
    sampled = condition("cd", tangle(constraints=20, tableaux=30), order="sampled")
    simulator = Simulator(sampled, planned=40)
    by_table = simulator.run(range(20))
    by_loop = simulator.run(range(20))
    assert isinstance(simulator.automaton, StrataTrack)
    assert by_loop.summaries.revisions.tolist() == by_table.summaries.revisions.tolist()


def python(code, folder, **env):
    command = [sys.executable, "-c", f"import sys, olsim\n{code}"]
    done = subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_a_small_run_does_not_load_the_compiler(tmp_path):
    code = (
        "olsim.run('pater-wlw', ['gla', 'hg-gla', 'maxent', 'cd']); print('numba' in sys.modules)"
    )
    assert python(code, tmp_path) == ["False"]


_COMPILE = """
import numpy
from olsim.learners.loop.noise import fill_block
from olsim.ot.compiled import _compile
noise = numpy.zeros((512, 1))
_compile(fill_block)(numpy.zeros(1, numpy.uint64), 0, 0, 0, 1.0, noise)
print(olsim.__file__, noise[0, 0] != 0, len(_compile(fill_block).stats.cache_hits))
"""


def test_compiled_code_is_cached_even_for_a_read_only_install(tmp_path):
    # Files in place of the folders stop even the superuser from writing there.
    package = tmp_path / "olsim"
    shutil.copytree(Path(olsim.__file__).parent, package, ignore=shutil.ignore_patterns("__py*"))
    (package / "learners" / "loop" / "__pycache__").touch()
    (tmp_path / "nowhere").touch()

    def hits(home):
        folder = str(tmp_path / home)
        env = {"HOME": folder, "XDG_CACHE_HOME": folder, "NUMBA_CACHE_DIR": ""}
        file, drew, count = python(_COMPILE, tmp_path, **env)
        assert Path(file).parent.resolve() == package.resolve()
        assert drew == "True"
        return int(count)

    assert [hits("nowhere"), hits("home"), hits("home")] == [0, 0, 1]


def test_a_shorter_job_is_worth_code_that_is_already_compiled(tmp_path):
    (tmp_path / "twice.py").write_text("def twice(x):\n    return 2 * x\n")
    code = """
from olsim.ot.compiled import PATIENCE, Routine
from twice import twice
routine = Routine(twice)
for share in 0.1, 0.5:
    routine.expect(share * PATIENCE)
    print(routine.compiled)
print('numba' in sys.modules)
routine.expect(2 * PATIENCE)
assert routine(2) == 4
"""
    assert python(code, tmp_path, NUMBA_CACHE_DIR="") == ["False", "False", "False"]
    assert python(code, tmp_path, NUMBA_CACHE_DIR="") == ["False", "True", "False"]

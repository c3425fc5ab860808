from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsim
from olsim.experiment.rebuilding import read_trajectory
from olsim.learners.cd import ConstraintDemotion
from olsim.learners.events import fold
from olsim.learners.events.ranking import Chose, Erred, Revised
from olsim.learners.state import State
from olsim.log.connection import open_log
from olsim.sim.run.draws import Dice, word
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.simulator import Simulator
from olsim.sim.run.speech import Speech
from tests import brute_force as bf

ABC = {"constraints": list("ABCD"), "ercs": {"a": "WLee", "b": "eWLe", "c": "eeWL"}}


def speech(scenario, steps, runs=1, **keys):
    condition = olsim.Scenario.load(scenario, keys).condition("cd")
    community, indices = condition.community, np.arange(runs)
    said = Speech(community, condition.order, condition.seed, Schedule(community.voices), indices)
    return [[community.data[d].label for d in run] for run in said.block(0, steps, indices).T]


def by_the_definitions(condition, index):
    """One speaker's run, a step at a time: its outcome, forms, revisions and hierarchy."""
    community, learner, size = (
        condition.community,
        condition.learner,
        len(condition.community.meant),
    )
    said = Speech(
        community,
        condition.order,
        condition.seed,
        Schedule(community.voices),
        np.array([index]),
    )
    data = said.block(0, condition.budget, np.array([0]))[:, 0]
    dice = Dice(condition.seed, np.array([index]))
    state, revisions, last_busy = fold(State(), dice.collect(learner.start(dice))), 0, 0
    seen = {(state, 0): 0}

    def right():
        return all(not d.readings[0].rivals(state.hierarchy, False) for d in community.meant)

    for step in range(condition.budget + 1):
        if step:
            dice.step = step
            events = dice.collect(learner.step(state, community.data[data[step - 1]], dice))
            state, kinds = fold(state, events), list(map(type, events))
            revisions += kinds.count(Revised)
            last_busy = step if Erred in kinds else last_busy
            seen = {} if Chose in kinds else seen
        ending = step, revisions, state.hierarchy
        if state.halted:
            return state.halted, *ending
        if right() and (
            condition.order == "sampled" or (step % size == 0 and step - last_busy >= size)
        ):
            return "converged", *ending
        repeating = condition.order in ("listed", "shuffled") and not community.noisy
        if repeating and seen.setdefault((state, step % size), revisions) < revisions:
            return "cycled", *ending
    return "exhausted", *ending


@settings(max_examples=150)
@given(st.data())
def test_runs_end_as_the_outcomes_are_defined(data):
    con = data.draw(bf.cons(4))
    ercs = data.draw(st.lists(bf.ercs(con), min_size=1, max_size=5))
    scenario = {
        "constraints": list(con.names),
        "faithfulness": con.named(con.faithfulness),
        "ercs": {str(i): con.cells(erc) for i, erc in enumerate(ercs)},
        "order": data.draw(st.sampled_from(["listed", "shuffled", "reshuffled", "sampled"])),
        "noise": data.draw(st.sampled_from([0, 0, 0.2])),
        "budget": data.draw(st.integers(1, 40)),
        "stop_early": True,
    }
    learner = data.draw(st.sampled_from(["cd", "broihier", "conservative", "bcd"]))
    condition = olsim.Scenario.load(scenario).condition(learner)
    runs = Simulator(condition).run(range(40))
    s = runs.summaries
    for i in range(0, 40, 8):
        found = (
            Outcome(s.outcome[i]).name,
            s.forms[i],
            s.revisions[i],
            runs.scores[s.score[i]].hierarchy,
        )
        assert found == by_the_definitions(condition, i)


class Hesitant(ConstraintDemotion):
    def revise(self, state, datum, errors, chance):
        chance.pick("nothing that matters", ["heads", "tails"], str)
        yield from super().revise(state, datum, errors, chance)


def test_a_state_that_recurs_across_a_choice_is_no_proof_of_a_cycle(db):
    scenario = {"constraints": ["A", "B"], "ercs": {"x": "WL", "y": "LW"}, "budget": 50}
    runs = olsim.run(scenario, ["cd", Hesitant], db=db)
    assert [run.outcome for run in runs] == ["cycled", "exhausted"]


def test_the_generator_is_splitmix64_for_ints_and_arrays():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [word(1234567, n) for n in range(3)] == published
    assert word(np.array([1234567], np.uint64), np.arange(3, dtype=np.uint64)).tolist() == published


def test_listed_and_shuffled_orders_repeat():
    assert speech(ABC, 7) == [list("abcabca")]
    runs = speech(ABC, 6, runs=6000, order="shuffled")
    assert all(run[:3] == run[3:] for run in runs)
    counts = Counter("".join(run[:3]) for run in runs)
    assert sorted(counts) == list(map("".join, permutations("abc")))
    assert all(900 < count < 1100 for count in counts.values())


def test_reshuffled_order_says_each_form_once_a_pass():
    (run,) = speech(ABC, 300, order="reshuffled")
    assert {tuple(run[i : i + 3]) for i in range(0, 300, 3)} == set(permutations("abc"))


def test_permuted_order_gives_each_permutation_once():
    assert speech(ABC, 3, runs=6, order="permuted") == list(map(list, permutations("abc")))
    two = ABC | {"speakers": [{}, {"forms": ["a", "b"]}]}
    assert len(set(map(tuple, speech(two, 6, runs=12, order="permuted")))) == 12


def test_frequencies_and_noise():
    (run,) = speech(ABC, 20_000, frequencies=[3, 1, 0], noise=0.2)
    shares = {form: count / len(run) for form, count in Counter(run).items()}
    expected = {"a": 0.6, "b": 0.2, "a (reversed)": 0.15, "b (reversed)": 0.05}
    assert shares == pytest.approx(expected, abs=0.01)


def test_speakers_are_merged_by_rate_and_onset(db):
    speakers = [
        {"name": "slow", "forms": ["a", "b"], "rate": 0.5},
        {"name": "late", "forms": ["c"], "rate": 2, "onset": 3},
    ]
    (run,) = olsim.run(ABC | {"speakers": speakers}, ["cd"], probe_every=2, db=db)
    rows = olsim.query("SELECT time, speaker, form FROM presentations ORDER BY step LIMIT 6", db=db)
    assert [tuple(row.values()) for row in rows] == [
        (0, "slow", "a"),
        (2, "slow", "b"),
        (3, "late", "c"),
        (3.5, "late", "c"),
        (4, "slow", "a"),
        (4, "late", "c"),
    ]
    with open_log(db) as log:
        trajectory = read_trajectory(log, run.run_id)
    assert [trajectory.step(n)[1:4] for n in range(1, 7)] == [tuple(r.values()) for r in rows]
    probes = olsim.query("SELECT step, time, accuracy FROM probes ORDER BY step LIMIT 3", db=db)
    assert [tuple(row.values()) for row in probes] == [(1, 0, 1 / 3), (2, 2, 2 / 3), (6, 4, 1)]
    assert run.outcome == "converged"


def test_no_verdict_comes_before_a_late_speaker_has_been_heard(db):
    base = olsim.Scenario.load("broihier-cycle").document
    speakers = [{"forms": list(base["ercs"])}, {"forms": ["B >> D"], "onset": 50}]
    scenario = base | {"ercs": base["ercs"] | {"B >> D": "B >> D"}, "speakers": speakers}
    for run in olsim.run(scenario, db=db):
        assert run.outcome == "converged"
        assert run.forms > 50


def test_a_cycle_is_found_across_speakers_of_different_rates(db):
    scenario = {"constraints": ["A", "B"], "ercs": {"x": "WL", "y": "LW"}}
    speakers = [{"forms": ["x"], "rate": 0.3}, {"forms": ["y"], "rate": 0.2}]
    cd, bcd = olsim.run(scenario | {"speakers": speakers}, ["cd", "bcd"], db=db)
    assert (cd.outcome, cd.forms, cd.data_consistent, cd.conflict) == (
        "cycled",
        6,
        False,
        ["x", "y"],
    )
    assert bcd.outcome == "inconsistent"
    logged = olsim.query("SELECT run_id, erc FROM conflicts ORDER BY erc", db=db)
    assert logged == [{"run_id": 2, "erc": "A >> B"}, {"run_id": 2, "erc": "B >> A"}]


def test_learners_hear_the_same_data_whatever_they_draw(db):
    learners = ["cd", "conservative"]
    olsim.run(
        "losing-track", learners, order="sampled", noise=0.2, stop_early=False, budget=200, db=db
    )
    heard = olsim.query(
        "SELECT list(form ORDER BY step) AS forms FROM presentations GROUP BY run_id", db=db
    )
    assert heard[0] == heard[1]
    assert olsim.query("FROM choices", db=db)

"""A long run is handed over in chunks, and is the same as if it were not."""

import tracemalloc
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsim
from olsim.ot import compiled
from olsim.scenario.condition import Voice
from olsim.sim.run import cohort, simulator
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.simulator import Simulator


def contents(chunks):
    """What some chunks say, with no trace of how they number things."""
    steps, probes, turns = [], [], []
    for chunk in chunks:
        for run, step, datum, reaction in zip(*map(list, chunk.steps), strict=True):
            steps.append((run, step, datum, chunk.reactions[reaction]))
        for run, step, time, score in zip(*map(list, chunk.probes), strict=True):
            probes.append((run, step, time, chunk.scores[score]))
        turns += zip(*map(list, chunk.turns), strict=True)
    *counts, scores = map(list, chunk.summaries)
    finals = [chunk.scores[score] for score in scores]
    return sorted(steps), sorted(probes, key=lambda probe: probe[:3]), turns, counts, finals


@pytest.mark.parametrize("learner", ["broihier", "conservative", "bcd", "gla"])
@pytest.mark.parametrize(
    "keys",
    [
        {"order": "shuffled"},
        {"order": "reshuffled", "probe_every": 2.5},
        {"order": "sampled", "noise": 0.1},
        {"speakers": [{"rate": 0.3}, {"forms": ["A >> C"], "onset": 20}]},
    ],
)
def test_chunks_say_what_one_chunk_does(monkeypatch, learner, keys):
    condition = olsim.Scenario.load("broihier-cycle", keys | {"budget": 60}).condition(learner)
    whole = Simulator(condition).run(range(12), probe=True)
    monkeypatch.setattr(cohort, "_LONGEST_BLOCK", 3)
    monkeypatch.setattr(simulator, "_TRANSITIONS_KEPT", 0)
    chunks = list(Simulator(condition).chunks(range(12), probe=True))
    assert len(chunks) > 1
    assert all(chunk.summaries is None for chunk in chunks[:-1])
    assert contents(chunks) == contents([whole])


@pytest.mark.parametrize(
    ("learner", "keys"),
    [("gla", {"noise": 0.2}), ("cd", {"ercs": {"hopeless": "eLee"}, "order": "listed"})],
)
def test_memory_is_flat_in_the_budget(monkeypatch, learner, keys):
    monkeypatch.setattr(cohort, "_LONGEST_BLOCK", 200)

    def peak(budget):
        scenario = olsim.Scenario.load("broihier-cycle", keys | {"budget": budget})
        chunks = Simulator(scenario.condition(learner)).chunks(range(1))
        tracemalloc.start()
        assert sum(len(chunk.steps.step) for chunk in chunks) == budget + 1
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    monkeypatch.setattr(compiled, "PATIENCE", float("inf"))  # loading numba takes memory too
    assert peak(6000) < 1.5 * peak(1000)


VOICES = st.builds(
    Voice,
    forms=st.integers(1, 4),
    opening=st.integers(0, 2),
    rate=st.sampled_from([1, 2, 0.5, 0.3]),
    onset=st.sampled_from([0, 0.1, 7]),
)


@settings(max_examples=40)
@given(st.lists(VOICES, min_size=1, max_size=3), st.integers(0, 299))
def test_a_schedule_that_repeats_by_arithmetic_is_the_merge_of_its_speakers(voices, start):
    said = sorted(
        (Fraction(str(voice.onset)) + n / Fraction(str(voice.rate)), who, n - voice.opening)
        for who, voice in enumerate(voices)
        for n in range(300)
    )[:300]
    ends, heard = [0], [set() for _ in voices]
    for step, (_, who, turn) in enumerate(said, 1):
        if turn >= 0 and (turn % voices[who].forms == 0 or heard[who]):
            heard[who].add(turn % voices[who].forms)
        if all(len(forms) == voice.forms for forms, voice in zip(heard, voices, strict=True)):
            ends.append(step)
            heard = [set() for _ in voices]

    schedule = Schedule(voices)
    assert schedule.end_of_pass(start, 300) == next((e for e in ends if e >= start), 300)
    found = zip(schedule.times(start, 300), *schedule.turns(start, 300), strict=True)
    assert list(found) == [(float(time), who, turn) for time, who, turn in said[start:]]
    assert schedule.passes(start, 300).tolist() == [end for end in ends if end >= start]

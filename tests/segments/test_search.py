"""Shortest paths against a listing of every candidate."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from olsim.ot.bits import each
from olsim.ot.errors import OlsimError
from olsim.ot.systems.segments import contests
from olsim.ot.systems.segments.costs import Costs
from olsim.scenario.section import Section
from olsim.scenario.segments import read_segment_system
from tests.segments import listing

MOST_INSERTED = 2

features = st.sampled_from(listing.FEATURES)
bundles = st.sampled_from(
    ["+syllabic", "-syllabic", "+voice", "-voice", "+back", "-syllabic +voice"]
)
classes = st.sampled_from(["root", "affix"])
inputs = st.lists(st.text("aitdk", min_size=1, max_size=2), min_size=1, max_size=2).map("-".join)


@st.composite
def sequences(draw):
    middle = draw(st.lists(bundles, min_size=1, max_size=3))
    return [*draw(st.sampled_from([[], ["#"]])), *middle, *draw(st.sampled_from([[], ["#"]]))]


segmental = st.one_of(
    st.fixed_dictionaries({"ban": sequences()}, optional={"tier": bundles}),
    st.fixed_dictionaries({"agree": features}, optional={"among": bundles, "tier": bundles}),
    st.fixed_dictionaries({"ident": features}, optional={"in": classes, "on": bundles}),
    st.fixed_dictionaries({"max": st.just(True) | bundles}, optional={"in": classes}),
    st.fixed_dictionaries({"dep": bundles}),
)
syllabic = st.sampled_from(
    [
        *({"syllable": name} for name in ("onset", "no-coda", "no-complex")),
        {"ban": ["+voice coda"]},
        {"ban": ["coda", "onset -voice"]},
        {"ident": "voice", "on": "onset"},
    ]
)


@st.composite
def systems(draw):
    gen = {
        "change": draw(st.lists(st.sampled_from(["voice", "back"]), max_size=1)),
        "delete": draw(st.booleans()),
        "insert": draw(st.lists(st.sampled_from("atd"), max_size=2, unique=True)),
        "syllables": draw(st.booleans()),
    }
    kinds = segmental | syllabic if gen["syllables"] else segmental
    constraints = [{"dep": True}, *draw(st.lists(kinds, min_size=2, max_size=4))]
    return {
        "features": listing.FEATURES,
        "segments": listing.CHART,
        "gen": gen,
        "constraints": {f"C{c}": constraint for c, constraint in enumerate(constraints)},
    }


def load(table):
    return read_segment_system(Section(table, "test"))[1]


def rows(tableau, among=-1):
    names = [name.partition(" (")[0] for name in tableau.candidates]
    violations = tableau.violations.tolist()
    return {(names[x], tuple(violations[x])) for x in each(among & tableau.all)}


def unbounded(found):
    costs = {row for _, row in found}
    return {a for a in costs if not any(b != a and all(map(int.__le__, b, a)) for b in costs)}


def tableau_and_listing(table, text):
    """The listing has one more insertion than any contender, so it could show a better one."""
    system = load(table)
    try:
        tableau = system.named(text)
    except OlsimError:
        assert not listing.candidates(text, table, MOST_INSERTED)
        assume(False)
    inserted = int(tableau.violations[:, 0].max())
    assume(inserted <= MOST_INSERTED and len(tableau.candidates) < 64)
    return system, tableau, listing.candidates(text, table, inserted + 1)


@settings(max_examples=40)
@given(systems(), inputs)
def test_optima_and_contenders_are_those_of_all_rankings(table, text):
    _, tableau, found = tableau_and_listing(table, text)
    rankings = list(listing.rankings(table))
    optima = [listing.optima(found, ranking) for ranking in rankings]
    assert rows(tableau) == set().union(*optima)
    for ranking, best in list(zip(rankings, optima, strict=True))[::17]:
        winners = tableau.optima(tuple(1 << c for c in ranking))
        assert rows(tableau, winners) == best


@settings(max_examples=25)
@given(systems(), inputs, st.data())
def test_readings_of_any_output_are_its_best_correspondences(table, text, data):
    system, tableau, found = tableau_and_listing(table, text)
    output = data.draw(st.sampled_from(sorted({name.replace(".", "") for name, _ in found})))
    everything = listing.candidates(text, table, min(len(output), 3))
    assume(len(output) <= 3)
    own = {(name, row) for name, row in everything if name.replace(".", "") == output}
    best = set().union(*(listing.optima(own, ranking) for ranking in listing.rankings(table)))
    pair = system.read_input(text), system.inventory.read(output)
    readings = {
        (m.candidate.partition(" (")[0], tuple(m.tableau.violations[m.winner].tolist()))
        for m in system.readings(*pair)
    }
    assert readings == (best & rows(tableau) or best)


@settings(max_examples=20)
@given(systems(), inputs)
def test_candidates_for_weights_are_all_or_all_that_no_other_bounds(table, text):
    if table["gen"]["insert"]:
        table["gen"]["most_inserted"] = 1
    found = listing.candidates(text, table, 1)
    assume(found)
    assert rows(load(table | {"candidates": "all"}).named(text)) == found
    best = unbounded(found)
    tableau = load(table | {"candidates": "unbounded"}).named(text)
    assert rows(tableau) == {(name, row) for name, row in found if row in best}


@settings(max_examples=10)
@given(st.randoms(use_true_random=True), st.sampled_from([8, 200]))
def test_pruning_few_costs_or_many(random, size):
    # Near one total, so that few bound each other.
    cuts = [sorted(random.choices(range(9), k=3)) for _ in range(size)]
    found = {("", (a, b - a, c - b, 9 - c + random.randrange(2))) for a, b, c in cuts}
    costs = Costs(4)
    packed = [costs.pack(row) for _, row in found]
    best = set().union(*(listing.optima(found, ranking) for ranking in permutations(range(4))))
    assert set(costs.contenders(packed)) == {costs.pack(row) for _, row in best}
    assert set(costs.unbounded(packed)) == set(map(costs.pack, unbounded(found)))


@pytest.mark.parametrize("compiled", [False, True])
def test_sets_of_several_words_of_bits_are_judged_as_by_brute_force(compiled, monkeypatch):
    for routine in (contests._find_contenders, contests._find_unbounded):
        monkeypatch.setattr(routine, "compiled", compiled)
    drawn = np.random.default_rng(0).integers(0, 7, (400, 4))
    marks = np.unique(drawn[drawn.sum(axis=1) > 11], axis=0).astype(np.uint16)
    winners = {np.lexsort(marks[:, ranking].T)[0] for ranking in permutations(range(4))}
    assert contests.can_win(marks) == [x in winners for x in range(len(marks))]
    assert contests.unbounded(marks) == [(marks <= row).all(axis=1).sum() == 1 for row in marks]

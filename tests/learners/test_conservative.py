"""Both conservative learners take the nearest of their options, by each measure of nearness."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsim
from olsim.learners.chance import Chance
from olsim.learners.conservative import Conservative
from olsim.learners.events import fold
from olsim.learners.events.ranking import Chose
from olsim.learners.screen import Screen
from olsim.learners.state import State
from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.data import Datum
from olsim.ot.erc import ErcTable
from olsim.ot.grammars.strata import Stratified
from olsim.ot.hierarchy import by_value, levels
from olsim.ot.ranking.nearness import Distance, nearest
from olsim.ot.universe import Universe
from tests import brute_force as bf

each_nearness = pytest.mark.parametrize("nearness", ["lost", "changed", "markedness"])


def pairs(hierarchy):
    level = levels(hierarchy)
    return {(a, b) for a in level for b in level if level[a] < level[b]}


def nearest_of(options, origin, con, nearness):
    def distance(hierarchy):
        lost = pairs(origin) - pairs(hierarchy)
        added = pairs(hierarchy) - pairs(origin)
        lapsed = [a for a, b in lost if con.markedness >> a & con.faithfulness >> b & 1]
        return {
            "lost": (len(lost), len(added)),
            "changed": len(lost) + len(added),
            "markedness": (len(lapsed), len(lost), len(added)),
        }[nearness]

    distances = {option: distance(option) for option in options}
    return {option for option in distances if distances[option] == min(distances.values())}


def repairs(hierarchy, erc):
    # Old strata are at multiples of 3, which leaves room for two new ones between them.
    old = {c: 3 * level for c, level in levels(hierarchy).items()}
    places = range(-2, 3 * len(hierarchy))
    for w, up, down in product(members(erc.w), places, places):
        level = old | {w: min(up, old[w])}
        top = min(level[c] for c in members(erc.w))
        level |= {c: down for c in members(erc.l) if level[c] <= top}
        yield by_value([-level[c] for c in sorted(level)])


@each_nearness
@settings(max_examples=60)
@given(st.data())
def test_conservative_takes_the_cheapest_of_all_its_repairs(nearness, data):
    con = Con(tuple("ABCDE"), data.draw(st.integers(0, 31)))
    hierarchy = data.draw(bf.hierarchies(con))
    erc = data.draw(bf.ercs(con).filter(lambda erc: erc.w and not erc.holds(hierarchy)))
    cheapest = nearest_of(set(filter(erc.holds, repairs(hierarchy, erc))), hierarchy, con, nearness)

    chance = Chance()
    state = State(Stratified(hierarchy))
    learner = Conservative(Universe(con), Conservative.configure(nearness=nearness))
    events = chance.collect(learner.step(state, Datum.of_ercs("x", [erc], 5), chance))
    offered = [event.alternatives for event in events if isinstance(event, Chose)]
    taken = [con.show_hierarchy(fold(state, events).hierarchy)]
    assert set(*offered or [taken]) == set(map(con.show_hierarchy, cheapest))


@each_nearness
@settings(max_examples=60)
@given(st.data())
def test_the_search_finds_every_nearest_hierarchy(nearness, data):
    con = data.draw(bf.cons(most=5))
    origin = data.draw(bf.hierarchies(con))
    ercs = data.draw(st.lists(bf.ercs(con), min_size=1, max_size=4))
    every = set(map(by_value, product(range(len(con)), repeat=len(con))))
    fitting = [h for h in every if all(erc.holds(h) for erc in [*ercs, *con.fixed])]
    found = nearest(ErcTable.of(ercs, len(con)), con, Distance(origin, con, nearness))
    assert found == sorted(nearest_of(fitting, origin, con, nearness))


def test_a_store_ends_the_cycles_of_conservatism(db):
    learners = ["conservative", "conservative-store"]
    found = olsim.sweep("broihier-cycle", learners, orders="all", summary_only=True, db=db)
    assert found["conservative"].outcomes["cycled"] > 0
    assert found["conservative-store"].outcomes == {"converged": 120}


@given(st.data())
def test_the_screen_passes_just_the_data_that_cause_no_error(data):
    con = data.draw(bf.cons())
    heard = [
        Datum.of(t, t.candidates[0]) for t in data.draw(st.lists(bf.tableaux(con), max_size=4))
    ]
    heard.append(Datum.of_ercs("x", [data.draw(bf.ercs(con))], len(con)))
    hierarchy = data.draw(bf.hierarchies(con))
    learner = Conservative(Universe(con))
    quiet = [learner.at_rest(State(Stratified(hierarchy)), datum) for datum in heard]
    assert Screen(heard, len(con)).passes([hierarchy]).tolist() == [quiet]

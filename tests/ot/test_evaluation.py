from functools import reduce
from itertools import product
from operator import or_

import pytest
from hypothesis import given
from hypothesis import strategies as st

from olsim.ot.bits import each
from olsim.ot.con import Con
from olsim.ot.data import Datum, Mapping, satisfiable
from olsim.ot.erc import ErcTable
from olsim.ot.errors import OlsimError
from olsim.ot.ranking.restrictive import Restrictor
from olsim.ot.ranking.typology import subsets, typology
from olsim.ot.universe import Universe
from tests import brute_force as bf


@st.composite
def evaluations(draw):
    con = draw(bf.cons(5))
    return draw(bf.tableaux(con)), draw(bf.hierarchies(con))


@st.composite
def universes(draw):
    con = draw(bf.cons(5))
    return Universe(
        con, tuple(draw(bf.tableaux(con, f"in{i}")) for i in range(draw(st.integers(1, 5))))
    )


def languages(universe, ercs=()):
    rankings = bf.rankings(universe.con, ercs)
    return {r: tuple(bf.winners(tableau, r) for tableau in universe.tableaux) for r in rankings}


@given(evaluations())
def test_optima_are_the_winners_of_the_refinements(case):
    tableau, hierarchy = case
    winners = (bf.winners(tableau, ranking) for ranking in bf.refinements(hierarchy))
    assert tableau.optima(hierarchy) == reduce(or_, winners)


@given(evaluations())
def test_a_conflict_is_an_error_when_some_refinement_prefers_the_rival(case):
    tableau, hierarchy = case
    expected = [
        rival
        for rival in each(tableau.all)
        if not all(bf.satisfies(r, tableau.erc(0, rival)) for r in bf.refinements(hierarchy))
    ]
    assert list(each(Mapping(tableau, 0).rivals(hierarchy, pooled=False))) == expected


@given(evaluations())
def test_pooling_sums_the_marks_of_a_stratum(case):
    tableau, hierarchy = case
    rows = tableau.violations.tolist()
    pooled = [[sum(row[c] for c in each(stratum)) for stratum in hierarchy] for row in rows]
    best = [x for x, marks in enumerate(pooled) if marks == min(pooled)]
    unbeaten = [x for x, marks in enumerate(pooled) if marks <= pooled[0] and rows[x] != rows[0]]
    assert list(each(tableau.most_harmonic(hierarchy, tableau.all))) == best
    assert list(each(Mapping(tableau, 0).rivals(hierarchy, pooled=True))) == unbeaten


@given(universes())
def test_the_typology_is_that_of_all_rankings(universe):
    expected, found = languages(universe), typology(universe)
    assert sorted(language.winners for language in found) == sorted(set(expected.values()))
    for winners, ercs in found:
        assert bf.rankings(universe.con, ercs) == [r for r in expected if expected[r] == winners]


@given(st.lists(st.frozensets(st.sampled_from("abc"), min_size=1)))
def test_subset_relations(inventories):
    for own, (equal, larger) in zip(inventories, subsets(inventories), strict=True):
        assert list(each(equal)) == [i for i, other in enumerate(inventories) if own == other]
        assert list(each(larger)) == [i for i, other in enumerate(inventories) if own < other]


@given(universes(), st.data())
def test_the_most_restrictive_grammar_has_the_smallest_inventory(universe, data):
    ercs = data.draw(st.lists(bf.ercs(universe.con), max_size=2))
    sizes = {r: len(universe.inventory(w)) for r, w in languages(universe, ercs).items()}
    found = Restrictor(universe).most_restrictive(ErcTable.of(ercs, len(universe.con)))
    assert bool(found) == bool(sizes)
    if found:
        assert {sizes[ranking] for ranking in bf.refinements(found)} == {min(sizes.values())}


@given(st.data())
def test_data_with_several_readings_are_consistent_if_some_choice_is(data):
    con = data.draw(bf.cons(4))
    rows = data.draw(st.lists(st.lists(bf.ercs(con), min_size=1, max_size=3), max_size=4))
    heard = [Datum.of_ercs(str(i), readings, len(con)) for i, readings in enumerate(rows)]
    assert satisfiable(heard, con) == any(bf.rankings(con, choice) for choice in product(*rows))


def test_rankings_are_read_whatever_the_names_hold():
    con = Con.of(["*[+s,-l]", "Id (asp)", "Id (asp)/_V", "a>b", "or"])
    strata = con.parse_hierarchy("{Id (asp)/_V, *[+s,-l]} ≫ a>b>>Id (asp)")
    assert con.strata(strata) == [["*[+s,-l]", "Id (asp)/_V"], ["a>b"], ["Id (asp)"], ["or"]]
    assert con.parse_hierarchy(con.show_hierarchy(strata)) == strata


def test_faithfulness_is_told_by_name():
    faithful = ["F:x", "Ident(low)", "Id (asp)", "IDStr", "Max-stem", "DEP", "*Map(a,b)", "faith"]
    con = Con.of([*faithful, "M:Ident", "Idle", "FtBin", "*Coda"])
    assert con.named(con.faithfulness) == faithful


def test_fixed_rankings_may_not_form_a_circle():
    with pytest.raises(OlsimError, match="contradict"):
        Con.of("ABC").fixing([1, 2, 4]).fixing([4, 1])

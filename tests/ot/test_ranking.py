import random
from functools import cache
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olsim.ot.bits import mask_of, members
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import r_measure, s_measure
from olsim.ot.ranking.bcd import bcd, best_strata
from olsim.ot.ranking.max_r import max_r
from olsim.ot.ranking.rcd import Stage, entails, minimal_conflict, rank, unbiased
from olsim.scenario import Scenario
from tests import brute_force as bf

BIASES = {"rcd": lambda con: unbiased, "bcd": bcd, "max-r": max_r}


def ranked(con, ercs, algorithm):
    return rank(ErcTable.of(ercs, len(con)), con, BIASES[algorithm](con))


@pytest.mark.parametrize("algorithm", BIASES)
@given(bf.problems())
def test_ranks_exactly_when_some_ranking_fits(algorithm, problem):
    con, ercs = problem
    hierarchy, fitting = ranked(con, ercs, algorithm), bf.rankings(con, ercs)
    assert (hierarchy is not None) == bool(fitting)
    if hierarchy:
        assert set(bf.refinements(hierarchy)) <= set(fitting)


@st.composite
def blocked_markedness(draw):
    """Problems in which faithfulness has to be ranked, which is where the biases differ."""
    con = Con(tuple("ABCDEF"), 0b111 << draw(st.integers(2, 3)))
    cells = [
        st.sampled_from("eeeWWWL" if con.faithfulness >> c & 1 else "eeeLLW") for c in range(6)
    ]
    ercs = map(bf.as_erc, draw(st.lists(st.tuples(*cells), min_size=2, max_size=7)))
    return con, [erc for erc in ercs if erc.w]


@settings(max_examples=300)
@given(bf.problems() | blocked_markedness())
def test_max_r_is_the_maximum(problem):
    con, ercs = problem
    if fitting := bf.rankings(con, ercs):
        best = max(bf.r_measure(ranking, con) for ranking in fitting)
        assert r_measure(ranked(con, ercs, "max-r"), con.faithfulness) == best


@given(st.randoms(use_true_random=True))
def test_max_r_is_the_best_over_all_prefixes_of_eleven_constraints(rng):
    con = Con(tuple("ABCDEFGHIJK"), 0b11111100000)
    ercs = [
        Erc(mask_of(rng.sample(range(5, 11), rng.randint(1, 2))), mask_of(rng.sample(range(5), 2)))
        for _ in range(rng.randint(4, 9))
    ]

    @cache
    def best(placed):
        free = ~placed & ~mask_of(c for e in ercs if not e.w & placed for c in members(e.l))
        above = (placed & con.markedness).bit_count()
        gains = (best(placed | 1 << c) + above * (c > 4) for c in members(free & con.all))
        return max(gains, default=0)

    assert r_measure(ranked(con, ercs, "max-r"), con.faithfulness) == best(0)


@given(st.randoms(use_true_random=True))
def test_bcd_finds_the_gangs_that_trying_all_subsets_does(rng):
    con = Con(tuple("ABCDEFGHIJKL"), 0b111111110000)
    ercs = [Erc(mask_of(rng.sample(range(4, 12), 2)), 1 << m) for m in range(4)]
    for _ in range(rng.randrange(14)):
        loser, helper = rng.sample(range(4), 2)
        w = mask_of(rng.sample(range(4, 12), rng.randint(1, 3)))
        ercs.append(Erc(w | (rng.random() < 0.4) << helper, 1 << loser))

    def cascade(gang):
        placed = gang
        for _ in range(4):
            blocked = mask_of(c for erc in ercs if not erc.w & placed for c in members(erc.l))
            placed |= con.markedness & ~blocked
        return (placed & con.markedness).bit_count()

    for size in range(1, 9):
        gangs = {g: cascade(g) for g in map(mask_of, combinations(range(4, 12), size))}
        if richest := max(gangs.values()):
            break
    stage = Stage.first(ErcTable.of(ercs, len(con)))
    expected = sorted(gang for gang, freed in gangs.items() if freed == richest)
    assert best_strata(stage, stage.rankable(), con) == expected


def test_bcd_finds_a_gang_of_six_among_forty():
    rng, con = random.Random(1), Con(tuple(map(str, range(100))), (1 << 40) - 1)
    ercs = [Erc(1 << f, con.markedness) for f in range(6)]
    while len(ercs) < 2000:
        w = mask_of([rng.randrange(6), *rng.sample(range(6, 40), 6)])
        ercs.append(Erc(w, mask_of(rng.sample(range(40, 100), 10))))
    assert ranked(con, ercs, "bcd")[:2] == (0b111111, con.markedness)


@pytest.mark.parametrize(
    ("names", "rows", "expected"),
    [
        ("F:1 F:2 F:3 M1", "WeWL eWeL WeeL", "F:1 F:2 | M1 | F:3"),
        ("F:1 F:2 M1 M2", "WeLe eWWL", "F:1 | M1 | M2 | F:2"),
        ("M1 M2 M3 M4 F:", "WeeLe eeWLW eWLeL", "M1 M2 | M3 | M4 | F:"),
        ("WSP *V: ML MR Id(s) Id(l)", "eLeeeW eeWLWe", "WSP ML | MR | Id(l) | *V: | Id(s)"),
        ("F:1 F:2 F:3 M", "WLee eWeL", "F:1 | F:2 | M | F:3"),
    ],
    ids=["gangs", "table 2", "Merchant 1.8", "Merchant 2.16", "no set frees markedness"],
)
def test_bcd_on_worked_cases(names, rows, expected):
    con = Con.of(names.split())
    assert (
        con.show_hierarchy(ranked(con, list(map(con.parse_erc, rows.split())), "bcd")) == expected
    )


def test_greed_loses_a_point_in_appendix_2():
    document = Scenario.load("greedy-bcd").document
    con = Con.of(document["constraints"], document["faithfulness"])
    ercs = list(map(con.parse_erc, document["ercs"].values()))
    found = [r_measure(ranked(con, ercs, name), con.faithfulness) for name in ("bcd", "max-r")]
    assert found == [6, 7]


def test_the_three_grammars_for_pbs():
    universe = Scenario.load("pbs-voicing").universe
    found = []
    for text in (
        "M:Agree | F:stop-voi | M:*b M:*z",
        "M:Agree | F:stop-voi/Ons | M:*z | F:stop-voi | M:*b",
        "M:Agree | F:fr-voi | M:*z | F:stop-voi | M:*b",
    ):
        hierarchy = universe.con.parse_hierarchy(text)
        extra = universe.inventory(universe.winners(hierarchy)) & {"abza", "za", "az"}
        found.append((r_measure(hierarchy, universe.con.faithfulness), sorted(extra)))
    assert found == [(10, ["abza"]), (9, []), (9, ["abza", "az", "za"])]


def test_r_and_s_measures():
    con = Con.of(["M1", "M2", "M3", "F:1", "F:2"])
    hierarchies = map(con.parse_hierarchy, ["M1 M2 | F:1 | M3 | F:2", "M1 | M2 | F:1 | M3 | F:2"])
    found = [(r_measure(h, con.faithfulness), s_measure(h, con.faithfulness)) for h in hierarchies]
    assert found == [(5, 4), (5, 6)]


@given(bf.problems(), st.data())
def test_entailment(problem, data):
    con, ercs = problem
    erc, table = data.draw(bf.ercs(con)), ErcTable.of(ercs, len(con)) + con.fixed_table
    assert entails(table, erc) == all(bf.satisfies(r, erc) for r in bf.rankings(con, ercs))


@given(bf.problems())
def test_a_minimal_conflict_needs_each_of_its_members(problem):
    con, ercs = problem
    conflict = [ercs[row] for row in minimal_conflict(ErcTable.of(ercs, len(con)), con)]
    assert bool(conflict) != bool(bf.rankings(con, ercs))
    if conflict:
        assert not bf.rankings(con, conflict)
        assert all(bf.rankings(con, fewer) for fewer in combinations(conflict, len(conflict) - 1))


def test_more_constraints_than_a_machine_word():
    con = Con(tuple(f"C{i}" for i in range(130)))
    chain = [Erc(2 << c, 1 << c) for c in range(129)]
    table = ErcTable.of(chain, 130)
    assert rank(table, con) == tuple(1 << c for c in reversed(range(130)))
    assert ErcTable(table.w, table.l, table.size).ercs == chain

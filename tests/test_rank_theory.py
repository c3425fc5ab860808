"""The analyses behind `rank`, against their definitions."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olsim.ot.bits import mask_of, members
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.ranking import basis
from olsim.ot.ranking.basis import most_informative_basis, skeletal_basis
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.bounding import bounded
from olsim.ot.ranking.conflict import smallest_conflict
from olsim.ot.ranking.evidence import Evidence
from olsim.ot.ranking.fusion import fuse
from olsim.ot.ranking.lfcd import generalizations, lfcd
from olsim.ot.ranking.rcd import rank
from olsim.ot.ranking.ties import tied_hierarchies
from olsim.ot.tableau import Tableau

WIDTH = 5
CON = Con.of(["M1", "M2", "F:1", "F:2", "F:3"])
RANKINGS = list(permutations([1 << c for c in range(WIDTH)]))


def erc_of(cells):
    return Erc(*(mask_of(c for c, cell in enumerate(cells) if cell == x) for x in "WL"))


rows = st.lists(st.sampled_from("eWLe"), min_size=WIDTH, max_size=WIDTH).map(erc_of)
marks = st.lists(st.integers(0, 2), min_size=WIDTH, max_size=WIDTH)
tableaux = st.lists(marks, min_size=2, max_size=5).map(lambda m: Tableau("x", "abcde"[: len(m)], m))


@st.composite
def consistent_sets(draw):
    ranking = draw(st.sampled_from(RANKINGS))
    ercs = draw(st.lists(rows, min_size=2, max_size=8))
    return [erc if erc.holds(ranking) else Erc(erc.l, erc.w) for erc in ercs]


def satisfying(ercs):
    return [ranking for ranking in RANKINGS if all(erc.holds(ranking) for erc in ercs)]


def optima(tableau, ranking):
    profiles = [[row[members(c)[0]] for c in ranking] for row in tableau.violations.tolist()]
    return {x for x, profile in enumerate(profiles) if profile == min(profiles)}


def fred(ercs):
    """Fusional Reduction as published: each fusion kept, with its skeleton."""
    fusion = fuse(ercs)
    residues = [[erc for erc in ercs if not erc.w >> c & 1] for c in members(fusion.w)]
    shared = fuse(erc for residue in residues for erc in residue).l
    kept = {(fusion, Erc(fusion.w, fusion.l & ~shared))} if fusion.l & ~shared else set()
    return kept.union(*(fred(residue) for residue in residues if residue))


@settings(max_examples=300)
@given(consistent_sets())
def test_the_bases_are_fusional_reductions_and_equivalent_to_their_set(ercs):
    assert set(basis.reduction(ercs)) == fred(ercs)
    for found in (most_informative_basis(ercs), skeletal_basis(ercs)):
        assert satisfying(found) == satisfying(ercs)
        for fewer in combinations(found, len(found) - 1) if found else ():
            assert satisfying(fewer) != satisfying(ercs)


def test_a_basis_does_not_visit_exponentially_many_residues():
    ercs = [Erc(1 << i, 1 << 100 + i) for i in range(100)]
    assert sorted(skeletal_basis(ercs)) == ercs


def test_what_has_no_basis(monkeypatch):
    with pytest.raises(OlsimError, match="inconsistent"):
        skeletal_basis([Erc(1, 2), Erc(2, 1)])
    monkeypatch.setattr(basis, "MAX_ERCS", 1)
    with pytest.raises(TooLargeError):
        skeletal_basis([Erc(1, 2), Erc(2, 4)])


sparse_rows = st.permutations("WLeee") | st.permutations("WWLLe")


@settings(max_examples=200)
@given(st.lists(sparse_rows.map(erc_of), min_size=4, max_size=8), st.booleans())
def test_no_conflict_is_smaller_than_the_one_found(ercs, fixed):
    con = CON.fixing([1, 2, 4]) if fixed else CON
    found = [ercs[row] for row in smallest_conflict(ErcTable.of(ercs, WIDTH), con)]
    assert bool(found) != bool(satisfying([*ercs, *con.fixed]))
    if found:
        assert not satisfying([*found, *con.fixed])
        assert all(satisfying([*few, *con.fixed]) for few in combinations(ercs, len(found) - 1))


@given(consistent_sets())
def test_the_tied_hierarchies_are_all_that_bcd_can_return(ercs):
    table, returned = ErcTable.of(ercs, WIDTH), set()
    for picks in map(iter, product(range(3), repeat=3)):
        returned.add(rank(table, CON, bcd(CON, lambda tied, p=picks: tied[next(p) % len(tied)])))
    assert sorted(tied_hierarchies(table, CON)) == sorted(returned)


@given(tableaux)
def test_bounded_candidates_are_those_that_no_ranking_picks(tableau):
    found, violations = list(bounded([tableau])), tableau.violations
    possible = set().union(*(optima(tableau, ranking) for ranking in RANKINGS))
    assert {b.candidate for b in found} == set(range(len(violations))) - possible
    for _, x, by in found:
        better = [i for i, row in enumerate(violations) if (row - violations[x]).max() <= 0]
        better = [i for i in better if (violations[i] != violations[x]).any()]
        assert by == min(better, default=None)


def literal_lfcd(violations, ercs):
    """Hayes's steps, one row and one constraint at a time."""

    def special(c, other):
        column = violations[:, c]
        faithful = CON.faithfulness >> other & 1
        return faithful and c != other and column.any() and (column <= violations[:, other]).all()

    unranked, strata = set(range(WIDTH)), []
    while unranked:
        free = {c for c in unranked if not any(erc.l >> c & 1 for erc in ercs)}
        wins = {c: [erc for erc in ercs if erc.l and erc.w >> c & 1] for c in free}
        active = {c for c in free if wins[c]}
        running = {
            c
            for c in active
            if not any(special(o, c) and (o > c or not special(c, o)) for o in active)
        }
        if not (stratum := free & set(members(CON.markedness))) and running:
            helpers = {
                c: min(sum(o != c and not special(c, o) for o in members(e.w)) for e in wins[c])
                for c in running
            }
            stratum = {c for c in running if helpers[c] == min(helpers.values())}
        strata.append(mask_of(stratum or free))
        unranked -= stratum or free
        ercs = [erc for erc in ercs if not erc.w & strata[-1]]
    return tuple(strata)


@settings(max_examples=300)
@given(st.lists(tableaux, min_size=1, max_size=3), st.sampled_from(RANKINGS))
def test_lfcd_follows_its_definition(given_tableaux, target):
    ercs = [erc for t in given_tableaux for erc in t.ercs(min(optima(t, target))).ercs]
    bias = lfcd(CON, generalizations(CON, given_tableaux))
    violations = np.concatenate([t.violations for t in given_tableaux])
    assert rank(ErcTable.of(ercs, WIDTH), CON, bias) == literal_lfcd(violations, ercs)


@given(st.lists(tableaux, min_size=1, max_size=4))
def test_overt_forms_are_parsed_whenever_some_ranking_fits(plain):
    hidden = [Tableau("x", t.candidates, t.violations, "ppqqq"[: len(t.candidates)]) for t in plain]
    evidence = Evidence(Dataset(CON, tuple(hidden), tuple({t.overt[-1]: 1} for t in hidden)))

    def fits(ranking):
        return all(any(t.overt[x] == t.overt[-1] for x in optima(t, ranking)) for t in hidden)

    assert evidence.consistent == any(map(fits, RANKINGS))
    if evidence.consistent:
        assert all(map(fits, satisfying(evidence.ercs())))

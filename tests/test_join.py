from functools import reduce
from itertools import pairwise, permutations, product
from operator import and_, or_
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsim
from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import TooLargeError
from olsim.ot.ranking import join as theory
from olsim.ot.ranking.basis import skeletal_basis
from olsim.ot.ranking.fusion import fuse
from olsim.ot.ranking.join import join
from olsim.ot.ranking.rcd import entails

WIDTH = 5
CON = Con.of("ABCDE")


def join_ercs(ercs):
    """Merchant's join of ERCs: their maximum, column by column, under L < e < W."""
    w, l = zip(*ercs, strict=True)
    return Erc(reduce(or_, w), reduce(and_, l))


def fusional_closure(ercs):
    """The fusions of all non-empty subsets."""
    closure = set()
    for erc in ercs:
        closure |= {erc, *(fuse((erc, other)) for other in closure)}
    return closure


RANKINGS = [[1 << c for c in order] for order in permutations(range(WIDTH))]
EVERY_ERC = [Erc(w, 1 << c) for c in range(WIDTH) for w in range(1 << WIDTH) if not w >> c & 1]
MEETING = {erc: {i for i, r in enumerate(RANKINGS) if erc.holds(r)} for erc in EVERY_ERC}

ercs = st.text("WWLee", min_size=WIDTH, max_size=WIDTH).map(CON.parse_erc)
sets = st.lists(st.lists(ercs.filter(lambda e: e.w), max_size=4), min_size=1, max_size=4)


def joined(sets, width=WIDTH):
    return join(ErcTable.of(rows, width) for rows in sets)


def models(rows):
    return {i for i, ranking in enumerate(RANKINGS) if all(erc.holds(ranking) for erc in rows)}


def entailed(rows):
    allowed = models(rows)
    return {erc for erc in EVERY_ERC if allowed <= MEETING[erc]}


def random_set(random, width, size):
    order, rows = random.sample(range(width), width), []
    while len(rows) < size:
        w = l = 0
        for c in order:
            cell = random.choice("WLee")
            w |= (cell == "W") << c
            l |= (cell == "L" and w > 0) << c
        rows += [Erc(w, l)] * bool(l)
    return rows


def test_the_join_of_ercs_is_their_maximum_in_each_column():
    first, second = CON.parse_erc("WLLee"), CON.parse_erc("LLeeW")
    assert CON.cells(join_ercs([first, second])) == "WLeeW"


def test_sets_share_what_no_pair_of_their_rows_gives():
    left, right = (
        list(map(CON.parse_erc, rows)) for rows in (["A >> B", "B >> D"], ["A >> C", "C >> D"])
    )
    shared = CON.parse_erc("A >> D")
    assert shared in joined([left, right])
    assert shared not in entailed(list(map(join_ercs, product(left, right))))


@settings(max_examples=300)
@given(sets)
def test_entails_exactly_what_all_its_inputs_entail(sets):
    result = joined(sets)
    if not any(map(models, sets)):
        assert result is None
    else:
        assert entailed(result) == set.intersection(*map(entailed, sets))


@given(sets)
def test_has_no_redundant_row_or_l(sets):
    result = joined(sets) or []
    single = [Erc(erc.w, 1 << c) for erc in result for c in members(erc.l)]
    for erc in single:
        assert erc not in entailed([other for other in single if other != erc])
    assert result == sorted(skeletal_basis(result))


@given(sets)
def test_equals_the_join_through_fusional_closures(sets):
    if closures := [fusional_closure(rows) for rows in sets if models(rows)]:
        columns = ([[e for e in rows if e.l >> c & 1] for rows in closures] for c in range(WIDTH))
        merchant = {join_ercs(rows) for column in columns for rows in product(*column)}
        assert models(joined(sets)) == models(merchant)


def test_eight_sets_of_thirty_over_sixteen_constraints():
    random = Random(1)
    sets = [random_set(random, 16, 30) for _ in range(8)]
    tables, result = [ErcTable.of(rows, 16) for rows in sets], ErcTable.of(joined(sets, 16), 16)
    assert all(entails(table, erc) for table in tables for erc in result.ercs)
    probes = [Erc(random.getrandbits(16) & ~(1 << c), 1 << c) for c in range(16) for _ in range(99)]
    verdicts = [all(entails(table, erc) for table in tables) for erc in probes]
    assert verdicts == [entails(result, erc) for erc in probes]
    assert set(verdicts) == {True, False}


def test_long_chains_over_more_than_64_constraints():
    order = Random(2).sample(range(80), 80)
    chain = [Erc(1 << a, 1 << b) for a, b in pairwise(order)]
    assert joined([chain, chain[1:]], 80) == sorted(chain[1:])


def test_gives_up_on_a_join_that_is_too_large(monkeypatch):
    monkeypatch.setattr(theory, "MAX_WORK", 1_000)
    with pytest.raises(TooLargeError, match="the limit"):
        joined([random_set(Random(seed), 16, 30) for seed in range(8)], 16)


class TestCommand:
    @pytest.fixture(autouse=True)
    def files(self, tmp_path):
        for name, text in {
            "left": "erc,A,B,C,[b]D\n1,W,L,,\n2,,W,,L\n",
            "right": "erc,[b]D,C,B,A\n1,,L,,W\n2,L,W,,\n",
            "bad": "erc,A,B,C,[b]D\n1,W,L,,\n2,L,W,,\n",
            "reverse": "erc,A,B,C,[b]D\n1,L,,W,\n",
            "typo": "erc,A,B,C,[b]E\n1,W,L,,\n",
            "narrow": "erc,A,B,C\n1,W,L,\n",
        }.items():
            (tmp_path / f"{name}.csv").write_text(text)

    def test_matches_columns_by_name_and_drops_an_inconsistent_file(self, cli):
        result = cli.json("join", "left.csv", "right.csv", "bad.csv")
        assert result["ercs"] == [{"w": ["A"], "l": ["[b]D"]}, {"w": ["B", "C"], "l": ["[b]D"]}]
        assert result["inconsistent"] == ["bad.csv"]

    def test_prints_conditions(self, cli):
        done = cli("join", "left.csv", "right.csv", "bad.csv")
        assert done.stdout.splitlines() == ["A >> [b]D", "B or C >> [b]D"]
        assert "bad.csv is inconsistent" in done.stderr

    def test_says_when_nothing_is_shared(self, cli):
        assert "no ranking condition in common" in cli("join", "left.csv", "reverse.csv").stdout

    def test_inconsistent_files_entail_everything(self, tmp_path):
        result = olsim.join(tmp_path / "bad.csv", tmp_path / "bad.csv")
        assert result.ercs == [{"w": [], "l": ["A", "B", "C", "[b]D"]}]

    def test_refuses_other_constraints(self, cli):
        assert "did you mean '[b]D'" in cli.error("join", "left.csv", "typo.csv")
        assert "narrow.csv lacks [b]D" in cli.error("join", "left.csv", "narrow.csv")

"""The theory by its definitions, over every total ranking, and strategies for small problems."""

from itertools import permutations, product

from hypothesis import strategies as st

from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.tableau import Tableau


def satisfies(ranking, erc):
    """A ranking is a sequence of constraint numbers, highest first."""
    deciding = [c for c in ranking if (erc.w | erc.l) >> c & 1]
    return not deciding or bool(erc.w >> deciding[0] & 1)


def rankings(con, ercs=()):
    conditions = [*ercs, *con.fixed]
    return [r for r in permutations(range(len(con))) if all(satisfies(r, e) for e in conditions)]


def refinements(hierarchy):
    strata = [[c for c in range(s.bit_length()) if s >> c & 1] for s in hierarchy]
    return [sum(orders, ()) for orders in product(*map(permutations, strata))]


def r_measure(ranking, con):
    faithful = [con.faithfulness >> c & 1 for c in ranking]
    return sum(faithful[:i].count(0) for i, f in enumerate(faithful) if f)


def winners(tableau, ranking):
    profiles = [[row[c] for c in ranking] for row in tableau.violations.tolist()]
    return sum(1 << x for x, profile in enumerate(profiles) if profile == min(profiles))


def as_erc(cells):
    return Erc(*(sum(1 << c for c, cell in enumerate(cells) if cell == x) for x in "WL"))


@st.composite
def cons(draw, most=6):
    size = draw(st.integers(2, most))
    con = Con(tuple("ABCDEFGHIJ"[:size]), draw(st.integers(0, (1 << size) - 1)))
    if draw(st.integers(0, 3)) == 3:
        con = con.fixing(
            1 << c for c in draw(st.permutations(range(size)))[: draw(st.integers(2, 3))]
        )
    return con


def ercs(con):
    return st.lists(st.sampled_from("eWWL"), min_size=len(con), max_size=len(con)).map(as_erc)


@st.composite
def problems(draw):
    con = draw(cons())
    return con, draw(st.lists(ercs(con), max_size=7))


@st.composite
def hierarchies(draw, con):
    level = [draw(st.integers(0, len(con) - 1)) for _ in con.names]
    return tuple(sum(1 << c for c, x in enumerate(level) if x == y) for y in sorted(set(level)))


@st.composite
def tableaux(draw, con, name="in"):
    row = st.lists(st.integers(0, 2), min_size=len(con), max_size=len(con))
    rows = draw(st.lists(row, min_size=1, max_size=5))
    return Tableau(name, draw(st.permutations("pqrstu"))[: len(rows)], rows)

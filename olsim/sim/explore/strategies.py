"""Hypothesis strategies for small scenarios, shared by the hunt and the contract tests."""

from string import ascii_uppercase

from hypothesis import strategies as st

from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.scenario import Document


@st.composite
def constraint_names(draw: st.DrawFn, most: int = 6) -> list[str]:
    kinds = draw(st.lists(st.booleans(), min_size=2, max_size=most))
    letters = zip(ascii_uppercase, kinds, strict=False)
    return [f"F:{letter}" if faithful else letter for letter, faithful in letters]


@st.composite
def ercs_of_a_ranking(draw: st.DrawFn, ranking: list[int]) -> Erc:
    """An ERC with at least one L that the ranking satisfies."""
    top = draw(st.integers(0, len(ranking) - 2))
    low = draw(st.sampled_from(ranking[top + 1 :]))
    w = 1 << ranking[top]
    l = 1 << low
    for c in ranking[top + 1 :]:
        cell = draw(st.sampled_from("eeWWL")) if c != low else "L"
        if cell == "W":
            w |= 1 << c
        elif cell == "L":
            l |= 1 << c
    return Erc(w, l)


@st.composite
def erc_scenarios(draw: st.DrawFn, constraints: int = 6, ercs: int = 6) -> Document:
    """Bare ERCs that some ranking satisfies."""
    con = Con.of(draw(constraint_names(constraints)))
    ranking = draw(st.permutations(range(len(con))))
    rows = draw(st.lists(ercs_of_a_ranking(ranking), min_size=1, max_size=ercs, unique=True))
    return erc_document(con, rows)


def erc_document(con: Con, rows: list[Erc]) -> Document:
    return {
        "constraints": list(con.names),
        "ercs": {con.show_erc(erc): " ".join(con.cells(erc)) for erc in rows},
    }


@st.composite
def tableau_scenarios(draw: st.DrawFn) -> Document:
    """Tableaux whose winners come from a target ranking, some of which is fixed in advance."""
    names = draw(constraint_names())
    ranking = draw(st.permutations(names))
    marks = st.tuples(*[st.integers(0, 2)] * len(names))
    tableaux = draw(
        st.lists(st.lists(marks, min_size=2, max_size=4, unique=True), min_size=1, max_size=4)
    )
    pairs = [f"{high} >> {low}" for i, high in enumerate(ranking) for low in ranking[i + 1 :]]
    return {
        "constraints": names,
        "target": " >> ".join(ranking),
        "fixed": draw(st.lists(st.sampled_from(pairs), max_size=2, unique=True)),
        "tableaux": [
            {"input": f"in{i}", "candidates": {f"out{i}{j}": list(v) for j, v in enumerate(rows)}}
            for i, rows in enumerate(tableaux)
        ],
    }


@st.composite
def system_scenarios(draw: st.DrawFn) -> Document:
    """A language of a small system with stress and one more feature."""
    optional = {
        "WSP": {"ban": "-stress +long"},
        "*Long": {"ban": "+long"},
        "Right": {"align": "+stress", "edge": "right"},
        "Agree": {"agree": "long"},
    }
    constraints = {
        "Left": {"align": "+stress", "edge": "left"},
        "Id(s)": {"ident": "stress"},
        "Id(l)": {"ident": "long"},
        **{name: optional[name] for name in draw(st.lists(st.sampled_from(list(optional))))},
    }
    return {
        "target": " >> ".join(draw(st.permutations(list(constraints)))),
        "system": {
            "features": ["stress", "long"],
            "morphemes": {"root": {"letters": "pbtd"}, "suffix": {"letters": "kgsz"}},
            "symbols": {"_a": "--", "_aa": "-+", "_á": "+-", "_áa": "++"},
            "gen": {"one": "+stress"},
            "constraints": constraints,
        },
    }

"""What is written reads back the same, and what is damaged is refused in words."""

from contextlib import suppress
from dataclasses import replace
from io import BytesIO

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from olsim.formats import write, write_praat
from olsim.formats.assemble import constraints
from olsim.formats.read import read_dataset
from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.ot.grammars.strata import Stratified
from olsim.ot.hierarchy import by_value
from olsim.ot.tableau import Tableau

AWKWARD = [
    *("=1+1", "-ka", "'=", "@a", "@SUM(A1)", "☞", "a. ☞ b", "→ x", "# c", "[end of tableaux]"),
    *("W", "L", "e", "0", "1", "2.5", "*", "**!", "Input", "Frequency", "p", "Notes", "Hidden"),
    *('"', '"a', "a,b", "a;b", "a\tb", "a\nb", "a|b", "! x", "<a>", "ʃʰáː", "a.", "b.", "F:x"),
]
letters = st.characters(exclude_categories=["C"])
names = st.sampled_from(AWKWARD) | st.text(letters, min_size=1, max_size=6).map(str.strip).filter(
    bool
)


WHOLE_MARKS = st.integers(0, 3)


def distinct(least, most):
    return st.lists(names, min_size=least, max_size=most, unique=True)


@st.composite
def datasets(draw, marks=WHOLE_MARKS):
    con, tableaux, observed = constraints(draw(distinct(1, 4))), [], []
    row = st.lists(marks, min_size=len(con), max_size=len(con))
    frequency = st.floats(1e-9, 1e9) | st.just(1.0)
    for input in draw(distinct(1, 3)):
        candidates = draw(distinct(1, 3))
        tableaux.append(Tableau(input, candidates, [draw(row) for _ in candidates]))
        observed.append(draw(st.dictionaries(st.sampled_from(candidates), frequency)))
    return Dataset(con, tuple(tableaux), tuple(observed))


def plain(dataset):
    tableaux = [(t.input, t.candidates, t.overt, t.violations.tolist()) for t in dataset.tableaux]
    return dataset.con, tableaux, dataset.observed, dataset.values


def on_one_line(dataset):
    """OTSoft has no quoting, and so no names with tabs or line breaks."""
    return not any(name in repr(plain(dataset)) for name in (r"a\tb", r"a\nb"))


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")

    def save(content, name="data"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / name

    return save


@pytest.mark.parametrize("writer", [write.otsoft, write.tableaux_csv])
@settings(max_examples=80)
@given(dataset=datasets(WHOLE_MARKS | st.floats(0, 9)))
def test_tables(save, writer, dataset):
    assume(writer is not write.otsoft or on_one_line(dataset))
    assert plain(read_dataset(save(writer(dataset)))) == plain(dataset)


@given(datasets(), st.data())
def test_praat(save, dataset, data):
    width = len(dataset.con)
    values = data.draw(st.tuples(*[st.floats(-1e6, 1e6)] * width))
    fixed = data.draw(st.permutations([1 << c for c in range(width)]))[:3]
    dataset = replace(
        dataset, values=values, con=replace(dataset.con.fixing(fixed), notation="praat")
    )
    grammar = save(write_praat.ot_grammar(dataset, dataset.grammar()))
    pairs = write_praat.pair_distribution(dataset)
    assert plain(read_dataset(grammar, distribution=save(pairs, "pairs"))) == plain(dataset)


@settings(max_examples=80)
@given(distinct(1, 4), distinct(1, 4), st.data())
def test_ercs(save, constraint_names, labels, data):
    con = constraints(constraint_names)
    masks = st.integers(0, con.all)
    ercs = [Erc(w := data.draw(masks), data.draw(masks) & ~w) for _ in labels]
    dataset = read_dataset(save(write.ercs_csv(con, zip(labels, ercs, strict=True))))
    assert dataset.con == con
    assert [(bare.label, bare.erc) for bare in dataset.ercs] == list(zip(labels, ercs, strict=True))


@given(datasets(), st.data())
def test_a_priori_matrices(save, dataset, data):
    assume(on_one_line(dataset))
    values = data.draw(st.tuples(*[st.integers(0, 2)] * len(dataset.con)))
    matrix = save(write.apriori(dataset, by_value(values)), "matrix")
    fixed = read_dataset(save(write.otsoft(dataset)), apriori=matrix).con.fixed
    pairs = {(w, l) for erc in fixed for w in members(erc.w) for l in members(erc.l)}
    ranked = list(enumerate(values))
    assert pairs == {(w, l) for w, high in ranked for l, low in ranked if high > low}


HIDDEN = Dataset(
    Con.of(["Keep", "*Coda"]),
    (Tableau("x", ["(a)b", "(ab)", "c"], [[0, 1], [1, 0], [2, 2]], ["ab", "ab", "c"]),),
    ({"ab": 0.5},),
)
HIDDEN_GRAMMAR = write_praat.ot_grammar(HIDDEN, Stratified((HIDDEN.con.all,)))


def test_hidden_structure_survives_each_format(save):
    assert plain(read_dataset(save(write.tableaux_csv(HIDDEN)))) == plain(HIDDEN)
    heard = save(write_praat.distributions(HIDDEN), "heard")
    for text in (write.otsoft(HIDDEN), HIDDEN_GRAMMAR):
        dataset = read_dataset(save(text), distribution=heard)
        assert (dataset.tableaux[0].overt, dataset.observed) == (("ab", "ab", "c"), ({"ab": 0.5},))


def _workbook():
    book = openpyxl.Workbook()
    for line in write.otsoft(HIDDEN).splitlines():
        book.active.append(line.split("\t"))
    book.save(data := BytesIO())
    return data.getvalue()


WHOLE = [
    *(w(HIDDEN).encode() for w in (write.otsoft, write.tableaux_csv)),
    HIDDEN_GRAMMAR.encode(),
    write.ercs_csv(HIDDEN.con, [("one", Erc(1, 2)), ("two", Erc(0, 1))]).encode(),
    _workbook(),
]
junk = st.binary(max_size=3) | st.sampled_from([s.encode() for s in [*AWKWARD, *"\t\n,;-9", ""]])


@settings(max_examples=600)
@given(st.sampled_from(WHOLE), st.data())
def test_a_damaged_file_is_read_or_refused_by_name(save, content, data):
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        lost = data.draw(st.sampled_from([0, 1, 3, 12, 10_000]))
        content = content[:start] + data.draw(junk) + content[start + lost :]
    path = save(content, "damaged")
    try:
        dataset = read_dataset(path)
    except OlsimError as error:
        assert str(path) in str(error)
    else:
        assert all(t.violations.shape[1] == len(dataset.con) for t in dataset.tableaux)


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from([*AWKWARD, *[""] * 20, *["1"] * 10]), max_size=6), max_size=5)
)
def test_any_rows_are_read_or_refused(rows):
    with suppress(OlsimError):
        dataset = read_dataset(rows)
        inputs = [tableau.input for tableau in (*dataset.tableaux, *dataset.ercs)]
        assert inputs and len(set(inputs)) == len(inputs)
        for tableau, observed in zip(dataset.tableaux, dataset.observed, strict=True):
            assert len(set(tableau.candidates)) == len(tableau.violations)
            assert observed.keys() <= set(tableau.overt)

"""Results as a notebook shows them, and the worked example."""

import runpy
from pathlib import Path

import pytest

import olsim
from olsim.api.results import Entries, Runs
from olsim.api.tableau import tableau


@pytest.fixture
def shown(browser):
    """The rows of each table that a result displays."""
    page = browser.new_page()

    def tables(result):
        page.set_content(result._repr_html_())
        cells = "Array.from(t.rows, r => Array.from(r.cells, c => c.innerText))"
        return page.locator("table").evaluate_all(f"ts => ts.map(t => {cells})")

    yield tables
    page.close()


def test_runs_and_hierarchies_are_tables(shown, db):
    runs = olsim.run("broihier-cycle", db=db)
    assert shown(runs[0])[0][1] == ["1", "broihier", "cycled", "8", "5", "0", "A | D | C | B"]
    assert [row[1] for row in shown(Runs(runs))[0][1:]] == ["broihier", "cd", "bcd"]
    assert shown(runs[0].hierarchy) == [[["1", "A"], ["2", "D"], ["3", "C"], ["4", "B"]]]


def test_a_replayed_state_shows_its_strata_ercs_and_lexicon(shown, db):
    (run,) = olsim.run("stress-length-aspiration", ["cpr"], db=db)
    state = olsim.replay(run.run_id, db=db)
    strata, ercs, lexicon = shown(state)
    assert len(strata) == len(state.hierarchy)
    assert [row[0] for row in ercs[1:]] == [erc["source"] for erc in state.ercs]
    assert ["tá", "+", "−", "+"] in lexicon
    assert shown(Entries({"pa": "+?"}, ["stress", "length"])) == [
        [["", "stress", "length"], ["pa", "+", "?"]]
    ]


def test_names_and_values_stay_text(shown, awkward, awkward_names):
    state = olsim.replay(2, db=awkward)
    (strata,) = shown(state)
    for name in awkward_names:
        assert any(name in row[1] and row[2] == f"{state.values[name]:.2f}" for row in strata)
    found = olsim.query("""SELECT '<b>' AS "<i>", range FROM range(100)""", db=awkward)
    assert shown(found)[0][:2] == [["<i>", "range"], ["<b>", "0"]]
    assert "Left out: 40 more rows." in found._repr_html_()
    assert found.df().shape == (100, 2)


def test_a_tableau_under_a_hierarchy(shown):
    found = tableau("pbs-voicing", "/ba/", "M:*b >> F:stop-voi", heard="ba")
    assert found.optima == ["pa"]
    assert found.violations["pa"]["F:stop-voi"] == 1
    assert [row[:3] for row in shown(found)[0]] == [
        ["/ba/", "M:*b", "F:stop-voi"],
        ["ba heard", "*", ""],
        ["☞ pa", "L", "*W"],
    ]
    assert tableau("pbs-voicing", "ba", [["F:stop-voi"]]).optima == ["ba"]
    assert sorted(tableau("pbs-voicing", "ba").optima) == ["ba", "pa"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("pbs-voicing", "abzaa"), "did you mean 'abza'"),
        (("pbs-voicing", "ba", [["M:Agre"]]), "did you mean 'M:Agree'"),
        (("pbs-voicing", "ba", [["M:*b"], ["M:*b"]]), "in two strata"),
        (("broihier-cycle", "A"), "only ERCs"),
    ],
)
def test_a_tableau_that_cannot_be_given_says_why(arguments, message):
    with pytest.raises(olsim.OlsimError, match=message):
        tableau(*arguments)


def test_the_worked_example_finds_what_it_says(tmp_path, monkeypatch):
    example = Path(__file__).parents[2] / "analysis" / "restrictiveness.py"
    monkeypatch.chdir(tmp_path)
    found = runpy.run_path(str(example))
    assert found["unheard"] == "abza"
    assert found["bcd"].r_measure > found["restrictive"].r_measure > found["cd"].r_measure
    compared = found["compared"].set_index("learner")
    assert list(compared.index) == ["cd", "restrictive", "bcd"]
    extra = compared["mean_extra_forms"]
    assert extra["cd"] > extra["bcd"] > extra["restrictive"] == 0
    assert (tmp_path / "restrictiveness.pdf").exists()
    assert "also lets in abza" in (tmp_path / "restrictiveness.html").read_text("utf-8")

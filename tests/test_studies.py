"""The last steps of a study: what a notebook shows of it, and what a paper prints."""

import html
import re

import pytest

import olsim

CODAS = [
    ["Input", "Output", "Frequency", "Max", "*Coda"],
    ["pat", "pat", 70, 0, 1],
    ["", "pa", 30, 1, 0],
]


def shown(result):
    """The rows of all its tables."""
    rows = re.findall(r"<tr>(.*?)</tr>", result._repr_html_(), re.DOTALL)
    cells = [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in rows]
    return [[html.unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in cells]


def test_a_fit_shows_its_likelihood_weights_and_shares():
    rows = shown(olsim.fit(CODAS))
    assert rows[1][0] == "-61.09"
    assert ["pat", "pat", "70%", "70%"] in rows
    assert ["no weights fit these pairs"] in shown(olsim.fit(CODAS, "hg"))


def test_a_typology_shows_a_row_for_each_language():
    assert {(row[1], row[2]) for row in shown(olsim.typology(CODAS))[1:]} == {
        ("Max >> *Coda", "pat"),
        ("*Coda >> Max", "pa"),
    }


def test_experiments_show_their_findings(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    swept = shown(olsim.sweep("broihier-cycle", ["broihier", "cd"], orders="all", jobs=1, db=db))
    assert swept[0] == ["", "broihier", "cd"]
    assert ["converged", "96 (80%)", "120 (100%)"] in swept
    assert ["converged", "80%"] in shown(olsim.explore("broihier-cycle", "broihier", db=db))
    evolved = olsim.evolve("pbs-voicing", ["bcd"], generations=2, chains=3, budget=9, db=db)
    assert [row[:3] for row in shown(evolved)[1:3]] == [["bcd", "1", "3"], ["bcd", "2", "3"]]


def test_an_explanation_prints_as_the_commands_tree(cli, db):
    (run,) = olsim.run("merchant-l1", ["cpr"], db=db)
    printed = repr(olsim.explain(run.run_id, "baa length", db=db))
    assert "└── " in printed
    assert printed.split() == cli("explain", run.run_id, "baa length").stdout.split()


def test_a_derived_word_has_a_tableau_in_latex(cli, db):
    rows = [["stem", "_", "_-PL"], ["hand", "hant", "hand-ən"], ["web", "", "web-ən"]]
    rows.append(["lip", "lip", "lip-ən"])
    system = olsim.Scenario.load("final-devoicing").document["system"] | {"segments": "ipa"}
    system.pop("features", None)
    runs = olsim.run({"system": system, "paradigm": rows}, ["cpr-search"], db=db)
    assert "hand: hand" in runs._repr_html_()
    cli("predict", "--tableau", "web", "--tableau", "hand", "-o", "t.tex")
    written = (cli.folder / "t.tex").read_text("utf-8")
    assert re.findall(r"\{(/\w+/)\}", written) == ["/web/", "/hand/"]
    assert re.findall(r"\\ding\{43\} & (\w+)", written) == ["wep", "hant"]
    assert "--tableau INPUT" in cli.error("predict", "-o", "u.tex")


def test_one_document_has_one_grammar():
    first, second = (olsim.tableau(CODAS, "pat", top) for top in ("Max", "*Coda"))
    with pytest.raises(olsim.OlsimError, match="one grammar"):
        first.latex(second)


def test_models_are_compared_in_a_table_for_a_paper(cli, db):
    runs = olsim.run(CODAS, ["gla", "maxent", "cd"], budget=200, db=db)
    rows = olsim.query("models-compared", db=db)
    assert [(row["condition"], row["log_likelihood"]) for row in rows] == [
        (run.learner, pytest.approx(run.log_likelihood)) for run in runs[:2]
    ]
    printed = cli("query", "models-compared", "--format", "latex").stdout
    assert printed == rows.latex()
    assert r"{log\_likelihood}" in printed
    assert f"& ${runs[0].log_likelihood:.4g}$ \\\\" in printed

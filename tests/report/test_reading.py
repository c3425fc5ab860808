"""The page as its readers use it, in Chromium and in Firefox."""

import re
import shlex
import shutil
import subprocess
from itertools import combinations, product
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

import olsim
from olsim.cli import application

PHONE = 360, 700
STEP = "document.querySelector('section:not([hidden]) output').textContent"


class Made(NamedTuple):
    db: object
    page: object


@pytest.fixture(scope="session")
def make(tmp_path_factory):
    def made(fill):
        db = tmp_path_factory.mktemp("page") / "my log.duckdb"
        fill(db)
        return Made(db, olsim.write_report(db.with_suffix(".html"), db=db))

    return made


@pytest.fixture(scope="session")
def many(make):
    """Four runs that differ only in seed and ties, a sweep on two jobs, and an exploration."""

    def fill(db):
        for seed, ties in product([1, 2], ["conflict", "pool"]):
            olsim.run("broihier-cycle", ["cd"], order="shuffled", seed=seed, ties=ties, db=db)
        vary = {"noise": [0, 0.2]}
        olsim.sweep("broihier-cycle", ["cd"], orders=40, vary=vary, budget=20, jobs=2, db=db)
        olsim.explore("pbs-voicing", "bcd", db=db)

    return make(fill)


@pytest.fixture(scope="session")
def merchant(make):
    return make(lambda db: olsim.run("merchant-online", db=db))


@pytest.fixture(scope="session")
def metrical(make):
    return make(lambda db: olsim.run("metrical-stress", ["cd", "idl"], budget=10, db=db))


@pytest.fixture(scope="session")
def languages(make):
    keys = {"languages": "all", "orders": 4, "says": "phonotactics", "jobs": 1}
    return make(lambda db: olsim.sweep("stress-length", ["cd"], db=db, **keys))


def test_each_experiment_is_listed_with_its_settings_and_its_command(tab, many):
    tab.open(many.page)
    entries = tab.each(".entry")
    assert len({entry.partition(": ")[2] for entry in entries}) == len(entries) == 6
    assert entries[3].endswith("seed = 2; ties = pool")
    assert "noise = 0, 0.2" in tab.each(".settings")[4]
    logged = "SELECT command FROM experiments UNION ALL SELECT command FROM explorations"
    assert tab.each(".origin") == [row["command"] for row in olsim.query(logged, db=many.db)]


def test_a_page_of_many_shows_one_at_a_time_with_a_way_back(tab, many):
    tab.open(many.page, size=(1280, 500))
    tab.click("a[href='#experiment-3']")
    tab.until("document.getElementById('contents').hidden")
    assert tab.each("section", "e.id") == ["experiment-3"]
    tab.js("scrollTo(0, document.body.scrollHeight)")
    assert tab.box("nav")["top"] == 0
    tab.click("nav a")
    tab.until("!document.getElementById('contents').hidden")
    assert tab.each("section") == []


def test_varied_values_are_never_pooled(tab, many):
    tab.open(many.page, "#experiment-5")
    sql = "FROM estimates WHERE experiment_id = 5 AND measure = 'converged' ORDER BY varied"
    estimates = olsim.query(sql, db=many.db)
    assert tab.each(".outcomes tbody th") == [f"cd, {row['varied']}" for row in estimates]
    for row, shown in zip(estimates, tab.each("[data-label=converged] small"), strict=True):
        figures = [float(figure) / 100 for figure in re.findall(r"[\d.]+", shown)]
        assert figures == pytest.approx([row["mean"], row["low"], row["high"]], abs=0.001)
    assert "noise=0.2" in tab.text(".lead")
    assert {"cd, noise=0", "cd, noise=0.2"} <= set(tab.each("figure text", "e.textContent"))


def test_back_and_forward_keep_the_address_and_the_step_together(tab, many):
    tab.open(many.page, "#experiment-1")
    tab.js("location.hash = '#experiment-1/step-3'")
    tab.until(f"{STEP} === '3'")
    tab.press("ArrowRight")
    tab.js("history.back()")
    tab.until(f"location.hash === '#experiment-1' && {STEP} === '0'")
    tab.js("history.forward()")
    tab.until(f"location.hash === '#experiment-1/step-4' && {STEP} === '4'")


def test_a_link_lands_under_the_name_of_its_scenario(tab, merchant):
    tab.open(merchant.page, "#experiment-1/step-19", size=(1280, 600))
    assert tab.box("h1")["bottom"] < 0
    assert tab.box("nav")["top"] == 0
    assert tab.box("nav")["bottom"] <= tab.box(".controls")["top"] + 1
    assert "CPR, one word at a time" in tab.text("nav")


def test_a_link_to_what_is_missing_says_so(tab, many):
    tab.open(many.page, "#experiment-9/step-2")
    assert "“experiment 9”, which is not in this page" in tab.text("#lost")
    assert len(tab.each(".entry")) == 6


def test_a_click_near_a_mark_goes_to_its_step(tab, merchant):
    tab.open(merchant.page, "#experiment-1/step-0")
    track = tab.box(".tracks svg:last-child")
    tab.click_at(track["x"] + track["width"] * 42 / 48 + 5, track["y"] + track["height"] / 2)
    assert tab.js(STEP) == "42"


def test_each_language_has_its_ranking_its_extra_forms_and_a_run(tab, languages):
    tab.open(languages.page)
    tab.js("document.querySelectorAll('details').forEach(each => each.open = true)")
    headings = [text.split("\n") for text in tab.each(".languages tbody th")]
    typology = olsim.typology("stress-length").languages
    assert len(headings) == len(typology)
    for name, ranking in headings:
        assert ranking == str(typology[int(name) - 1].hierarchy).replace(",", "")
    sql = """SELECT language, count_if(overgenerates) AS wrong, any_value(extra_forms) AS extra
        FROM measurements GROUP BY language ORDER BY wrong DESC, avg(revisions) DESC"""
    worst = olsim.query(sql, db=languages.db)[0]
    hardest = tab.text(".languages tbody")
    assert f"{worst['wrong']} converged, overgenerating" in hardest
    assert "lets in" in hardest
    assert f"language {headings[0][0]}," in tab.text(".example summary")
    assert tab.each(".languages a", "e.hash")[0] == "#experiment-1-example-1"


def test_a_figure_can_be_downloaded(tab, merchant):
    tab.open(merchant.page)
    links = tab.each("figure a[download]", "[e.download, e.href]")
    assert len(links) == len(tab.each("figure")) > 3
    name, address = links[0]
    figure = ElementTree.fromstring(unquote(address.partition(",")[2]))
    assert name == "strata-run-1.svg"
    assert "WSP" in [text.text for text in figure.iter("{http://www.w3.org/2000/svg}text")]
    tab.js("void (HTMLAnchorElement.prototype.click = function () { window.saved = this; })")
    tab.click("figure button")
    tab.until("window.saved?.href.startsWith('data:image/png')")


def test_what_a_step_changed_comes_first_as_explain_gives_it(tab, merchant):
    tab.open(merchant.page, "#experiment-1/step-19")
    (cause,) = olsim.explain(1, "pa stress", at=19, db=merchant.db)
    changes = tab.each("[data-run='1'] .changes li")
    assert cause.text in changes
    assert len(changes) < 7
    assert tab.each("[data-run='1'] [data-part=joins] h5") == ["Join pa.záa ~ tá.za"]
    assert tab.text("[data-run='1'] [data-part=events] summary") == "All 62 events, in order"


def test_a_derived_word_has_a_tableau_and_a_setting_is_a_revision(tab, merchant):
    tab.open(merchant.page, "#experiment-1/step-42")
    assert tab.each("[data-run='2'] [data-part=tableau] .heard bdi") == ["pá.ka"]
    assert tab.each("[data-run='2'] [data-part=tableau] .error bdi") == ["pa.ká"]
    sql = "SELECT min(step) AS step FROM lexicon_settings WHERE run_id = 2 AND step > 42"
    tab.click("[data-go=nextRevision]")
    assert int(tab.js(STEP)) == olsim.query(sql, db=merchant.db)[0]["step"]


def test_a_parse_is_the_learners_own_beside_the_speakers(tab, metrical):
    tab.open(metrical.page, "#experiment-1/step-7")
    parse = olsim.query("FROM parses WHERE run_id = 1 AND step = 7", db=metrical.db)[0]["parse"]
    assert tab.each("[data-run='1'] .parse bdi") == [parse]
    (speakers,) = tab.each("[data-run='1'] .speaker bdi")
    target = olsim.Scenario.load("metrical-stress").document["target"]
    input = tab.text("[data-run='1'] [data-part=tableau] th")
    assert [speakers] == olsim.tableau("metrical-stress", input, target).optima != [parse]
    assert tab.each("[data-part=tableau] .heard") == []


def test_idl_shows_the_hypothesis_that_erred(tab, metrical):
    tab.open(metrical.page, "#experiment-1/step-9")
    assert "hypothesis 3 of 3, which erred" in tab.text("[data-run='2'] [data-part=tableau] h5")
    assert tab.text("[data-run='2'] [data-part=tableau] .error th").startswith("☞")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no Poppler")
def test_a_printed_tableau_has_every_column_and_nothing_is_overprinted(tab, metrical, tmp_path):
    tab.open(metrical.page, "#experiment-1/step-9")
    names = tab.each("[data-run='1'] [data-part=tableau] thead bdi", "e.textContent")
    tab.js("""document.querySelectorAll("[data-part=tableau] thead bdi")
        .forEach(name => name.textContent += "9")""")  # to tell them from the names elsewhere
    (tmp_path / "a.pdf").write_bytes(tab.pdf())
    subprocess.run(["pdftotext", "-bbox", "a.pdf"], cwd=tmp_path, check=True)
    pages = ElementTree.parse(tmp_path / "a.html").findall(".//{*}page")
    words = [word.text for page in pages for word in page]
    assert len(names) == 12
    assert [words.count(name + "9") for name in names] == [2] * 12
    assert "Step 9 of 10" in " ".join(words)
    for page in pages:
        assert max(float(word.get("xMax")) for word in page) < float(page.get("width")) - 20
        assert [(a.text, b.text) for a, b in combinations(page, 2) if overprints(a, b)] == []


def overprints(first, second):
    """Whether the middle of one word lies inside another."""

    def inside(axis):
        middle = (float(first.get(f"{axis}Min")) + float(first.get(f"{axis}Max"))) / 2
        return float(second.get(f"{axis}Min")) < middle < float(second.get(f"{axis}Max"))

    return inside("x") and inside("y")


def test_the_player_stays_in_view_when_a_tall_step_gives_way_to_a_short_one(tab, merchant):
    tab.open(merchant.page, "#experiment-1/step-19", size=(1280, 400))
    tab.js(f"scrollBy(0, {tab.box('.player')['bottom']} - 250)")
    for step in ("20", "21", "22"):
        tab.press("ArrowRight")
        assert tab.js(STEP) == step
        assert 0 <= tab.box(".controls")["top"] < 50
    tab.press("Shift+ArrowLeft")
    assert tab.js(STEP) == "19"


def test_a_wide_tableau_scrolls_by_keyboard(tab, metrical):
    tab.open(metrical.page, "#experiment-1/step-9", size=PHONE)
    tab.js("document.querySelector('input').focus()")
    tab.press("Tab")
    assert tab.js("Boolean(document.activeElement.closest('[data-part=tableau]'))")
    tab.press("ArrowRight")
    tab.until("document.activeElement.scrollLeft > 0")
    assert tab.js(STEP) == "9"


def test_a_phone_shows_the_whole_grammar_and_readable_figures(tab, metrical, languages):
    for made, grammars in [(metrical, ".runs .long"), (languages, ".languages .long")]:
        tab.open(made.page, size=PHONE)
        assert tab.js("document.documentElement.scrollWidth") <= PHONE[0]
        assert max(tab.each(grammars, "e.getBoundingClientRect().right")) <= PHONE[0]
        pixels = "parseFloat(getComputedStyle(e).fontSize) * e.ownerSVGElement.getScreenCTM().a"
        assert min(tab.each("figure text", pixels)) > 9


def test_printed_commands_run_as_printed(browser, many, tmp_path, monkeypatch):
    """One of each kind, in one folder, so that none may be in another's way."""
    with browser.new_page() as page:
        page.goto(many.page.as_uri())
        printed = page.locator("code").all_text_contents()
    commands = [shlex.split(command) for command in printed]
    assert {command[command.index("--db") + 1] for command in commands} == {str(many.db)}
    outputs = [command[command.index("-o") + 1] for command in commands if "-o" in command]
    assert len(set(outputs)) == len(outputs)
    kinds = {tuple(command[1:3]): command[1:] for command in commands}
    assert {"run", "sweep", "explore", "plot", "report"} <= {kind for kind, _ in kinds}
    monkeypatch.chdir(tmp_path)
    copy = shutil.copy(many.db, tmp_path / "copy.duckdb")
    for arguments in kinds.values():
        arguments[arguments.index("--db") + 1] = str(copy)
        application()(arguments, standalone_mode=False)
    assert (tmp_path / "outcomes-experiment-5.pdf").exists()
    again = olsim.query("SELECT settings FROM experiments ORDER BY experiment_id", db=copy)
    assert again[5:] == again[3:5]

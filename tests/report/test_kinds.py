"""Weights, real words, plug-ins, Praat's names, generations and long runs, on the page."""

import math

import pytest

import olsim
from olsim.experiment.rebuilding import read_trajectory
from olsim.learners.cd import ConstraintDemotion
from olsim.log import excerpt
from olsim.log.connection import open_log
from olsim.report.tables import told_apart

CODAS = {
    "constraints": ["Max", "*Coda"],
    "tableaux": [
        {
            "input": "pat",
            "candidates": {"pat": [0, 1], "pa": [1, 0]},
            "frequencies": {"pat": 70, "pa": 30},
        }
    ],
}


def cells(page, selector):
    table = page.locator(selector).first
    return table.evaluate("t => Array.from(t.rows, r => Array.from(r.cells, c => c.textContent))")


def number(text):
    return float(text.replace("−", "-").strip("≠ %"))


def test_a_weighted_tableau_has_weights_harmony_and_probability(open_page, db):
    olsim.run(CODAS, ["maxent"], budget=40, db=db)
    page = open_page(db, "#experiment-1/step-30")
    weights = olsim.replay(1, 29, db=db).values
    header, values, *rows = cells(page, "[data-part=tableau] table")
    assert header[3:] == ["harmony", "probability", "observed"]
    assert values[:3] == ["weight", *(f"{weights[name]:.2f}" for name in header[1:3])]
    (pat,) = [row for row in rows if "pat" in row[0]]
    chance = 1 / (1 + math.exp(weights["*Coda"] - weights["Max"]))
    assert list(map(number, pat[3:])) == pytest.approx(
        [-weights["*Coda"], 100 * chance, 70], abs=0.06
    )

    predictions = olsim.predict(run=1, db=db)
    shown = [list(map(number, row[1:])) for row in cells(page, ".shares")[1:]]
    for figures, row in zip(shown, predictions.predictions, strict=True):
        assert figures == pytest.approx([100 * row["observed"], 100 * row["predicted"]], abs=0.06)
    page.set_content(predictions.tableau("pat")._repr_html_() + predictions._repr_html_())
    assert cells(page, ".tableau")[0][3:] == ["harmony", "probability", "observed"]
    assert cells(page, ".records")[1][:3] == ["pat", "pat", "70%"]


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([100, 99.5, 99.5], ["100.00", "99.50", "99.50"]),
        ([100.001, 100.002, 90], ["100.001", "100.002", "90.000"]),
        ([0.3, 0.1 + 0.2, 5], ["0.3", "0.30000000000000004", "5.00"]),
        ([-0.001, 0.001], ["-0.001", "0.001"]),
    ],
)
def test_values_that_differ_never_look_equal(values, shown):
    assert told_apart(values) == shown


def test_entries_of_real_words_show_what_is_unset(open_page, db):
    (run,) = olsim.run("final-devoicing", ["cpr"], db=db)
    page = open_page(db, f"#experiment-1/step-{run.forms}")
    entries = olsim.replay(1, run.forms, db=db).lexicon
    assert dict(cells(page, ".lexicon")) == entries
    unset = page.locator(".lexicon .unset").all_inner_texts()
    assert len(unset) == sum(entry.count("{") + entry.count("(") for entry in entries.values()) > 0
    page.get_by_role("slider").press("End")
    assert dict(cells(page, ".lexicon")) == olsim.replay(1, db=db).lexicon


class Doubted(olsim.Event):
    reason: str


class Wary(ConstraintDemotion):
    events = (Doubted,)

    def step(self, state, datum, chance):
        yield Doubted(f"<i>{datum.label}</i>")
        yield from super().step(state, datum, chance)


def test_a_plug_ins_own_events_show(open_page, db):
    olsim.run("broihier-cycle", [Wary], db=db)
    page = open_page(db, "#experiment-1/step-1")
    assert page.locator(".changes li").first.inner_text() == "doubted: reason = <i>A >> B</i>"


def test_praats_trigraphs_are_drawn_everywhere(open_page, db):
    scenario = {
        "notation": "praat",
        "constraints": ["*\\sw", "M\\s{AX}"],
        "tableaux": [
            {"input": "t\\sw", "candidates": {"t": [0, 1], "t\\sw": [1, 0]}, "winner": "t\\sw"}
        ],
    }
    runs = olsim.run(scenario, ["bcd", "gla"], budget=20, db=db)
    olsim.explore(scenario, "cd", db=db)
    text = open_page(db, "#experiment-1/step-1").locator("main").text_content()
    assert "*ə" in text
    assert "\\" not in text.replace(olsim.query("FROM experiments", db=db)[0]["call"], "").replace(
        olsim.query("FROM explorations", db=db)[0]["call"], ""
    )
    shown = [
        runs,
        runs[0].hierarchy,
        olsim.replay(1, db=db),
        olsim.query("FROM errors", db=db),
        olsim.predict(run=2, db=db),
        olsim.tableau(scenario, "t\\sw"),
    ]
    for html in [*(each._repr_html_() for each in shown), olsim.plot("forms", db=db).svg()]:
        assert "ə" in html
        assert "\\sw" not in html


def test_generations_have_a_section_and_a_figure(open_page, db):
    found = olsim.evolve("pbs-voicing", ["cd"], generations=3, chains=5, budget=6, jobs=1, db=db)
    page = open_page(db)
    kept = [number(row[2].split()[0]) for row in cells(page, ".generations")[1:]]
    assert kept == [100 * each.same_mapping / 5 for each in found.learners[0].generations]
    assert "keep their first language" in page.locator("figure").text_content()
    assert "keep their first language" in olsim.plot("generations", db=db).svg()


def test_a_later_generation_is_not_set_beside_data_that_it_never_heard(db, page_of):
    olsim.evolve(CODAS, ["maxent"], generations=2, chains=1, budget=10, jobs=1, db=db)
    first, second = (page_of(db, runs=(run,)).read_text("utf-8") for run in (1, 2))
    assert ">observed<" in first
    assert ">observed<" not in second
    assert ">probability<" in second


@pytest.mark.parametrize("learner", ["gla", "cd", "bcd"])
def test_an_excerpt_is_right_about_the_steps_that_it_covers(db, monkeypatch, learner):
    monkeypatch.setattr(excerpt, "READ_WHOLE", 0)
    noise = 0 if learner == "bcd" else 0.3
    olsim.run("pbs-voicing", [learner], order="sampled", noise=noise, budget=300, db=db)
    with open_log(db) as log:
        whole = read_trajectory(log, 1)
        steps = [0, whole.last // 3, whole.last // 2, whole.last]
        part = excerpt.covering(log, read_trajectory(log, 1, excerpt.read_excerpt), steps)
    assert isinstance(part, excerpt.Excerpt)
    assert learner == "bcd" or len(part.reactions) < len(whole.reactions)
    around = sorted({*steps, *(step - 1 for step in steps[1:])})
    assert list(part.states(around)) == list(whole.states(around))
    assert list(map(part.step, steps)) == list(map(whole.step, steps))
    assert part.having(olsim.Event) == whole.having(olsim.Event)

"""The replay page, driven in a real browser."""

import pytest

import olsim
from olsim.api.results import Snapshot
from olsim.experiment.rebuilding import read_trajectory
from olsim.log.connection import open_log
from olsim.report.tables import told_apart

# Moves the slider to each place, and reads what every lane then shows.
READ_EVERY_STEP = """player => {
  const all = (root, selector) => Array.from(root.querySelectorAll(selector));
  const text = node => node.textContent;
  const lane = root => {
    const names = all(root, "[data-part=ercs] thead bdi").map(text);
    const marked = (row, mark) => names.filter((_, i) => text(row.cells[i + 1]) === mark).sort();
    const strata = all(root, "[data-part=hierarchy] tr");
    return {
      run: Number(root.dataset.run),
      heard: root.querySelector(".form")?.textContent ?? null,
      hierarchy: strata.map(row => all(row, "bdi").map(text)),
      values: strata.flatMap(row => all(row, ".number").map(text)),
      ercs: all(root, "[data-part=ercs] tbody tr").map(row => [marked(row, "W"), marked(row, "L")]),
      lexicon: Object.fromEntries(all(root, "[data-part=lexicon] tbody tr").map(
        row => [text(row.cells[0]), all(row, "td").map(cell => all(cell, "span").map(text))])),
    };
  };
  const slider = player.querySelector("input");
  return Array.from({length: Number(slider.max) + 1}, (_, place) => {
    slider.value = place;
    slider.dispatchEvent(new Event("input"));
    return [Number(text(player.querySelector("output")).replaceAll(",", "")),
            all(player, ".lane").map(lane)];
  });
}"""


def replayed(trajectory, step):
    """What `olsim replay --at` gives, in the shape that is read off the page."""
    state = Snapshot.of(trajectory, min(step, trajectory.last))
    units = {name: entry.replace("-", "−").split(".") for name, entry in state.lexicon.items()}
    return {
        "run": state.run_id,
        "heard": trajectory.step(step).form if step <= trajectory.last else None,
        "hierarchy": state.hierarchy,
        "values": told_apart([state.values[names[0]] for names in state.hierarchy if state.values]),
        "ercs": [[sorted(erc["w"]), sorted(erc["l"])] for erc in state.ercs[-24:]],
        "lexicon": {name: list(map(list, zip(*u, strict=True))) for name, u in units.items()},
    }


def assert_replays(player, db):
    """Returns the steps that the player holds."""
    shown = player.evaluate(READ_EVERY_STEP)
    with open_log(db) as log:
        trajectories = [read_trajectory(log, lane["run"]) for lane in shown[0][1]]
    for step, lanes in shown:
        assert lanes == [replayed(trajectory, step) for trajectory in trajectories], step
    return [step for step, _ in shown]


def step_of(page):
    return page.locator("output").first.inner_text()


def rows(page, selector):
    table = page.locator(selector).first
    return table.evaluate("t => Array.from(t.rows, r => Array.from(r.cells, c => c.textContent))")


@pytest.mark.parametrize(
    ("scenario", "learners", "keys"),
    [
        ("broihier-cycle", [], {}),
        ("merchant-online", ["cpr-online"], {}),
        ("stress-length-long-roots", ["cpr"], {}),
        ("pater-wlw", [], {"budget": 35}),
    ],
)
def test_every_step_shows_what_replay_gives(open_page, db, scenario, learners, keys):
    olsim.run(scenario, learners, db=db, **keys)
    page = open_page(db)
    last = olsim.query("SELECT max(steps) AS n FROM runs", db=db)[0]["n"]
    assert assert_replays(page.locator(".player"), db) == list(range(last + 1))
    assert "This page holds" not in page.inner_text("body")


def test_a_link_opens_at_the_step_that_the_command_replays(open_page, broihier, cli):
    page = open_page(broihier, "#experiment-1/step-4")
    strata = [row[1].rstrip("↓") for row in rows(page, "[data-run='1'] .strata")]
    expected = cli.json("replay", 1, "--at", 4, "--db", broihier)["hierarchy"]
    assert [[name] for name in strata] == expected == [["A"], ["C"], ["D"], ["B"]]
    assert page.locator("[data-run='1'] .moved").first.inner_text() == "D↓"


def test_keys_buttons_and_play(open_page, broihier):
    page = open_page(broihier, "#experiment-1/step-0")
    page.clock.install()
    for key, step in [
        ("ArrowLeft", "0"),
        ("ArrowRight", "1"),
        *[("ArrowRight", n) for n in "2345"],
    ]:
        page.keyboard.press(key)
        assert step_of(page) == step
    page.get_by_role("button", name="Next revision").first.click()
    assert step_of(page) == "9"
    assert page.url.endswith("#experiment-1/step-9")
    page.keyboard.press("Shift+ArrowLeft")
    assert step_of(page) == "5"
    page.get_by_role("slider").first.press("ArrowRight")
    assert step_of(page) == "6"
    page.get_by_role("button", name="Play").first.click()
    page.clock.run_for(60_000)
    assert step_of(page) == "15"
    assert page.get_by_role("button", name="Play").first.is_visible()
    assert "ended at step 8" in page.inner_text("[data-run='1']")


def test_the_page_opens_with_the_finding_of_each_part(open_page, broihier):
    runs, sweep, exploration = open_page(broihier).locator("header .finding").all_inner_texts()
    assert runs.startswith("broihier cycled, though the data are consistent.")
    assert "“C >> D” and “B or D >> C”" in runs
    assert runs.endswith("cd and bcd converged.")
    assert sweep == "broihier cycled in 24 of 120 runs (20%); cd and bcd converged in every run."
    assert "16 states" in exploration
    assert "probability 80%" in exploration


def test_a_tableau_is_ranked_as_before_its_error(open_page, db):
    olsim.run("pbs-voicing", ["bcd"], db=db)
    page = open_page(db, "#experiment-1/step-2")
    header, heard, error = rows(page, "[data-part=tableau] table")
    assert header[:5] == ["/ba/", "M:Agree", "M:*b", "M:*z", "F:stop-voi"]
    assert heard[:5] == ["ba heard", "", "*", "", ""]
    assert error[:5] == ["☞ pa error", "", "L", "", "*W"]
    faithful = page.locator("[data-part=hierarchy] .f bdi").all_inner_texts()
    assert sorted(faithful) == sorted(name for name in header if name.startswith("F:"))


def test_a_join_shows_its_result_and_inputs(open_page, db):
    olsim.run("merchant-l1", ["cpr"], db=db)
    join = olsim.query("FROM joins WHERE len(added) > 0 ORDER BY step", db=db)[0]
    page = open_page(db, f"#experiment-1/step-{join['step']}")
    groups = page.locator("[data-part=joins] tbody").evaluate_all(
        "gs => gs.map(g => g.rows.length)"
    )
    assert groups == [len(join["ercs"]), *map(len, join["inputs"])]
    assert page.locator("[data-part=joins] tr.new").count() == len(join["added"])
    assert rows(page, ".lexicon")[0] == ["", "stress", "length", "aspiration"]


def test_a_summary_only_sweep_has_an_example_of_each_outcome(open_page, broihier):
    page = open_page(broihier, "#experiment-2-example-2/step-3")
    players = page.locator("#experiment-2 .player").all()
    assert players[1].locator("output").inner_text() == "3"
    assert players[1].is_visible()
    outcomes = [player.locator("h4").first.text_content() for player in players]
    assert [text.split()[-1] for text in outcomes] == ["cycled", "converged"]
    for player in players:
        assert assert_replays(player, broihier)[-1] > 0


def test_an_exploration_lists_its_traps(open_page, broihier):
    page = open_page(broihier)
    traps = olsim.query("SELECT hierarchy FROM explored_states WHERE trap", db=broihier)
    assert {row[1] for row in rows(page, ".traps")[1:]} == {trap["hierarchy"] for trap in traps}
    assert rows(page, ".ends")[1] == ["80%", "converged", "A | B | C | D"]


def test_names_appear_as_typed(open_page, awkward, awkward_names):
    page = open_page(awkward)
    assert page.title() == "<i>$t$</i>"
    assert assert_replays(page.locator(".player").first, awkward)[-1] == 40
    assert set(awkward_names) <= set(page.locator("figure text").all_text_contents())
    assert page.locator("img, i, b:not(.W, .L)").count() == 0


def test_a_million_forms_make_a_small_page_that_says_so(open_page, page_of, db):
    keys = {"noise": 0.002, "budget": 1_000_000}
    (run,) = olsim.run("broihier-cycle", ["cd"], db=db, **keys)
    assert run.revisions > 1000
    page = open_page(db, "#experiment-1/step-999999")
    assert page_of(db).stat().st_size < 1_000_000
    assert "holds 400 of the 1,000,001 steps" in page.inner_text(".player")
    assert "Step 999999 is not in this page" in page.inner_text(".missing")
    page.get_by_role("slider").press("End")
    assert step_of(page) == "1,000,000"
    shown = page.locator("[data-part=hierarchy] bdi").all_inner_texts()
    assert shown == [name for stratum in run.hierarchy for name in stratum]


def test_a_huge_tableau_keeps_the_form_heard_and_the_error(open_page, db):
    olsim.run("metrical-stress", ["cd", "idl"], db=db, budget=6, order="sampled")
    error = olsim.query("FROM errors WHERE run_id = 1 ORDER BY length(input) DESC", db=db)[0]
    page = open_page(db, f"#experiment-1/step-{error['step']}")
    tableau = page.locator("[data-part=tableau]").first
    assert tableau.locator(".parse bdi").inner_text() == error["winner"]
    assert tableau.locator(".error bdi").inner_text() == error["loser"]
    assert tableau.locator("tbody tr").count() == 8
    assert "more candidates" in tableau.inner_text()
    assert assert_replays(page.locator(".player"), db) == list(range(7))


def test_nothing_sticks_out_of_a_narrow_window(open_page, db, thirty):
    olsim.run(thirty, ["bcd", "cd"], db=db)
    page = open_page(db, "#experiment-1/step-28")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "Left out: 27 indifferent constraints." in page.inner_text("[data-part=tableau]")

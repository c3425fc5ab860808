"""What the figures draw, read back from matplotlib's objects."""

import re
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg

import olsim
from olsim.report.exploration import MAX_GRAMMARS
from olsim.report.figures import canvas


def texts(figure):
    return [node.text for node in ElementTree.fromstring(figure.svg()).findall(".//{*}text")]


def assert_apart(figure, labels):
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    # An annotation's own extent would include its leader line.
    boxes = [matplotlib.text.Text.get_window_extent(label, renderer) for label in labels]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_strata_follow_replay_and_a_cycle_goes_round_again(broihier):
    axes = olsim.plot("strata", runs=[1], db=broihier).axes[0]
    for step in range(19):
        hierarchy = olsim.replay(
            1, step if step <= 8 else 4 + (step - 4) % 5, db=broihier
        ).hierarchy
        drawn = [round(np.interp(step, *line.get_data())) for line in axes.lines[:4]]
        assert drawn == [next(i for i, s in enumerate(hierarchy, 1) if c in s) for c in "ABCD"]


def test_r_and_ranking_values_are_those_of_the_log(db):
    bcd, gla = olsim.run("pbs-voicing", ["bcd", "gla"], db=db, budget=200)
    logged = olsim.query("r-over-time", db=db, run=bcd.run_id)
    drawn = olsim.plot("r", db=db).axes[0].lines[0].get_xydata().tolist()
    assert drawn[: len(logged)] == [[row["step"], row["r_measure"]] for row in logged]
    (axes,) = olsim.plot("values", db=db).axes
    ends = {
        name.get_text(): line.get_ydata()[-1]
        for name, line in zip(axes.texts, axes.lines, strict=False)
    }
    assert ends == olsim.replay(gla.run_id, db=db).values


def test_learning_curves_carry_finished_runs_forward(db):
    found = olsim.sweep("broihier-cycle", ["broihier"], orders=80, probe_every=1, jobs=1, db=db)
    converged, accuracy = olsim.plot("curves", db=db).axes
    summary = found["broihier"]
    assert converged.lines[0].get_ydata()[-1] == summary.outcomes["converged"] / 80
    band = converged.collections[0].get_paths()[0].vertices[:, 1]
    assert band.max() == pytest.approx(summary.intervals["converged"][1])
    final = olsim.query("SELECT avg(accuracy) AS mean FROM runs", db=db)[0]["mean"]
    assert accuracy.lines[0].get_ydata()[-1] == pytest.approx(final)
    assert accuracy.collections


def test_outcomes_distributions_and_order(broihier):
    bars = olsim.plot("outcomes", db=broihier).axes[0].patches
    assert [bar.get_width() for bar in bars] == [0.8, 1, 1, pytest.approx(0.2)]
    revisions = olsim.plot("distributions", db=broihier).axes[0].patches
    assert sum(bar.get_height() for bar in revisions) == pytest.approx(0.8)
    endings, predictors = olsim.plot("order", db=broihier).axes
    assert [bar.get_width() for bar in endings.patches] == pytest.approx([0.8, 1, 1, 0.1, 0.1])
    assert "“A >> B” before" in predictors.get_yticklabels()[0].get_text()


def test_each_language_has_a_column(db):
    olsim.sweep("stress-length", ["broihier"], languages="all", orders=10, jobs=1, db=db)
    sql = """SELECT avg(CAST(outcome = 'cycled' AS INT)) AS p
        FROM runs GROUP BY condition_id ORDER BY p DESC"""
    cycled = [row["p"] for row in olsim.query(sql, db=db)]
    assert len(cycled) == 24 and any(cycled)
    lowest = olsim.plot("languages", db=db).axes[0].patches[0]
    assert lowest.get_data().values.tolist() == pytest.approx(cycled)


@pytest.mark.parametrize(
    ("ercs", "solid", "dashed", "ors"),
    [
        (["A >> B", "B >> C", "A >> C"], 2, 0, 0),
        (["A or B >> C", "C >> D"], 2, 2, 1),
        (["A or B >> C", "C or D >> B"], 2, 4, 2),  # the disjuncts cannot all be drawn on top
    ],
)
def test_a_hasse_diagram_shows_disjunctions_as_such(db, ercs, solid, dashed, ors):
    scenario = {"constraints": list("ABCD"), "ercs": {erc: erc for erc in ercs}}
    olsim.run(scenario, ["mrcd"], db=db, ties="consistency")
    figure = olsim.plot("hasse", db=db)
    styles = [patch.get_linestyle() == "solid" for patch in figure.axes[0].patches]
    assert (styles.count(True), styles.count(False), texts(figure).count("or")) == (
        solid,
        dashed,
        ors,
    )


def boxes(figure):
    """Each grammar that is drawn, as its number and its text, and the labels of the moves."""
    drawn = [text for text in figure.axes[0].texts if text.get_bbox_patch()]
    labels = [text for text in drawn if text.get_style() == "italic"]
    return [text for text in drawn if re.match(r"\d+:", text.get_text())], labels


def hierarchy_in(box):
    return " ".join(re.sub(r"^\d+:|\([\d.]+%\)", "", box.get_text()).split())


def test_the_state_graph_has_every_state_and_a_label_on_every_edge(broihier):
    figure = olsim.plot("states", db=broihier)
    nodes, labels = boxes(figure)
    states = olsim.query("FROM explored_states", db=broihier)
    drawn = {hierarchy_in(node): node.get_color() == "white" for node in nodes}
    assert drawn == {state["hierarchy"]: state["trap"] for state in states}
    assert len(labels) == len(olsim.query("FROM explored_edges", db=broihier))
    assert_apart(figure, nodes + labels)


def test_states_with_equal_grammars_are_one(db):
    found = olsim.explore("pbs-voicing", "bcd", db=db)
    hierarchies = [row["hierarchy"] for row in olsim.query("FROM explored_states", db=db)]
    nodes, _ = boxes(olsim.plot("states", db=db))
    assert sorted(map(hierarchy_in, nodes)) == sorted(set(hierarchies))
    assert len(nodes) < found.states


def test_a_large_graph_is_an_outline_whose_red_way_is_the_witness(db, tmp_path):
    witness = tmp_path / "witness.toml"
    found = olsim.explore("stress-length", "conservative", language=10, witness=witness, db=db)
    figure = olsim.plot("states", db=db)
    nodes, labels = boxes(figure)
    assert len(nodes) == MAX_GRAMMARS < found.states
    assert any(node.get_color() == "white" for node in nodes)
    red = [label.get_text() for label in labels if label.get_color() == canvas.ALARM]
    assert [text.split(" (+")[0] for text in red] == found.witness_forms
    assert any(text.startswith(f"Only {len(nodes)} are drawn") for text in texts(figure))
    assert_apart(figure, nodes + labels)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["strata", "values", "hasse"])
def test_names_are_never_tex_and_the_font_has_the_ipa(awkward, awkward_names, tmp_path, kind):
    with matplotlib.rc_context({"text.usetex": True, "font.family": "cmr10"}):
        figure = olsim.plot(kind, tmp_path / "figure.pdf", db=awkward)
        assert set(awkward_names) <= set(texts(figure))


@pytest.mark.parametrize("kind", ["strata", "values", "hasse"])
def test_thirty_constraints_are_all_named_and_none_overlap(db, thirty, kind):
    keys = (
        {"learners": ["gla"]} if kind == "values" else {"learners": ["bcd"], "ties": "consistency"}
    )
    olsim.run(thirty, db=db, budget=500, **keys)
    figure = olsim.plot(kind, db=db)
    labels = [*figure.axes[0].texts, *figure.axes[0].get_yticklabels()]
    names = [label for label in labels if label.get_text() in thirty["constraints"]]
    assert len(names) == 30
    assert_apart(figure, names)


@given(st.lists(st.tuples(st.floats(-5, 5), st.floats(0.1, 2)), min_size=1, max_size=12))
def test_spreading_keeps_the_order_and_leaves_room(things):
    wanted, sizes = np.array(sorted(things)).T
    places = canvas.spread(wanted, sizes, high=5)
    assert (np.diff(places) >= (sizes[1:] + sizes[:-1]) / 2 - 1e-9).all()
    assert places[-1] + sizes[-1] / 2 <= 5 + 1e-9


def test_results_load_no_heavy_library_and_figures_no_pyplot(broihier):
    script = """if True:
        import sys, olsim.api.results
        assert not {"matplotlib", "jinja2", "pandas"} & sys.modules.keys()
        olsim.plot("states", db=sys.argv[1]).svg()
        assert "matplotlib.pyplot" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script, broihier], check=True)

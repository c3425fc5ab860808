"""Every number says what it is a number of, wherever it shows."""

import re

import duckdb
import pytest

import olsim
from olsim.log.connection import open_log
from olsim.study.findings import Findings
from olsim.study.headlines import headline
from tests.log.formats import thaw

CONDITIONAL_QUERIES = [
    *("outcomes", "learners-compared", "effort", "final-grammars", "order-sensitive"),
    *("cycles", "paired", "differences"),
]
VOICING = [
    ["Input", "Candidate", "Frequency", "*Voice", "Ident"],
    ["ba", "ba", 1, 1, 0],
    ["", "pa", 0, 0, 1],
]
TEST_ITEM = [["da", "da", 0, 1, 0], ["", "ta", 0, 0, 1]]


def page(db):
    path = db.with_suffix(".html")
    olsim.write_report(path, db=db)
    return path.read_text("utf-8")


def shares(db, outcome):
    return [row for row in olsim.query("outcomes", db=db) if row["outcome"] == outcome]


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    db = tmp_path_factory.mktemp("noisy") / "log.duckdb"
    keys = {"orders": 200, "budget": 100, "summary_only": True, "jobs": 1, "db": db}
    return olsim.sweep("broihier-cycle", ["broihier", "cd"], vary={"noise": [0, 0.2]}, **keys), db


def test_each_varied_value_has_its_own_share_and_interval(noisy):
    found, db = noisy
    quiet, loud = found.as_dict()["conditions"][:2]
    assert (quiet["varied"], loud["varied"]) == ({"noise": 0}, {"noise": 0.2})
    assert (quiet["outcomes"]["cycled"], loud["outcomes"].get("cycled")) == (36, None)
    assert quiet["intervals"]["cycled"] == pytest.approx((0.133, 0.239), abs=0.001)
    assert loud["intervals"]["cycled"] == pytest.approx((0, 0.019), abs=0.001)
    asked = [(row["low"], row["high"]) for row in shares(db, "cycled")]
    assert asked == [pytest.approx(summary.intervals["cycled"]) for summary in found.conditions]
    assert (found["broihier"].runs, found["broihier"].intervals) == (400, {})


def test_the_headline_and_figures_keep_varied_values_apart(noisy):
    found, db = noisy
    with open_log(db) as log:
        said = headline(Findings(log, 1))
    assert "broihier (noise=0) cycled in 36 of 200 runs (18%; 95% interval 13.3% to 23.9%)" in said
    for kind in ("outcomes", "distributions", "curves", "order"):
        svg = olsim.plot(kind, db=db).svg()
        assert all(f">{summary.label}<" in svg for summary in found.conditions)


@pytest.mark.parametrize("query", CONDITIONAL_QUERIES)
def test_named_queries_name_their_condition(noisy, query):
    rows = olsim.query(query, db=noisy[1])
    assert {"experiment_id", "varied", "status"} <= set(rows.columns)
    assert {row["varied"] for row in rows} - {"noise=0.2"} == {"noise=0"}


def test_varied_values_are_typed_in_sql(noisy):
    sql = "SELECT count(*) AS n FROM runs WHERE CAST(varied_values.noise AS DOUBLE) > 0.1"
    assert olsim.query(sql, db=noisy[1]) == [{"n": 400}]


def test_errors_are_summarised(noisy):
    found, db = noisy
    sql = "SELECT errors, count(*) AS n FROM runs WHERE condition_id = 1 GROUP BY ALL"
    assert found.conditions[0].errors == {r["errors"]: r["n"] for r in olsim.query(sql, db=db)}
    assert sum(found.conditions[0].errors_to_convergence.values()) == 164


def test_experiments_are_never_pooled(db):
    for budget in (3, 100):
        olsim.sweep("broihier-cycle", ["cd"], orders=10, budget=budget, jobs=1, db=db)
    assert [row["converged"] for row in olsim.query("learners-compared", db=db)] == [0, 10]


def test_only_what_is_left_to_no_chance_is_exact(cli, db):
    shown = cli("sweep", "broihier-cycle", "-lbroihier", "-lconservative", "--orders=all").stdout
    assert "The shares of broihier are exact" in shown
    broihier, conservative = shares(db, "cycled")
    assert (broihier["status"], broihier["low"], broihier["high"]) == ("exact", 0.2, 0.2)
    assert conservative["status"] == "sampled"
    assert conservative["low"] < conservative["share"] < conservative["high"]
    keys = {"orders": "all", "budget": 20, "summary_only": True, "jobs": 1, "db": db}
    found = olsim.sweep("broihier-cycle", ["cd"], vary={"noise": [0, 0.1]}, **keys)
    assert [summary.exact for summary in found.conditions] == [True, False]
    with pytest.raises(olsim.OlsimError, match="no fair sample"):
        olsim.sweep("broihier-cycle", orders=10, order="permuted", db=db)


def test_an_unfinished_sweep_is_marked_and_has_no_intervals(db):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    ercs = {f"e{i}": f"C0 >> C{i}" for i in range(1, 11)}
    scenario = {"constraints": [f"C{i}" for i in range(11)], "ercs": ercs}
    with pytest.raises(KeyboardInterrupt):
        olsim.sweep(scenario, ["cd"], orders="all", summary_only=True, jobs=1, db=db, progress=stop)
    (row,) = olsim.query("outcomes", db=db)
    assert (row["status"], row["low"], row["high"]) == ("unfinished", None, None)
    assert olsim.query("effort", db=db)[0]["status"] == "unfinished"
    text = page(db)
    assert "95%" not in text and "are exact" not in text
    figures = re.findall(r"<figure.*?</figure>", text, re.DOTALL)
    assert figures and all("Unfinished" in figure for figure in figures)


def test_overgeneration_needs_an_input_to_test(db):
    (summary,) = olsim.sweep(VOICING, ["mrcd"], orders=2, jobs=1, db=db).conditions
    assert (summary.overgenerating, summary.same_inventory, summary.same_mapping) == (None,) * 3
    assert olsim.query("learners-compared", db=db)[0]["overgenerating"] is None
    assert olsim.query("order-sensitive", db=db)[0]["ever_overgenerates"] is None
    assert "not measured" in page(db)


def test_an_old_log_loses_its_untested_zeros_and_gains_typed_values(tmp_path):
    old = thaw(1, tmp_path)
    with duckdb.connect(old) as log:
        # Make its stress data out to be a whole table, swept with one value of noise.
        log.execute("""UPDATE log_experiments SET document = json_merge_patch(document, json_object(
                'tableaux', range((SELECT count(DISTINCT input) FROM log_data
                    JOIN runs USING (condition_id) WHERE scenario = 'metrical-stress'))))
            WHERE scenario = 'metrical-stress'""")
        log.execute("""UPDATE log_conditions SET varied = 'noise=0',
            parameters = '{"noise": 0, "language": "3", "order": "shuffled"}'""")
    rows = olsim.query("SELECT DISTINCT scenario, overgenerated, varied_values FROM runs", db=old)
    found = {row["scenario"]: row["overgenerated"] for row in rows}
    assert (found["metrical-stress"], found["merchant-online"]) == (None, 0)
    assert {row["varied_values"] for row in rows} == {'{"noise":0}'}


def test_data_with_no_target_are_a_sample(cli, db):
    olsim.run(VOICING + TEST_ITEM, ["mrcd"], db=db)
    assert "1 form not heard: da" in cli("replay", 1).stdout
    olsim.run("pbs-voicing", ["bcd"], db=db)
    olsim.run("stress-length", ["cd"], says="phonotactics", db=db)
    reasons = {row["learner"]: row["because"] for row in olsim.query("overgeneration", db=db)}
    assert reasons == {"mrcd": "not heard", "bcd": "not heard", "cd": "not in the language"}


def test_only_a_run_that_converges_overgenerates(db):
    keys = {"says": "phonotactics", "initial": "M >> F", "budget": 200, "jobs": 1, "db": db}
    found = olsim.sweep("stress-length", ["broihier", "cd"], languages="all", orders=2, **keys)
    assert max(found["broihier"].overgenerated) > 0  # where a cycle happened to stop
    compared = [row["overgenerating"] for row in olsim.query("learners-compared", db=db)]
    assert compared == [summary.overgenerating for summary in found.conditions] == [0, 12]


def test_sweep_and_explore_warn_of_twins_as_run_does(db):
    twins = [*VOICING, ["", "bha", 0, 1, 0]]
    for found in (olsim.sweep(twins, ["cd"], orders=2, db=db), olsim.explore(twins, "cd", db=db)):
        assert any("ba and bha have the same violations" in note for note in found.notes)

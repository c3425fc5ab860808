"""Each bundled scenario gives the result that it says it does."""

import pytest

import olsim
from olsim import bundled


def strata(scenario, text):
    con = scenario.universe.con
    return con.strata(con.parse_hierarchy(text))


@pytest.mark.parametrize("name", bundled.scenarios())
def test_gives_what_it_expects(name, db):
    scenario = olsim.Scenario.load(name)
    assert scenario.about
    expectations = scenario.document["expect"]
    runs = {run.learner: run for run in olsim.run(name, db=db)}
    for learner, expected in expectations.items():
        run = runs[learner]
        assert expected
        for key, value in expected.items():
            if key == "hierarchy":
                options = [value] if isinstance(value, str) else value
                assert run.hierarchy in [strata(scenario, text) for text in options]
            elif key == "trajectory":
                sql = f"SELECT strata FROM revisions WHERE run_id = {run.run_id} ORDER BY step, seq"
                found = [row["strata"] for row in olsim.query(sql, db=db)]
                assert found[: len(value)] == [strata(scenario, text) for text in value]
            elif key == "overgenerates":
                assert run.extra_forms == value
            elif key == "lexicon":
                assert olsim.replay(run.run_id, db=db).lexicon == value
            else:
                assert getattr(run, key) == value
    for run in runs.values():
        assert olsim.verify(run.run_id, db=db) is None

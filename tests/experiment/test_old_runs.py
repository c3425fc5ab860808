"""What is said of runs that the first release logged."""

import olsim
from tests.log.formats import thaw


def test_a_repeat_varies_what_the_original_varied(tmp_path):
    db = thaw(1, tmp_path)
    sql = "SELECT learner, varied FROM conditions WHERE experiment_id = {} ORDER BY ALL"
    (gradual,) = olsim.query("SELECT min(experiment_id) n FROM runs WHERE learner = 'gla'", db=db)
    again = olsim.repeat(gradual["n"], jobs=1, db=db).experiment_id
    assert olsim.query(sql.format(again), db=db) == olsim.query(sql.format(gradual["n"]), db=db)


def test_a_lexicon_is_shown_with_whose_verdict_it_has(cli, tmp_path):
    db = thaw(1, tmp_path)
    sql = "SELECT min(run_id) n FROM runs WHERE lexicon IS NOT NULL AND outcome = 'converged'"
    (run,) = olsim.query(sql, db=db)
    assert "verdict of olsim 0.1" in " ".join(cli("replay", run["n"], "--db", db).stdout.split())

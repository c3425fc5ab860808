from collections.abc import Sequence
from pathlib import Path
from typing import Any

from olsim.api.results import Run, Runs
from olsim.experiment.driver import carry_out
from olsim.experiment.origin import origin_of
from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB, records
from olsim.scenario import Scenario
from olsim.sim.sweep.plan import LearnerSpec, plan_run

_RUNS = """
    WITH made AS (FROM runs WHERE experiment_id = ?)
    FROM made LEFT JOIN (
        SELECT run_id, list(note ORDER BY step, seq) AS notes
        FROM notes SEMI JOIN made USING (run_id) GROUP BY run_id
    ) USING (run_id) ORDER BY run_id"""


def run(
    scenario: object,
    learners: Sequence[LearnerSpec] = (),
    *,
    db: StrPath = DEFAULT_DB,
    index: int = 0,
    **keys: Any,
) -> Runs:
    """Run each learner once, on the same data, and append the runs to the log.

    `scenario` is a bundled name, a TOML or data file, a dict of scenario keys, rows, or a data
    frame. `keys` replace the scenario's own, as in `seed=3` or `target="A >> B"`. `index` picks
    one of the seed's runs, as a sweep numbers them.
    """
    plan = plan_run(Scenario.load(scenario, keys), learners, index)
    origin = origin_of("run", scenario, learners, keys, index=index or None, db=db)
    with carry_out(db, plan, origin) as (log, experiment):
        rows = records(log, _RUNS, experiment)
    con = plan.scenario.universe.con
    return Runs((Run.of(row, con, Path(db).absolute()) for row in rows), plan.notes)

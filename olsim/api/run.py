from collections.abc import Sequence
from pathlib import Path
from typing import Any

from olsim.api.results import Run, Runs
from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB, open_log, records
from olsim.log.experiment import carry_out
from olsim.scenario import Scenario
from olsim.sim.sweep.plan import LearnerSpec, plan_run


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
    with open_log(db, write=True) as log:
        experiment = carry_out(log, plan)
        rows = records(log, "FROM runs WHERE experiment_id = ? ORDER BY run_id", experiment)
    return Runs(Run.of(row, plan.scenario.universe.con, Path(db).absolute()) for row in rows)

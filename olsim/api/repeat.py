from dataclasses import asdict, dataclass
from typing import Any

from olsim.experiment.driver import Progress, carry_out
from olsim.experiment.origin import origin_of
from olsim.experiment.stored import read_plan
from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.log.sql import value

_DIFFERING = """
    WITH numbered AS (
        SELECT experiment_id, run_id - first AS place,
               outcome, steps, errors, revisions, hierarchy, lexicon
        FROM runs JOIN (SELECT experiment_id, min(first_run_id) AS first FROM log_conditions
                        WHERE experiment_id IN ($1, $2) GROUP BY ALL) USING (experiment_id))
    SELECT count(*) FROM (
        SELECT * EXCLUDE (experiment_id) FROM numbered WHERE experiment_id = $1 EXCEPT
        SELECT * EXCLUDE (experiment_id) FROM numbered WHERE experiment_id = $2)"""


@dataclass(frozen=True)
class Repeated:
    experiment_id: int
    """Of the new experiment."""
    runs: int
    differing: int
    """How many of the original's runs ended otherwise this time."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def repeat(
    experiment_id: int,
    *,
    jobs: int | None = None,
    db: StrPath = DEFAULT_DB,
    progress: Progress = lambda done, total: None,
) -> Repeated:
    """Make an experiment again from the log alone, as a new one, and compare the two."""
    with open_log(db) as log:
        plan = read_plan(log, experiment_id)
    origin = origin_of("repeat", experiment_id, db=db)
    with carry_out(db, plan, origin, jobs=jobs, progress=progress) as (log, new):
        return Repeated(new, plan.runs, value(log, _DIFFERING, experiment_id, new))

"""Accuracy over time, from the probes that the log holds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.log.connection import Connection
from olsim.report.sampling import evenly
from olsim.study.estimate import ConditionKey

MAX_RUNS = 2_000
_POINTS = 120


class Curve(NamedTuple):
    """Over some runs, the mean at each step, and a band from a low value to a high one."""

    steps: list[int]
    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def accuracy(log: Connection, run_ids: list[int]) -> Curve | None:
    """The band holds the middle 80% of the runs. One that has ended keeps its last accuracy."""
    probes = "FROM probes WHERE run_id IN (SELECT unnest($runs))"
    ((marks, last),) = log.execute(
        f"""SELECT list(DISTINCT step) FILTER (step < steps), max(step)
        FROM ({probes}) JOIN log_runs USING (run_id)""",
        {"runs": run_ids},
    ).fetchall()
    if last is None:
        return None
    steps = evenly([*sorted(marks or ()), last], _POINTS)
    rows = log.execute(
        f"""SELECT avg(accuracy), quantile_cont(accuracy, 0.1), quantile_cont(accuracy, 0.9)
        FROM (FROM (SELECT unnest($runs) AS run_id), (SELECT unnest($steps) AS mark)) AS grid
        ASOF JOIN ({probes}) AS p ON grid.run_id = p.run_id AND mark >= step
        GROUP BY mark ORDER BY mark""",
        {"runs": run_ids, "steps": steps},
    ).fetchall()
    return Curve(steps[-len(rows) :], *np.array(rows).T)


def probed_runs(log: Connection, experiment_id: int, key: ConditionKey) -> list[int]:
    """A condition's first runs that have probes, taken from every language alike."""
    rows = log.execute(
        """SELECT run_id FROM runs SEMI JOIN log_probes USING (run_id)
        WHERE experiment_id = ? AND learner = ? AND varied IS NOT DISTINCT FROM ?
        ORDER BY run_index, run_id LIMIT ?""",
        [experiment_id, *key, MAX_RUNS],
    )
    return [run_id for (run_id,) in rows.fetchall()]

"""Accuracy and shares over time, from the probes that the log holds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.log.connection import Connection
from olsim.report.sampling import evenly
from olsim.study.estimate import ConditionKey

MAX_RUNS = 2_000
_POINTS = 120


_HELD = """(FROM (SELECT unnest($runs) AS run_id), (SELECT unnest($steps) AS mark)) AS grid
    ASOF JOIN log_probes AS p ON grid.run_id = p.run_id AND mark >= p.step"""
"""Each run's latest probe at each mark, so one that has ended keeps its last."""


class Curve(NamedTuple):
    """Over some runs, the mean at each step, and a band from a low value to a high one."""

    steps: list[int]
    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def accuracy(log: Connection, run_ids: list[int]) -> Curve | None:
    """The band holds the middle 80% of the runs."""
    steps = _marks(log, run_ids)
    if not steps:
        return None
    rows = log.execute(
        f"""SELECT avg(accuracy), quantile_cont(accuracy, 0.1), quantile_cont(accuracy, 0.9)
        FROM {_HELD} JOIN log_scores USING (score) GROUP BY mark ORDER BY mark""",
        {"runs": run_ids, "steps": steps},
    ).fetchall()
    return Curve(steps[-len(rows) :], *np.array(rows).T)


def has_forms(log: Connection, experiment_id: int) -> bool:
    """Whether an experiment's probes tell of each form."""
    sql = """SELECT 1 FROM log_runs JOIN log_conditions USING (condition_id)
        JOIN log_scores USING (score) WHERE experiment_id = ? AND right_on IS NOT NULL LIMIT 1"""
    return bool(log.execute(sql, [experiment_id]).fetchall())


def form_means(
    log: Connection, run_ids: list[int], data: list[int]
) -> tuple[list[int], NDArray[np.float64]] | None:
    """Some steps and, with a column for each of these data, its mean predicted share at them.

    Under a grammar that is judged by its optima, that is the share of runs that have it right.
    """
    steps = _marks(log, run_ids)
    means = log.execute(
        f"""SELECT avg(coalesce(shares[datum + 1].predicted, CAST(right_on[datum + 1] AS DOUBLE)))
        FROM {_HELD} JOIN log_scores USING (score), (SELECT unnest($data) AS datum)
        WHERE right_on IS NOT NULL GROUP BY mark, datum ORDER BY mark, datum""",
        {"runs": run_ids, "steps": steps, "data": data},
    ).fetchall()
    table = np.array(means, np.float64).reshape(-1, len(data))
    return (steps[-len(table) :], table) if means else None


def probed_runs(log: Connection, experiment_id: int, key: ConditionKey) -> list[int]:
    """A condition's first runs that have probes, taken from every language alike."""
    rows = log.execute(
        """SELECT run_id FROM runs SEMI JOIN log_probes USING (run_id)
        WHERE experiment_id = ? AND learner = ? AND varied IS NOT DISTINCT FROM ?
        ORDER BY run_index, run_id LIMIT ?""",
        [experiment_id, *key, MAX_RUNS],
    )
    return [run_id for (run_id,) in rows.fetchall()]


def _marks(log: Connection, run_ids: list[int]) -> list[int]:
    """Some of the steps at which the runs were probed on their way, and the last of all."""
    ((marks, last),) = log.execute(
        """SELECT list(DISTINCT step) FILTER (step < steps), max(step)
        FROM log_probes JOIN log_runs USING (run_id) WHERE run_id IN (SELECT unnest(?))""",
        [run_ids],
    ).fetchall()
    return [] if last is None else evenly([*sorted(marks or ()), last], _POINTS)

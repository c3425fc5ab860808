"""Means with their intervals. `views/` defines the measures and does the arithmetic."""

from typing import Any, Literal, NamedTuple, Self

from olsim.log.connection import Connection, records

Status = Literal["exact", "sampled", "unfinished"]


class ConditionKey(NamedTuple):
    """What tells a condition from the others of its experiment."""

    learner: str
    varied: str | None

    @classmethod
    def of(cls, row: dict[str, Any]) -> Self:
        return cls(row["learner"], row["varied"])

    def __str__(self) -> str:
        return f"{self.learner}, {self.varied}" if self.varied else self.learner


class Estimate(NamedTuple):
    """The mean of a measure, which for a yes or no is a share."""

    mean: float
    low: float | None
    high: float | None
    """The 95% interval. Both ends are the mean if that is exact. They are None if the sweep is
    unfinished, or for a count with too few draws."""

    @classmethod
    def of(cls, row: dict[str, Any]) -> Self:
        return cls(row["mean"], row["low"], row["high"])

    @classmethod
    def known(cls, mean: float) -> Self:
        return cls(mean, mean, mean)

    @property
    def exact(self) -> bool:
        return self.low is not None and self.low == self.high

    @property
    def interval(self) -> tuple[float, float] | None:
        """The ends, if there is sampling error to show."""
        if self.low is None or self.high is None or self.exact:
            return None
        return self.low, self.high


def estimates(log: Connection, experiment_id: int) -> dict[ConditionKey, dict[str, Estimate]]:
    """For each condition that has runs, each measure that was taken."""
    found: dict[ConditionKey, dict[str, Estimate]] = {}
    sql = "FROM estimates WHERE experiment_id = ? ORDER BY measure"
    for row in records(log, sql, experiment_id):
        found.setdefault(ConditionKey.of(row), {})[row["measure"]] = Estimate.of(row)
    return found


def converged_by(
    log: Connection, experiment_id: int, key: ConditionKey, forms: list[int]
) -> list[Estimate]:
    """The share of a condition's runs that had converged after each number of forms."""
    sql = """WITH alike AS (
            SELECT forms_to_convergence, status, shared_order, count(*) AS runs FROM measurements
            WHERE experiment_id = $1 AND learner = $2 AND varied IS NOT DISTINCT FROM $3
            GROUP BY ALL
        ), by_then AS (
            SELECT forms, status, runs, shared_order, false AS signed,
                CAST(coalesce(forms_to_convergence <= forms, false) AS DOUBLE) AS observed
            FROM alike, (SELECT unnest($4) AS forms)
        )
        FROM estimate('by_then') ORDER BY forms"""
    return [Estimate.of(row) for row in records(log, sql, experiment_id, *key, forms)]


def wilson(log: Connection, hits: int, runs: int) -> tuple[float, float]:
    """The interval that a share would have if its runs were independent draws."""
    share = hits / runs
    sql = "SELECT $1 - interval_reach($1, $2, $3), $1 + interval_reach(1 - $1, $2, $3)"
    ((low, high),) = log.execute(sql, [share, share * (1 - share), runs]).fetchall()
    return low, high

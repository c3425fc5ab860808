"""What a log holds, and which part of it was asked for."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

from olsim.log.connection import Connection, records
from olsim.log.reader import read_run
from olsim.ot.errors import OlsimError

Row = dict[str, Any]


class Contents(NamedTuple):
    """Experiments and explorations are rows of the views of those names, oldest first."""

    runs: list[int]
    experiments: list[Row]
    explorations: list[Row]
    picked: bool

    @classmethod
    def of(
        cls,
        log: Connection,
        runs: Sequence[int] = (),
        experiments: Sequence[int] = (),
        explorations: Sequence[int] = (),
    ) -> Self:
        """What is named by number or, if nothing is, everything."""
        picked = bool(runs or experiments or explorations)
        return cls(
            [read_run(log, run_id)["run_id"] for run_id in dict.fromkeys(runs)],
            _rows(log, "experiment", experiments if picked else None),
            _rows(log, "exploration", explorations if picked else None),
            picked,
        )

    def of_kind(self, kind: Literal["run", "sweep"]) -> list[Row]:
        return [row for row in self.experiments if row["kind"] == kind]


def runs_of(log: Connection, experiment: Row) -> list[int]:
    sql = "SELECT run_id FROM runs WHERE experiment_id = ? ORDER BY run_id"
    return [row["run_id"] for row in records(log, sql, experiment["experiment_id"])]


def _rows(log: Connection, noun: str, wanted: Sequence[int] | None) -> list[Row]:
    rows = {row[f"{noun}_id"]: row for row in records(log, f"FROM {noun}s ORDER BY {noun}_id")}
    for number in wanted or ():
        if number not in rows:
            has = f"they are numbered up to {max(rows)}" if rows else "it has none"
            raise OlsimError(f"the log has no {noun} {number}: {has}")
    return [row for number, row in rows.items() if wanted is None or number in wanted]

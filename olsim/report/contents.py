"""What a log holds, and which part of it was asked for."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from olsim.log.connection import Connection, records
from olsim.log.reader import read_run
from olsim.ot.errors import OlsimError

Row = dict[str, Any]


class Contents(NamedTuple):
    """Rows of the views of these names, oldest first. Each also has the `notation` of its names."""

    runs: list[Row]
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
        every = _rows(log, "experiment")
        run_rows = [read_run(log, run_id) for run_id in dict.fromkeys(runs)]
        for run in run_rows:
            experiment = every[run["experiment_id"]]
            run |= {"notation": experiment["notation"], "title": experiment["title"]}
        explored = _rows(log, "exploration")
        if not picked:
            return cls([], list(every.values()), list(explored.values()), picked)
        return cls(
            run_rows,
            _picked("experiment", every, experiments),
            _picked("exploration", explored, explorations),
            picked,
        )

    @property
    def run_ids(self) -> list[int]:
        return [run["run_id"] for run in self.runs]

    @property
    def notation_of_runs(self) -> str:
        return "praat" if any(run["notation"] == "praat" for run in self.runs) else "plain"


def runs_of(log: Connection, experiment: Row) -> list[int]:
    sql = """SELECT run_id FROM log_runs JOIN log_conditions USING (condition_id)
        WHERE experiment_id = ? ORDER BY run_id"""
    return [row["run_id"] for row in records(log, sql, experiment["experiment_id"])]


def _rows(log: Connection, noun: str) -> dict[int, Row]:
    sql = f"""SELECT shown.*, coalesce(document ->> 'notation', 'plain') AS notation
        FROM {noun}s AS shown JOIN log_{noun}s USING ({noun}_id) ORDER BY {noun}_id"""
    return {row[f"{noun}_id"]: row for row in records(log, sql)}


def _picked(noun: str, rows: dict[int, Row], wanted: Sequence[int]) -> list[Row]:
    for number in wanted:
        if number not in rows:
            has = f"they are numbered up to {max(rows)}" if rows else "it has none"
            raise OlsimError(f"the log has no {noun} {number}: {has}")
    return [row for number, row in rows.items() if number in wanted]

"""Carrying out a plan into a log."""

from collections.abc import Callable
from time import perf_counter

from olsim.diagnostics import trace
from olsim.log.connection import Connection
from olsim.log.writer import Writer
from olsim.sim.sweep.batches import Batcher
from olsim.sim.sweep.plan import Plan
from olsim.sim.sweep.workers import simulate

_MANY_RUNS = 1_000_000

Progress = Callable[[int, int], None]
"""Called with the number of runs in the log, and the number planned."""


def carry_out(
    connection: Connection,
    plan: Plan,
    *,
    jobs: int | None = 1,
    cluster: str | None = None,
    resume: bool = False,
    progress: Progress = lambda done, total: None,
) -> int:
    """Simulate and log each run that the log lacks, and return the experiment's id."""
    began, writer = perf_counter(), Writer(connection, plan, resume=resume)
    batcher = Batcher(writer.missing(), [condition.budget for condition in plan.conditions])
    total = plan.runs
    if total > _MANY_RUNS:  # or DuckDB would keep all that it has written in memory
        connection.execute("SET memory_limit = '400MB'")
    done = total - sum(piece.size for piece in batcher.todo)
    trace("experiment started", experiment=writer.experiment_id, runs=total, already_logged=done)
    progress(done, total)
    for batch in simulate(plan, batcher, writer.packer, jobs=jobs, cluster=cluster):
        writer.append(batch)
        done += sum(rows.runs for rows in batch)
        trace("batch logged", runs=done, seconds=round(perf_counter() - began, 3))
        progress(done, total)
    return int(writer.experiment_id)

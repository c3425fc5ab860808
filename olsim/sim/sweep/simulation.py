"""Doing a plan's batches: in this process, until workers are wanted."""

import time
from collections.abc import Generator
from typing import TypeVar

from olsim import diagnostics
from olsim.sim.sweep.batches import Batcher
from olsim.sim.sweep.jobs import Bench, Job, Pack
from olsim.sim.sweep.plan import Plan

T = TypeVar("T")

_SECONDS_ALONE = 1.0
"""Workers take time to start, so by default a short sweep does without them."""


def simulate(
    plan: Plan,
    batcher: Batcher,
    pack: Pack[T],
    *,
    jobs: int | None = 1,
    cluster: str | None = None,
    first_condition_id: int = 1,
) -> Generator[list[T], None, None]:
    """Yield the results of each batch, in the order of finishing. `jobs=None` uses every core."""

    def next_job() -> Job[T]:
        pieces = batcher.take()
        return Job.of(plan, batcher.taken, pieces, pack, first_condition_id)

    bench = Bench(plan.scenario, plan.classes)
    began = time.monotonic()
    while batcher.todo and not cluster:
        if jobs is None and time.monotonic() - began > _SECONDS_ALONE:
            from olsim.sim.sweep.pools import cores

            jobs = cores()
        if jobs is not None and jobs > 1:
            break
        job = next_job()
        with diagnostics.context(batch=job.batch):
            yield from job.results(bench)
        batcher.learn(job.costs)
    if batcher.todo:
        from olsim.sim.sweep.workers import share_out

        yield from share_out(plan, batcher, next_job, jobs or 1, cluster)

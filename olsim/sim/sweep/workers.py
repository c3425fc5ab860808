"""Doing a plan's batches: in this process, or by workers."""

import pickle
import threading
import time
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from olsim import diagnostics
from olsim.scenario import Scenario
from olsim.sim.sweep import pools
from olsim.sim.sweep.batches import Batcher, Cost
from olsim.sim.sweep.jobs import Bench, Job, Pack
from olsim.sim.sweep.plan import Plan
from olsim.sim.sweep.shipping import Shipment

T = TypeVar("T")

_SECONDS_ALONE = 1.0
"""Workers take time to start, so by default a short sweep does without them."""

_worker = threading.local()  # a dask worker runs several jobs at once, in threads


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
            jobs = pools.cores()
        if jobs is not None and jobs > 1:
            break
        job = next_job()
        with diagnostics.context(batch=job.batch):
            yield from job.results(bench)
        batcher.learn(job.costs)
    if not batcher.todo:
        return

    kit = _Kit(plan.document, Shipment.of(plan.classes, same_disk=not cluster))
    with pools.cluster(cluster) if cluster else pools.local(jobs or 1) as pool:
        diagnostics.trace("workers started", workers=pool.size)
        running: set[Future[_Report[T]]] = set()
        while batcher.todo or running:
            while batcher.todo and len(running) <= pool.size:
                errand = _Errand(next_job(), kit, pool.folder, diagnostics.current_context())
                running.add(pool.executor.submit(_work, errand))
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                report = future.result()
                batcher.learn(report.costs)
                diagnostics.relay(report.lines)
                with diagnostics.context(batch=report.batch):
                    yield from map(_fetch, report.results)


class _Kit(NamedTuple):
    """What a worker builds its bench from."""

    document: bytes
    learners: Shipment


@dataclass(frozen=True)
class _Errand(Generic[T]):
    job: Job[T]
    kit: _Kit
    folder: Path | None
    """Where a worker on this machine leaves the chunks of long runs."""
    context: dict[str, Any] | None
    """For diagnostics, if they are on."""


@dataclass(frozen=True)
class _Report(Generic[T]):
    batch: int
    results: list[list[T] | Path]
    costs: list[Cost]
    lines: list[diagnostics.Line]


def _work(errand: _Errand[T]) -> _Report[T]:
    job = errand.job
    results: list[list[T] | Path] = []
    with diagnostics.collected(errand.context) as lines, diagnostics.context(batch=job.batch):
        for number, result in enumerate(job.results(_bench(errand.kit))):
            # More chunks than pieces means long runs, which must not pile up in memory.
            if errand.folder is not None and number >= len(job.pieces):
                path = errand.folder / f"{job.batch}-{number}"
                path.write_bytes(pickle.dumps(result))
                results.append(path)
            else:
                results.append(result)
    return _Report(job.batch, results, job.costs, lines)


def _fetch(result: list[T] | Path) -> list[T]:
    if not isinstance(result, Path):
        return result
    loaded: list[T] = pickle.loads(result.read_bytes())
    result.unlink()
    return loaded


def _bench(kit: _Kit) -> Bench:
    if getattr(_worker, "kit", None) != kit:
        scenario = Scenario.load(msgspec.json.decode(kit.document))
        _worker.bench = Bench(scenario, kit.learners.unpack())
        _worker.kit = kit
    bench: Bench = _worker.bench
    return bench

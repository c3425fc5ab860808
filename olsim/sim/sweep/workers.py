"""Doing a plan's batches by workers."""

import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from olsim import diagnostics
from olsim.scenario import Scenario
from olsim.sim.sweep import pools
from olsim.sim.sweep.batches import Batcher, Cost
from olsim.sim.sweep.jobs import Bench, Job
from olsim.sim.sweep.plan import Plan
from olsim.sim.sweep.shipping import Shipment

T = TypeVar("T")

_worker = threading.local()  # a dask worker runs several jobs at once, in threads


def share_out(
    plan: Plan, batcher: Batcher, next_job: Callable[[], Job[T]], jobs: int, cluster: str | None
) -> Iterator[list[T]]:
    """Yield the results of the batches that are left, in the order of finishing."""
    kit = _Kit(plan.document, Shipment.of(plan.classes, same_disk=not cluster))
    with pools.cluster(cluster) if cluster else pools.local(jobs) as pool:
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

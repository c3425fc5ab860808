"""Doing a plan's batches: in this process, on this machine's cores, or on a dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from typing import TypeVar

from olsim.diagnostics import trace
from olsim.ot.errors import OlsimError
from olsim.sim.run.chunk import LastChunk
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.batches import Batcher, Bench, Cost, Job, Piece
from olsim.sim.sweep.plan import Plan

T = TypeVar("T")

_SECONDS_ALONE = 1.0
"""Workers take time to start, so by default a short sweep does without them."""


def simulate(
    plan: Plan,
    batcher: Batcher,
    finish: Callable[[Piece, LastChunk, Simulator], T],
    *,
    jobs: int | None = 1,
    cluster: str | None = None,
) -> Iterator[list[T]]:
    """Yield each batch's results as it finishes. `jobs=None` uses every core."""
    if jobs is not None and jobs < 1:
        raise OlsimError("jobs must be 1 or more")
    bench, began = Bench(plan.scenario, plan.fingerprint), time.monotonic()
    while batcher.todo and not cluster:
        if jobs is None and time.monotonic() - began > _SECONDS_ALONE:
            from loky import cpu_count

            jobs = cpu_count()
        if jobs and jobs > 1:
            break
        results, costs = Job.of(plan, batcher.take(), finish)(bench)
        batcher.learn(costs)
        yield results
    if not batcher.todo:
        return
    with _cluster(cluster) if cluster else _pool(jobs or 1) as (executor, size):
        trace("workers started", workers=size)
        running: set[Future[tuple[list[T], list[Cost]]]] = set()
        while batcher.todo or running:
            while batcher.todo and len(running) <= size:
                running.add(executor.submit(_do, Job.of(plan, batcher.take(), finish)))
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                results, costs = future.result()
                batcher.learn(costs)
                yield results


def _do(job: Job[T]) -> tuple[list[T], list[Cost]]:
    return job()


@contextmanager
def _pool(jobs: int) -> Iterator[tuple[Executor, int]]:
    # loky neither forks nor imports the caller's script again, so a script needs no guard.
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(jobs, initializer=_serve, initargs=(os.getpid(),))
    try:
        yield executor, jobs
    except BrokenExecutor as error:
        raise OlsimError(
            "a worker died, perhaps for lack of memory; the finished batches are in the log, "
            "so go on with --resume and fewer --jobs"
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == adopter:
            time.sleep(0.2)
        os._exit(1)

    # On Windows the parent may be a launcher that stands between the two.
    adopter = os.getppid() if os.name == "nt" else parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise OlsimError("--cluster needs dask: install olsim with its 'cluster' extra") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OlsimError(
            f"no dask scheduler answers at {address}; start `dask scheduler`"
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise OlsimError(f"the cluster has no workers; start `dask worker {address}`") from None
        yield client.get_executor(pure=False), sum(client.nthreads().values())

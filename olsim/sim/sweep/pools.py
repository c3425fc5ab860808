"""Workers: processes on this machine, or a dask cluster."""

import logging
import os
import shutil
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from olsim.ot.errors import OlsimError
from olsim.sim.sweep.errors import WorkersLostError

_WATCH_SECONDS = 0.2
_SCHEDULER_SECONDS = 10
_WORKER_SECONDS = 60


class Pool(NamedTuple):
    executor: Executor
    size: int
    folder: Path | None = None
    """A scratch folder, if the workers share this machine's disk."""


def cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


@contextmanager
def local(size: int) -> Iterator[Pool]:
    # loky neither forks nor imports the caller's script again, so a script needs no guard.
    from loky import ProcessPoolExecutor

    with TemporaryDirectory(prefix="olsim-", ignore_cleanup_errors=True) as folder:
        executor = ProcessPoolExecutor(size, initializer=_serve, initargs=(os.getpid(), folder))
        try:
            yield Pool(executor, size, Path(folder))
        except BrokenExecutor as error:
            raise WorkersLostError(
                "a worker died, perhaps for lack of memory, which fewer --jobs would spare"
            ) from error
        finally:
            executor.shutdown(kill_workers=True)


def _serve(parent: int, folder: str) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    if os.name == "nt":  # a launcher may stand between the two
        parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise OlsimError("--cluster needs dask: install olsim with its 'cluster' extra") from None
    try:
        client = Client(address, timeout=_SCHEDULER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OlsimError(
            f"no dask scheduler answers at {address}; start `dask scheduler`"
        ) from error
    lost = (CancelledError, CommClosedError)
    with _silenced("distributed"), client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            yield Pool(client.get_executor(pure=False), sum(client.nthreads().values()))
        except TimeoutError:
            raise WorkersLostError(
                f"the cluster has no workers; start `dask worker {address}`"
            ) from None
        except KilledWorker as error:
            raise WorkersLostError("the cluster's workers keep dying on one batch") from error
        except Exception as error:  # which one a lost connection raises depends on dask's version
            if client.status == "running" and not isinstance(error, lost):
                raise
            raise WorkersLostError(f"lost the dask scheduler at {address}") from error


@contextmanager
def _silenced(name: str) -> Iterator[None]:
    """dask logs a traceback for each thing that a lost connection breaks."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)

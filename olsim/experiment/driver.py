"""Carrying out a plan into a log."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from olsim import diagnostics
from olsim.experiment.description import db_option, describe, sitting
from olsim.experiment.origin import Origin
from olsim.formats.files import StrPath
from olsim.log.connection import require_writable
from olsim.log.packing import pack
from olsim.log.reader import missing_runs
from olsim.log.sql import Connection
from olsim.log.writer import Writer
from olsim.ot.errors import OlsimError
from olsim.sim.sweep.batches import Batcher, pieces_of
from olsim.sim.sweep.errors import WorkersLostError
from olsim.sim.sweep.plan import Plan
from olsim.sim.sweep.simulation import simulate

Progress = Callable[[int, int], None]
"""Called with the number of runs that are done, and the number planned."""

_FEW_RUNS = 1_000
_MANY_RUNS = 20_000
_FIRST_RUNS = 100
"""A large sweep logs these at once, so that a query soon tells whether it is what was meant."""


class Finished(NamedTuple):
    log: Connection
    experiment_id: int


@contextmanager
def carry_out(
    db: StrPath,
    plan: Plan,
    origin: Origin,
    *,
    resumed: int | None = None,
    jobs: int | None = 1,
    cluster: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Iterator[Finished]:
    """Simulate and log a new experiment, or the runs that the `resumed` one lacks.

    The block is entered with all of it in the log, which is kept open for reading the results.
    """
    if jobs is not None and jobs < 1:
        raise OlsimError("jobs must be 1 or more")
    writer = Writer(db, resumed or describe(plan, origin, db), sitting(origin))
    missing = [(number, 0, planned.size) for number, planned in enumerate(plan.planned)]
    brief = plan.runs <= _FEW_RUNS and jobs in (None, 1) and not cluster
    if brief and not resumed and not diagnostics.enabled():
        require_writable(db)  # it can be entered in the log with its first runs, and save a turn
    else:
        with writer.turn() as log:
            if resumed:
                missing = list(missing_runs(log, resumed))
    with diagnostics.context(experiment=writer.experiment_id):
        try:
            _simulate(plan, missing, writer, jobs, cluster, progress)
        except WorkersLostError as error:
            raise OlsimError(
                f"{error}. The finished runs are in the log; to do the rest: "
                f"olsim {plan.kind} --resume --experiment {writer.experiment_id}{db_option(db)}"
            ) from error
        with writer.turn() as log:
            yield Finished(log, writer.experiment_id)


def _simulate(
    plan: Plan,
    missing: list[tuple[int, int, int]],
    writer: Writer,
    jobs: int | None,
    cluster: str | None,
    progress: Progress,
) -> None:
    done = plan.runs - sum(size for _, _, size in missing)
    diagnostics.trace("experiment started", runs=plan.runs, already_logged=done)
    first_id = writer.conditions[0]["condition_id"] if writer.conditions else 0
    batcher = Batcher(plan, pieces_of(plan, missing))
    results = simulate(plan, batcher, pack, jobs=jobs, cluster=cluster, first_condition_id=first_id)
    try:
        progress(done, plan.runs)
        with closing(results):
            for parcels in results:
                writer.add(parcels)
                before = done
                done += sum(parcel.finished for parcel in parcels)
                if before < _FIRST_RUNS <= done and plan.runs >= _MANY_RUNS:
                    writer.flush()
                progress(done, plan.runs)
    except BaseException:
        with suppress(OlsimError):  # what stopped the work is the thing to report
            if writer.experiment_id or plan.kind == "run":
                writer.flush(insist=False)
            else:
                with writer.turn(insist=False):  # even with no runs, so that it can be resumed
                    pass
        raise

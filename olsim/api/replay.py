from olsim.api.results import Snapshot
from olsim.experiment.rebuilding import read_trajectory
from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB, open_log


def replay(run_id: int, at: int | None = None, *, db: StrPath = DEFAULT_DB) -> Snapshot:
    """The learner's state after a step, by default the last, as a fold of the logged events."""
    with open_log(db) as log:
        return Snapshot.of(read_trajectory(log, run_id), at)


def verify(run_id: int, *, db: StrPath = DEFAULT_DB) -> str | None:
    """Run the learner again. Return the first way in which it differs from the log, or None."""
    from olsim.experiment.verifying import first_difference

    with open_log(db) as log:
        return first_difference(log, run_id)

"""An experiment as its log has it."""

from olsim.log.sql import Connection, records
from olsim.study import wording


class LoggedExperiment:
    """Each part is worked out when it is first asked for, so the log must still be open."""

    def __init__(self, log: Connection, experiment_id: int) -> None:
        self.log = log
        self.id = experiment_id
        (self.experiment,) = records(log, "FROM experiments WHERE experiment_id = ?", self.id)

    @property
    def unfinished(self) -> str | None:
        """The warning that goes with anything shown of an experiment that was cut short."""
        return wording.unfinished(self.experiment["finished_runs"], self.experiment["planned_runs"])

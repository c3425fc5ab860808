"""The commands that a page prints. Each runs as it stands, from where the page was made."""

from collections.abc import Sequence
from typing import NamedTuple

from olsim.experiment.description import db_option
from olsim.formats.files import StrPath


class Pick(NamedTuple):
    """A part of a log, as the options of `plot` and `report` name it."""

    noun: str
    numbers: Sequence[int]

    @property
    def options(self) -> str:
        return " ".join(f"--{self.noun} {number}" for number in self.numbers)

    @property
    def name(self) -> str:
        """For a file, or a place in the page."""
        return "-".join([self.noun, *map(str, self.numbers)])


class Commands:
    """Each names a file of its own, for none may replace another's."""

    def __init__(self, db: StrPath) -> None:
        self._db = db_option(db)

    def plot(self, kind: str, pick: Pick) -> str:
        return f"olsim plot {kind} {pick.options} -o {kind}-{pick.name}.pdf{self._db}"

    def report(self, noun: str, number: int) -> str:
        pick = Pick(noun, [number])
        return f"olsim report {pick.options} -o {pick.name}.html{self._db}"

    def replay(self, run_id: int, step: int) -> str:
        return f"olsim replay {run_id} --at {step}{self._db}"

    def predict(self, run_id: int) -> str:
        return f"olsim predict --run {run_id}{self._db}"

    def resume(self, kind: str, experiment_id: int) -> str:
        return f"olsim {kind} --resume --experiment {experiment_id}{self._db}"

    def query(self, name: str, experiment_id: int) -> str:
        return f"olsim query {name} -p experiment={experiment_id}{self._db}"

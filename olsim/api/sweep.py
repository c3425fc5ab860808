from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.log.experiment import Progress, carry_out
from olsim.scenario import Scenario
from olsim.sim.sweep.plan import LearnerSpec, plan_sweep
from olsim.study.findings import Findings
from olsim.study.summary import Summary, Totals


@dataclass(frozen=True)
class Sweep:
    """What a sweep found. `sweep["cd"]` gives a learner's totals."""

    experiment_id: int
    conditions: list[Summary]
    """One for each learner and set of varied values: the unit of every share and interval."""
    learners: list[Totals]
    notes: list[str]

    def __getitem__(self, learner: str) -> Totals:
        return {totals.learner: totals for totals in self.learners}[learner]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def sweep(
    scenario: object,
    learners: Sequence[LearnerSpec] = (),
    *,
    orders: int | str | None = None,
    languages: str | Sequence[str | int] | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    summary_only: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    resume: bool = False,
    db: StrPath = DEFAULT_DB,
    progress: Progress = lambda done, total: None,
    **keys: Any,
) -> Sweep:
    """Run learners × languages × varied keys × orders, and append the runs to the log.

    `orders` is a number of random orders or "all"; by default 1,000, or 1 for each language.
    `languages` is "all" or some names. `vary` gives lists of values for scenario keys. `jobs` is
    by default every core. `scenario` and `keys` are as for `run`.
    """
    axes = dict(vary or {})
    if languages is not None:
        axes["language"] = [languages] if isinstance(languages, str) else languages
    loaded = Scenario.load(scenario, keys)
    plan = plan_sweep(loaded, learners, orders, axes, summary_only=summary_only)
    with open_log(db, write=True) as log:
        done = carry_out(log, plan, jobs=jobs, cluster=cluster, resume=resume, progress=progress)
        found = Findings(log, done)
        return Sweep(done, list(found.conditions.values()), found.totals, plan.notes)

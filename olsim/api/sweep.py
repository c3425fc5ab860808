from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from olsim.experiment.driver import Progress, carry_out
from olsim.experiment.origin import origin_of
from olsim.experiment.resuming import find_resumable
from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB
from olsim.ot.errors import OlsimError
from olsim.scenario import Scenario
from olsim.sim.sweep.plan import LearnerSpec, Plan, plan_sweep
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
    title: str
    faithfulness: list[str]

    def __getitem__(self, learner: str) -> Totals:
        return {totals.learner: totals for totals in self.learners}[learner]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def sweep(
    scenario: object = None,
    learners: Sequence[LearnerSpec] = (),
    *,
    orders: int | str | None = None,
    languages: str | Sequence[str | int] | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    summary_only: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    resume: bool = False,
    experiment: int | None = None,
    db: StrPath = DEFAULT_DB,
    progress: Progress = lambda done, total: None,
    **keys: Any,
) -> Sweep:
    """Run learners × languages × varied keys × orders, and append the runs to the log.

    `orders` is a number of random orders or "all"; by default 1,000, or 1 for each language.
    `languages` is "all" or some names. `vary` gives lists of values for scenario keys. `jobs` is
    by default every core. `scenario` and `keys` are as for `run`.

    `resume` finishes the sweep in the log that has these arguments. With no scenario it finishes
    the latest unfinished one, or the `experiment` of that number.
    """
    axes = dict(vary or {})
    if languages is not None:
        axes["language"] = [languages] if isinstance(languages, str) else languages
    wanted: Plan | int | None = experiment
    if experiment is not None and not resume:
        raise OlsimError("--experiment says which sweep to resume, so it needs --resume")
    if scenario is not None:
        if experiment is not None:
            raise OlsimError("name the sweep to resume by its scenario or by its number, not both")
        loaded = Scenario.load(scenario, keys)
        wanted = plan_sweep(loaded, learners, orders, axes, summary_only=summary_only)
    elif not resume:
        raise OlsimError("give a scenario to sweep, or --resume")
    elif learners or orders or axes or summary_only or keys:
        raise OlsimError("a resumed sweep keeps its settings; leave them out, or give all of them")

    if isinstance(wanted, Plan) and not resume:
        plan = wanted
    else:
        experiment, plan = find_resumable(db, wanted)
    options = {"orders": orders, "vary": axes or None, "summary_only": summary_only, "db": db}
    origin = origin_of("sweep", scenario, learners, keys, resume=resume, **options)
    with carry_out(
        db, plan, origin, resumed=experiment, jobs=jobs, cluster=cluster, progress=progress
    ) as (log, experiment_id):
        found = Findings(log, experiment_id)
        con = plan.scenario.universe.con
        return Sweep(
            experiment_id,
            list(found.conditions.values()),
            found.totals,
            (wanted if isinstance(wanted, Plan) else plan.scenario).notes,
            plan.scenario.title,
            con.named(con.faithfulness),
        )

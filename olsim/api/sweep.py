from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from olsim.api import display
from olsim.experiment.driver import Progress, carry_out
from olsim.experiment.origin import origin_of
from olsim.experiment.resuming import to_carry_out
from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB
from olsim.report import notebook
from olsim.scenario import Scenario
from olsim.sim.sweep.plan import LearnerSpec, axes_of, plan_sweep
from olsim.study.findings import Findings
from olsim.study.summary import Summary, Totals
from olsim.study.sweep_table import CONDITIONS_SHOWN, legend, measures_of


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

    def _repr_html_(self) -> str:
        shown = self.conditions[:CONDITIONS_SHOWN]
        rows = [
            [name, *(measure(summary).replace("\n", "; ") for summary in shown)]
            for name, measure in measures_of(shown).items()
        ]
        notes = [legend(shown), *self.notes]
        if others := len(self.conditions) - len(shown):
            notes.append(f"Left out: {others:,} more conditions.")
        header = ["", *(summary.label for summary in shown)]
        return notebook.html(display.records(header, rows), *display.noted(notes))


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
    axes = axes_of(vary, languages)
    wanted = None
    if scenario is not None:
        loaded = Scenario.load(scenario, keys)
        wanted = plan_sweep(loaded, learners, orders, axes, summary_only=summary_only)
    has_settings = bool(learners or orders or axes or summary_only or keys)
    experiment, plan = to_carry_out(
        db, "sweep", wanted, resume=resume, experiment=experiment, has_settings=has_settings
    )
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
            (wanted or plan.scenario).notes,
            plan.scenario.title,
            con.named(con.faithfulness),
        )

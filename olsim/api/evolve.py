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
from olsim.sim.sweep.generations import plan_evolve
from olsim.sim.sweep.plan import LearnerSpec, axes_of
from olsim.study.generations import Generations, Lineage, headline, some_of
from olsim.study.wording import percent

_LANGUAGES_DESCRIBED = 20


@dataclass(frozen=True)
class Evolution:
    """What became of the language. `evolution["bcd"]` gives the lineage with that label."""

    experiment_id: int
    learners: list[Lineage]
    """One for each learner and set of varied values."""
    changes: dict[str, str]
    """For the commonest last languages that are not starts, how each differs from its start."""
    notes: list[str]
    title: str

    def __getitem__(self, label: str) -> Lineage:
        return {lineage.label: lineage for lineage in self.learners}[label]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_html_(self) -> str:
        each = max(notebook.ROWS // len(self.learners), 2)
        rows = [
            [
                lineage.label,
                generation.generation,
                generation.runs,
                percent(generation.same_mapping / generation.runs),
                " to ".join(map(percent, generation.interval or ())),
            ]
            for lineage in self.learners
            for generation in some_of(lineage.generations, each)
        ]
        header = ["learner", "generation", "runs", "keep their language", "95% interval"]
        notes = [headline(self.learners), *self.notes]
        return notebook.html(display.records(header, rows), *display.noted(notes))


def evolve(
    scenario: object = None,
    learners: Sequence[LearnerSpec] = (),
    *,
    generations: int | None = None,
    chains: int | None = None,
    population: int | None = None,
    teachers: int | None = None,
    lifespan: int | None = None,
    languages: str | Sequence[str | int] | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    exact: bool = False,
    summary_only: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    resume: bool = False,
    experiment: int | None = None,
    db: StrPath = DEFAULT_DB,
    progress: Progress = lambda done, total: None,
    **keys: Any,
) -> Evolution:
    """Let each generation learn from the last, and append a run for each agent to the log.

    Generation 1 hears the scenario, and each learner hears `budget` sampled forms. There are by
    default 10 `generations` in 100 `chains`. A generation has `population` agents, each of whom
    listens to `teachers` adults at a time, and then speaks for `lifespan` generations. `exact`
    also works out the Markov chain over languages. The other arguments are as for `sweep`.
    """
    sizes = {
        "generations": generations,
        "chains": chains,
        "population": population,
        "teachers": teachers,
        "lifespan": lifespan,
    }
    given = {f"evolve.{key}": size for key, size in sizes.items() if size is not None}
    axes = axes_of(vary, languages)
    wanted = None
    if scenario is not None:
        loaded = Scenario.load(scenario, keys | given)
        wanted = plan_evolve(loaded, learners, axes, summary_only=summary_only)
    has_settings = bool(learners or given or axes or summary_only or keys)
    resumed, plan = to_carry_out(
        db, "evolve", wanted, resume=resume, experiment=experiment, has_settings=has_settings
    )
    if exact:
        from olsim.experiment.passages import exact_chains, write_chains  # SciPy is slow to load

        chains_worked_out = exact_chains(plan)

    options = {"vary": axes or None, "exact": exact, "summary_only": summary_only, "db": db}
    origin = origin_of("evolve", scenario, learners, keys, resume=resume, **sizes, **options)
    with carry_out(
        db, plan, origin, resumed=resumed, jobs=jobs, cluster=cluster, progress=progress
    ) as (log, experiment_id):
        if exact:
            write_chains(log, experiment_id, plan, chains_worked_out)
        found = Generations(log, experiment_id)
        return Evolution(
            experiment_id,
            found.lineages,
            found.changes(_LANGUAGES_DESCRIBED),
            (wanted or plan.scenario).notes,
            plan.scenario.title,
        )

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from olsim.experiment.driver import Progress, carry_out
from olsim.experiment.origin import origin_of
from olsim.formats.files import StrPath, new_file, require_free, sparing_inputs
from olsim.log.connection import DEFAULT_DB
from olsim.ot.errors import OlsimError
from olsim.report import crossed
from olsim.scenario import Scenario
from olsim.sim.sweep.plan import LearnerSpec
from olsim.study.crossed.design import RUNS, SYSTEMS, design
from olsim.study.crossed.exact import default_states
from olsim.study.crossed.results import SystemResults, conclude, read_sampled

if TYPE_CHECKING:
    from olsim.report.figures.canvas import Figure

_FILES = ("tables.md", "tables.tex", "figure.pdf", "figure.png")


@dataclass(frozen=True)
class Compared:
    systems: list[SystemResults]
    files: list[str]

    def markdown(self) -> str:
        return crossed.markdown(self.systems)

    def latex(self) -> str:
        return crossed.latex(self.systems)

    def figure(self) -> "Figure":
        from olsim.report.figures import crossed as figures

        return figures.crossed(self.systems)

    def as_dict(self) -> dict[str, Any]:
        found = asdict(self)
        for system in found["systems"]:
            for row in [*system["rows"], *system["contrasts"]]:
                row["measures"] = {
                    heading: estimate._asdict() | {"exact": estimate.exact}
                    for heading, estimate in row["measures"].items()
                }
        return found

    def _repr_markdown_(self) -> str:
        return self.markdown()


@sparing_inputs()
def compare(
    *scenarios: object,
    learners: Sequence[LearnerSpec] = (),
    runs: int = RUNS,
    states: int | None = None,
    output: StrPath | None = None,
    force: bool = False,
    jobs: int | None = None,
    db: StrPath = DEFAULT_DB,
    progress: Progress = lambda done, total: None,
    **keys: Any,
) -> Compared:
    """Cross bias with memory under each tie policy, and append a sweep of each system to the log.

    With no scenario it runs the five systems of olsim's own study. `runs` is for each condition,
    shared among the languages. A figure is exact if no language has more than `states` states.
    The tables and the figure are written to the folder `output`. `keys` are as for `run`.
    """
    if states is not None and states < 0:
        raise OlsimError("states must be 0 or more")
    sources = scenarios or SYSTEMS
    designs = [design(Scenario.load(source, keys), learners, runs) for source in sources]
    paths = [] if output is None else _free_paths(Path(output), force=force)

    total = sum(each.plan.runs for each in designs)
    before = 0

    def advance(done: int, _: int) -> None:
        progress(before + done, total)

    systems = []
    for source, each in zip(sources, designs, strict=True):
        origin = origin_of("compare", source, learners, keys, runs=runs, db=db)
        with carry_out(db, each.plan, origin, jobs=jobs, progress=advance) as (log, experiment_id):
            sampled = read_sampled(log, experiment_id)
        most_states = default_states(each.languages) if states is None else states
        systems.append(conclude(each, sampled, most_states))
        before += each.plan.runs
    found = Compared(systems, [str(path) for path in paths])
    if paths:
        _save(found, paths, force=force)
    return found


def _free_paths(folder: Path, *, force: bool) -> list[Path]:
    if folder.exists() and not folder.is_dir():
        raise OlsimError(f"{folder} is a file; give a folder for the tables and the figure")
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / name for name in _FILES]
    for path in paths:
        require_free(path, force=force)
    return paths


def _save(found: Compared, paths: Sequence[Path], *, force: bool) -> None:
    texts = {".md": found.markdown(), ".tex": found.latex()}
    figure = found.figure()
    for path in paths:
        with new_file(path, force=force) as scratch:
            if path.suffix in texts:
                scratch.write_text(texts[path.suffix], encoding="utf-8")
            else:
                figure.savefig(scratch)

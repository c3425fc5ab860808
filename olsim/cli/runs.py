"""What `run` shows: how each learner fared on the way, and where it ended."""

from collections.abc import Sequence
from string import digits

from rich.text import Text

from olsim.api.results import Run
from olsim.cli.output import note, show
from olsim.cli.timeline import show_hierarchy, show_timeline
from olsim.experiment.rebuilding import read_ending, read_trajectory
from olsim.log.connection import open_log
from olsim.log.reader import read_outline
from olsim.log.sql import Connection
from olsim.log.trajectory import Trajectory
from olsim.scenario import Scenario
from olsim.study.verdict import verdict

_ENTRIES = 80


def show_runs(scenario: Scenario, runs: Sequence[Run], *, whole: bool) -> None:
    """Unless `whole`, a learner with values shows a few stages in place of its updates."""
    con = scenario.universe.con
    with open_log(runs[0].db) as log:
        briefly = {run.run_id for run in runs if run.values and not whole}
        trajectories = [
            (read_outline if run.run_id in briefly else read_trajectory)(log, run.run_id)
            for run in runs
        ]
        show(Text(scenario.title, "bold"), *filter(None, [scenario.about]))
        show(f"Faithfulness constraints: {con.show(con.faithfulness) or 'none'}")
        show(f"Order: {trajectories[0].run['data_order']}, seed {runs[0].seed}\n")
        show_timeline([t for t in trajectories if t.run["run_id"] not in briefly], whole=whole)
        for trajectory in trajectories:
            if trajectory.run["values"]:
                _show_fit(log, scenario, trajectory, whole)
    for run, trajectory in zip(runs, trajectories, strict=True):
        said = Text(verdict(trajectory))
        said.stylize("bold", 0, len(run.learner))
        show(said)
        if run.run_id in briefly:
            note(run.notes)
        elif not run.values:
            show(Text("  ") + show_hierarchy(tuple(map(con.mask, run.hierarchy)), con))
        if run.lexicon:
            show(Text(f"  {_entries(trajectory, whole)}"))


def _show_fit(log: Connection, scenario: Scenario, trajectory: Trajectory, whole: bool) -> None:
    from olsim.api.grammar_source import Source
    from olsim.api.predict import Predictions
    from olsim.cli.predictions import show_predictions
    from olsim.cli.stages import show_stages
    from olsim.study.stages import stages

    run = trajectory.run
    _, state = read_ending(log, run["run_id"])
    source = Source(scenario.evaluated_by([state.grammar.strategy]), state, f"run {run['run_id']}")
    title = f"{run['learner']}: {source.description}"
    show_stages(title, stages(log, run["run_id"]), trajectory.con)
    show_predictions(Predictions.of(source, quick=True), whole=whole)


def _entries(trajectory: Trajectory, whole: bool) -> str:
    """The lexicon. Entries over segments come in the order of their numbers, affixes first."""
    entries = trajectory.state().lexicon.entries
    names = sorted(entries)
    if not trajectory.features:
        names.sort(key=lambda name: (entries[name].category == "root", _numbered(name)))
    shown = [f"{name} {entries[name].shown}" for name in (names if whole else names[:_ENTRIES])]
    if len(shown) < len(names):
        shown.append(f"and {len(names) - len(shown):,} more; --all shows them")
    return ", ".join(shown)


def _numbered(name: str) -> tuple[str, int]:
    """Sorts r2 before r10."""
    return name.rstrip(digits), len(name)

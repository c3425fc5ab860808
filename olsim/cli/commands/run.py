from string import digits
from typing import TYPE_CHECKING, Annotated

from typer import Option

from olsim.cli import options
from olsim.cli.keys import scenario_keys
from olsim.cli.output import note, note_some, show, show_json, spell_for, working

if TYPE_CHECKING:
    from olsim.api.results import Run
    from olsim.log.trajectory import Trajectory
    from olsim.scenario import Scenario

_ENTRIES = 80


def command(
    scenario: options.Scenario,
    learners: options.Learners = None,
    seed: options.Seed = None,
    target: options.Target = None,
    language: options.Language = None,
    order: options.Order = None,
    index: Annotated[int, Option(help="Which of the seed's runs, as a sweep numbers them.")] = 0,
    faithfulness: options.Faithfulness = None,
    test: options.Test = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    apriori: options.Apriori = None,
    distribution: options.Distribution = None,
    settings: options.Set = None,
    whole: Annotated[bool, Option("--all", help="Do not shorten the trajectory.")] = False,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Run learners on a scenario, show them side by side, and log every event."""
    from olsim.api.run import run
    from olsim.scenario import Scenario

    keys = scenario_keys(
        settings,
        seed=seed,
        target=target,
        language=language,
        order=order,
        faithfulness=faithfulness,
        test=test,
        sheet=sheet,
        encoding=encoding,
        apriori=apriori,
        distribution=distribution,
    )
    loaded = Scenario.load(scenario, keys)
    with working("learning"):
        runs = run(loaded, learners or (), db=db, index=index)
    con, notes = loaded.universe.con, loaded.notes + loaded.warnings()
    if json:
        faithful = con.named(con.faithfulness)
        show_json({"runs": [r.as_dict() for r in runs], "faithfulness": faithful, "notes": notes})
        return
    spell_for(loaded)
    _show(loaded, runs, whole)
    if whole:
        note(notes)
    else:
        note_some(notes, "--all")
    show(f"\nLogged in {db}. Next: olsim replay {runs[0].run_id}, query trajectory, or report")


def _show(scenario: "Scenario", runs: "list[Run]", whole: bool) -> None:
    from rich.text import Text

    from olsim.cli.timeline import show_hierarchy, show_timeline
    from olsim.experiment.rebuilding import read_trajectory
    from olsim.log.connection import open_log
    from olsim.study.verdict import verdict

    con = scenario.universe.con
    with open_log(runs[0].db) as log:
        trajectories = [read_trajectory(log, run.run_id) for run in runs]
    show(Text(scenario.title, "bold"), *filter(None, [scenario.about]))
    show(f"Faithfulness constraints: {con.show(con.faithfulness) or 'none'}")
    show(f"Order: {trajectories[0].run['data_order']}, seed {runs[0].seed}\n")
    show_timeline(trajectories, whole=whole)
    for run, trajectory in zip(runs, trajectories, strict=True):
        said = Text(verdict(trajectory))
        said.stylize("bold", 0, len(run.learner))
        show(said, Text("  ") + show_hierarchy(tuple(map(con.mask, run.hierarchy)), con))
        if run.lexicon:
            show(Text(f"  {_entries(trajectory, whole)}"))


def _entries(trajectory: "Trajectory", whole: bool) -> str:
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

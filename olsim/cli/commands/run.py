from typing import Annotated

from typer import Option

from olsim.cli import options
from olsim.cli.keys import scenario_keys
from olsim.cli.output import note, note_some, show, show_json, spell_for
from olsim.cli.progress import working


def command(
    scenario: options.Scenario,
    learners: options.Learners = None,
    seed: options.Seed = None,
    target: options.Target = None,
    language: options.Language = None,
    order: options.Order = None,
    stream: options.Stream = None,
    window: options.Window = None,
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
    from olsim.cli.runs import show_runs
    from olsim.scenario import Scenario

    keys = scenario_keys(
        settings,
        seed=seed,
        target=target,
        language=language,
        order=order,
        stream=stream,
        window=window,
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
    con = loaded.universe.con
    notes = runs.notes
    if json:
        faithful = con.named(con.faithfulness)
        show_json({"runs": [r.as_dict() for r in runs], "faithfulness": faithful, "notes": notes})
        return
    spell_for(loaded)
    show_runs(loaded, runs, whole=whole)
    if whole:
        note(notes)
    else:
        note_some(notes, "--all")
    show(f"\nLogged in {db}. Next: olsim replay {runs[0].run_id}, query trajectory, or report")

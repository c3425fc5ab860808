from typing import Annotated

from typer import Option

from olsim.cli import options
from olsim.cli.keys import load_if_given, parse_axes, parse_names, scenario_keys
from olsim.cli.output import note_some, show, show_json
from olsim.cli.progress import progress_bar


def command(
    scenario: options.ScenarioOrResume = None,
    learners: options.Learners = None,
    orders: Annotated[
        str | None,
        Option(help="How many random orders, or 'all'. Default: 1000, or 1 with --languages."),
    ] = None,
    languages: options.Languages = None,
    vary: options.Vary = None,
    summary_only: options.SummaryOnly = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    resume: options.Resume = False,
    experiment: options.Experiment = None,
    seed: options.Seed = None,
    target: options.Target = None,
    order: options.Order = None,
    stream: options.Stream = None,
    window: options.Window = None,
    faithfulness: options.Faithfulness = None,
    test: options.Test = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    apriori: options.Apriori = None,
    distribution: options.Distribution = None,
    settings: options.Set = None,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Run learners over many orders, languages and settings, and compare them."""
    from olsim.api.sweep import sweep
    from olsim.cli.sweep_summary import show_summaries

    keys = scenario_keys(
        settings,
        seed=seed,
        target=target,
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
    loaded = load_if_given(scenario, keys)
    with progress_bar() as progress:
        found = sweep(
            loaded,
            learners or (),
            orders=orders,
            languages=parse_names(languages),
            vary=parse_axes(vary),
            summary_only=summary_only,
            jobs=jobs,
            cluster=cluster,
            resume=resume,
            experiment=experiment,
            db=db,
            progress=progress,
        )
    if json:
        show_json(found.as_dict())
        return
    show(found.title, f"Faithfulness constraints: {', '.join(found.faithfulness) or 'none'}\n")
    show_summaries(found.conditions)
    note_some(found.notes, "--json")
    show(f"Logged in {db} as experiment {found.experiment_id}. Next: olsim replay, or report")

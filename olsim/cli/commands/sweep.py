import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from typer import Argument, Option

from olsim.cli import options
from olsim.cli.keys import parse_values, scenario_keys, split
from olsim.cli.output import note, note_some, show, show_json, spell_for
from olsim.ot.errors import OlsimError


def command(
    scenario: Annotated[
        str | None,
        Argument(help="A bundled scenario, a TOML file, or a data file. --resume needs none."),
    ] = None,
    learners: options.Learners = None,
    orders: Annotated[
        str | None,
        Option(help="How many random orders, or 'all'. Default: 1000, or 1 with --languages."),
    ] = None,
    languages: Annotated[str | None, Option(help="'all', or names with commas between.")] = None,
    vary: Annotated[
        list[str] | None,
        Option(help="A scenario key and its values: --vary noise=0,0.1. May be repeated."),
    ] = None,
    summary_only: Annotated[
        bool, Option("--summary-only", help="Log a row a run; replay rebuilds any from its seed.")
    ] = False,
    jobs: Annotated[
        int | None, Option(min=1, help="Processes to use. Default: every core.")
    ] = None,
    cluster: Annotated[str | None, Option(help="The address of a dask scheduler.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Finish this sweep or, alone, the latest unfinished one.")
    ] = False,
    experiment: Annotated[int | None, Option(help="With --resume: the sweep's number.")] = None,
    seed: options.Seed = None,
    target: options.Target = None,
    order: options.Order = None,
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
    from olsim.scenario import Scenario

    keys = scenario_keys(
        settings,
        seed=seed,
        target=target,
        order=order,
        faithfulness=faithfulness,
        test=test,
        sheet=sheet,
        encoding=encoding,
        apriori=apriori,
        distribution=distribution,
    )
    if scenario is None and keys:
        raise OlsimError("give the scenario that these settings are for")
    loaded = None if scenario is None else Scenario.load(scenario, keys)
    if loaded:
        spell_for(loaded)
    with _progress_bar() as progress:
        found = sweep(
            loaded,
            learners or (),
            orders=orders,
            languages=None if languages is None else [x.strip() for x in languages.split(",")],
            vary={key: parse_values(text) for key, text in map(split, vary or ())},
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


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not sys.stderr.isatty()
    try:
        with Progress(
            *columns, console=Console(stderr=True), transient=True, disable=hidden
        ) as bar:
            task = bar.add_task("runs", total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
    except KeyboardInterrupt:
        note(["stopped. The finished runs are in the log; add --resume to do the rest."])
        raise

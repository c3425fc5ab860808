from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from olsim.cli import options
from olsim.cli.keys import scenario_keys
from olsim.cli.output import note_some, show, show_json, table
from olsim.cli.progress import progress_bar


def command(
    scenarios: Annotated[
        list[str] | None,
        Argument(help="Scenarios or data files. Default: the five systems of olsim's own study."),
    ] = None,
    learners: options.Learners = None,
    runs: Annotated[
        int | None, Option(min=1, help="Runs of each condition, over all languages. Default: 480.")
    ] = None,
    states: Annotated[
        int | None,
        Option(min=0, help="The most states of a language to solve exactly. Default: up to 1000."),
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", help="A folder for the tables and the figure.")
    ] = Path("comparison"),
    force: options.Force = False,
    jobs: options.Jobs = None,
    seed: options.Seed = None,
    target: options.Target = None,
    language: options.Language = None,
    faithfulness: options.Faithfulness = None,
    test: options.Test = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    apriori: options.Apriori = None,
    settings: options.Set = None,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Compare BCD with conservatism, with and without memory, under each tie policy."""
    from olsim.api.compare import compare
    from olsim.report.crossed import LEGEND, measures_table
    from olsim.study.crossed.design import RUNS

    keys = scenario_keys(
        settings,
        seed=seed,
        target=target,
        language=language,
        faithfulness=faithfulness,
        test=test,
        sheet=sheet,
        encoding=encoding,
        apriori=apriori,
    )
    with progress_bar("the tables need a whole comparison") as progress:
        found = compare(
            *scenarios or (),
            learners=learners or (),
            runs=runs or RUNS,
            states=states,
            output=output,
            force=force,
            jobs=jobs,
            db=db,
            progress=progress,
            **keys,
        )
    if json:
        show_json(found.as_dict())
        return
    for system in found.systems:
        caption, labels, measures, rows = measures_table(system)
        show(f"{caption} (experiment {system.experiment_id})", "")
        show(table([*labels, *measures], rows), "")
        note_some(system.notes, "--json")
    show(LEGEND, f"\nThese tables, their paired differences and the figure are in {output}.")

from typing import Annotated

from typer import Argument, Option

from olsim.cli import options
from olsim.cli.output import show, show_json
from olsim.cli.progress import working


def command(
    experiment: Annotated[int, Argument(help="An experiment's number in the log.")],
    jobs: Annotated[
        int | None, Option(min=1, help="Processes to use. Default: every core.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Make an experiment again from the log alone, and compare the two."""
    from olsim.api.repeat import repeat

    with working("learning"):
        made = repeat(experiment, jobs=jobs, db=db)
    if json:
        show_json(made.as_dict())
        return
    ending = f"{made.differing:,} ended otherwise" if made.differing else "none ended otherwise"
    show(
        f"Made experiment {experiment} again, as experiment {made.experiment_id}. "
        f"Runs: {made.runs:,}, of which {ending}."
    )

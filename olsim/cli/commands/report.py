from pathlib import Path
from typing import Annotated

from typer import Option

from olsim.cli import options


def command(
    output: Annotated[Path, Option("--output", "-o", help="The page to write.")] = Path(
        "report.html"
    ),
    runs: Annotated[
        list[int] | None, Option("--run", help="Only this run. Several stand side by side.")
    ] = None,
    experiments: Annotated[
        list[int] | None,
        Option("--experiment", help="Only this olsim run or sweep. May be repeated."),
    ] = None,
    explorations: Annotated[
        list[int] | None, Option("--exploration", help="Only this exploration. May be repeated.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    force: options.Force = False,
    verbose: options.Verbose = 0,
) -> None:
    """Write one HTML file that replays the log's runs, sweeps and explorations, offline."""
    from olsim.api.report import write_report

    write_report(
        output,
        runs=runs or (),
        experiments=experiments or (),
        explorations=explorations or (),
        db=db,
        force=force,
    )
    print(f"Wrote {output}; open it in a browser.")

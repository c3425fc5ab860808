from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from olsim.cli import options


def command(
    kind: Annotated[
        str,
        Argument(
            help="Of runs: strata, values, r, hasse, curves, forms. Of a sweep: curves, forms, "
            "outcomes, languages, distributions, order. Of evolve: generations. "
            "Of an exploration: states."
        ),
    ] = "strata",
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .svg, .pdf or .png file. Default: the kind, as SVG."),
    ] = None,
    runs: Annotated[
        list[int] | None, Option("--run", help="A run to draw. May be repeated.")
    ] = None,
    experiment: Annotated[
        int | None, Option(help="The run, sweep or evolve to draw. Default: the latest.")
    ] = None,
    exploration: Annotated[
        int | None, Option(help="The exploration to draw. Default: the latest.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    force: options.Force = False,
    verbose: options.Verbose = 0,
) -> None:
    """Draw a figure for a paper from the log, as SVG, PDF or PNG."""
    from olsim.api.plot import plot

    output = output or Path(f"{kind}.svg")
    plot(
        kind,
        output,
        runs=runs or (),
        experiment=experiment,
        exploration=exploration,
        db=db,
        force=force,
    )
    print(f"Wrote {output}")

from pathlib import Path
from typing import Annotated

from typer import Option

from olsim.cli import options
from olsim.cli.output import near, show, show_json, table
from olsim.cli.progress import working


def command(
    learner: options.Learner,
    property: Annotated[
        str, Option(help="converges (on consistent data), order-independent, or max-r.")
    ] = "converges",
    tries: Annotated[int, Option(help="How many random problems to try.")] = 3000,
    seed: Annotated[int, Option(help="The seed of the search.")] = 0,
    output: Annotated[Path | None, Option("--output", "-o", help="Where to save it.")] = None,
    force: options.Force = False,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Search for a small problem on which a learner lacks a property."""
    from olsim.api.hunt import hunt

    with working("hunting"):
        found = hunt(learner, property, tries=tries, seed=seed, output=output, force=force)
    if json:
        show_json(found.as_dict())
    elif found.scenario and (document := found.counterexample):
        rows = [[label, *cells.split()] for label, cells in document["ercs"].items()]
        show(
            document["title"], document["about"], "", table(["ERC", *document["constraints"]], rows)
        )
        show(f"\nSaved as a scenario: olsim run {near(found.scenario)}")
    else:
        show(
            f"No counterexample to '{property}' for {learner} in {tries:,} tries. That is no proof."
        )

from pathlib import Path
from typing import Annotated

from typer import Option

from olsim.cli import grammar_options, options


def command(
    source: options.Scenario,
    model: Annotated[str, Option("--model", "-m", help="maxent or hg.")] = "maxent",
    mu: Annotated[
        list[str] | None,
        Option(help="The prior's mean: 0 for all constraints, or Max=5 for one. May be repeated."),
    ] = None,
    sigma: Annotated[
        list[str] | None,
        Option(
            help="The prior's standard deviation, given like --mu. By default there is no prior."
        ),
    ] = None,
    most_frequent: grammar_options.MostFrequent = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the grammar: .OTGrammar or .tex.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Show every form's share.")] = False,
    target: options.Target = None,
    language: options.Language = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    apriori: options.Apriori = None,
    distribution: options.Distribution = None,
    force: options.Force = False,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Fit weights to all the data at once: a MaxEnt grammar, or a Harmonic Grammar."""
    from olsim.api.fit import fit
    from olsim.cli.fitting import per_constraint, screen
    from olsim.cli.output import note, show, show_json, spell_for
    from olsim.cli.progress import working
    from olsim.scenario import Scenario

    keys = {
        "target": target,
        "language": language,
        "sheet": sheet,
        "encoding": encoding,
        "apriori": apriori,
        "distribution": distribution,
    }
    scenario = Scenario.load(source, keys)
    con = scenario.universe.con
    with working("Fitting"):
        found = fit(
            scenario,
            model,
            mu=per_constraint("mu", mu, con),
            sigma=per_constraint("sigma", sigma, con),
            most_frequent=most_frequent,
            output=output,
            force=force,
        )
    if json:
        show_json(found.as_dict())
    else:
        spell_for(scenario)
        show(*screen(found, everything=everything))
        note(found.notes)

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from olsim.cli import grammar_options, options
from olsim.cli.keys import scenario_keys
from olsim.cli.output import note_some, show, show_json, spell_for
from olsim.cli.progress import working
from olsim.ot.errors import OlsimError


def command(
    source: Annotated[
        str | None, Argument(help="A grammar file, or the data or scenario to predict.")
    ] = None,
    run: Annotated[
        int | None, Option(help="Use this run's grammar. Default: the file's, or the latest run's.")
    ] = None,
    hierarchy: grammar_options.Hierarchy = None,
    test: Annotated[Path | None, Option(help="A file of more inputs, or of tableaux.")] = None,
    tableaux: Annotated[
        list[str] | None,
        Option("--tableau", help="Show the tableau of this input or word. May be repeated."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write those tableaux to this .tex file.")
    ] = None,
    force: options.Force = False,
    sheet: options.Sheet = None,
    distribution: options.Distribution = None,
    encoding: options.Encoding = None,
    settings: options.Set = None,
    whole: Annotated[bool, Option("--all", help="Show every input and output.")] = False,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Give a grammar's outputs and their shares: for data, new inputs and empty cells."""
    from olsim.api.predict import predict
    from olsim.api.tableau import Evaluation
    from olsim.cli.predictions import show_predictions, show_tableau

    if output and not (tableaux and output.suffix.lower() == ".tex"):
        raise OlsimError("-o writes tableaux as LaTeX: --tableau INPUT -o tableau.tex")
    keys = scenario_keys(settings, sheet=sheet, distribution=distribution, encoding=encoding)
    with working("evaluating"):
        found = predict(source, run=run, test=test, hierarchy=hierarchy, db=db, **keys)
        evaluations = list(map(found.tableau, tableaux or ()))
    if output:
        from olsim.formats.targets import save

        save(Evaluation.latex(*evaluations), output, force=force)
    if json:
        show_json(found.as_dict() | {"tableaux": [each.as_dict() for each in evaluations]})
        return
    spell_for(found.scenario)
    show(f"Grammar: {found.grammar}", "")
    for evaluation in evaluations:
        show_tableau(evaluation)
    if not evaluations:
        show_predictions(found, whole=whole)
    if output:
        show(f"Wrote {output}")
    note_some(found.notes, "--json")

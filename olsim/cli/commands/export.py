from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from olsim.cli import grammar_options, options


def command(
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            help="The file to write: .txt (OTSoft), .csv, .OTGrammar, .PairDistribution, "
            ".Distributions, .Strings, .tex or .parquet.",
        ),
    ],
    source: Annotated[
        str | None, Argument(help="A data file or a scenario. Without one, the log.")
    ] = None,
    to: Annotated[
        str | None,
        Option(
            "--to",
            "--format",
            help="otsoft, csv, ercs, apriori, praat, pairs, distributions, strings, latex, "
            "comparative or parquet.",
        ),
    ] = None,
    view: Annotated[str | None, Option(help="Which of the log's views to write.")] = None,
    algorithm: grammar_options.Algorithm = None,
    faithfulness: options.Faithfulness = None,
    seed: grammar_options.Seed = None,
    most_frequent: grammar_options.MostFrequent = False,
    hierarchy: grammar_options.Hierarchy = None,
    run: grammar_options.Run = None,
    db: grammar_options.Db = None,
    target: options.Target = None,
    language: options.Language = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    apriori: options.Apriori = None,
    distribution: options.Distribution = None,
    force: options.Force = False,
    verbose: options.Verbose = 0,
) -> None:
    """Write tableaux and grammars for OTSoft, Praat and LaTeX, or a log as CSV or Parquet."""
    from olsim.api.export import export
    from olsim.cli.output import note

    notes = export(
        source,
        output,
        to,
        algorithm=algorithm,
        seed=seed,
        most_frequent=most_frequent,
        hierarchy=hierarchy,
        run=run,
        view=view,
        db=db,
        force=force,
        faithfulness=faithfulness or None,
        target=target,
        language=language,
        sheet=sheet,
        encoding=encoding,
        apriori=apriori,
        distribution=distribution,
    )
    note(notes)
    print(f"Wrote {output}")

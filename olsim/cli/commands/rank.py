from typing import Annotated

from typer import Argument, Option

from olsim.cli import grammar_options, options


def command(
    source: Annotated[
        str | None, Argument(help="A data file, a TOML file, or a bundled scenario.")
    ] = None,
    algorithm: grammar_options.Algorithm = None,
    faithfulness: options.Faithfulness = None,
    everything: Annotated[
        bool, Option("--all", help="Shorten nothing. With --json, add every analysis.")
    ] = False,
    ties: Annotated[bool, Option("--ties", help="List every hierarchy that BCD ties.")] = False,
    test: Annotated[
        str | None, Option(help="Run the grammar over the tableaux of this file or scenario.")
    ] = None,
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
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Rank all the data at once, and show the arguments and what the grammar admits."""
    from olsim.api.rank import rank
    from olsim.cli.output import note, show, show_json, spell_as
    from olsim.cli.ranking import RankingView
    from olsim.formats.text import decoding

    ranking = rank(
        source,
        algorithm,
        seed=seed,
        most_frequent=most_frequent,
        hierarchy=hierarchy,
        run=run,
        db=db,
        faithfulness=faithfulness or None,
        target=target,
        language=language,
        sheet=sheet,
        encoding=None if run and test else encoding,
        apriori=apriori,
        distribution=distribution,
    )
    view = RankingView(ranking, everything=everything, ties=ties, test=test)
    with decoding(encoding):  # of the file to test
        if json:
            show_json(view.as_dict())
            return
        spell_as(ranking.dataset.notation, ranking.dataset.con.names)
        show(*view.screen())
    note(ranking.notes)

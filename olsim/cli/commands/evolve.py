from typing import Annotated

from typer import Option

from olsim.cli import options
from olsim.cli.keys import load_if_given, parse_axes, parse_names, scenario_keys
from olsim.cli.output import note_some, show, show_json
from olsim.cli.progress import progress_bar


def command(
    scenario: options.ScenarioOrResume = None,
    learners: options.Learners = None,
    generations: Annotated[int | None, Option(help="How many. Default: 10.")] = None,
    chains: Annotated[
        int | None, Option(help="How many independent histories. Default: 100.")
    ] = None,
    population: Annotated[int | None, Option(help="Agents in a generation. Default: 1.")] = None,
    teachers: Annotated[
        int | None, Option(help="Adults that a child listens to at a time. Default: 3.")
    ] = None,
    lifespan: Annotated[
        int | None, Option(help="Generations for which an adult speaks. Default: 1.")
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="Also work out the Markov chain over languages.")
    ] = False,
    languages: options.Languages = None,
    vary: options.Vary = None,
    summary_only: options.SummaryOnly = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    resume: options.Resume = False,
    experiment: options.Experiment = None,
    seed: options.Seed = None,
    target: options.Target = None,
    language: options.Language = None,
    faithfulness: options.Faithfulness = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    apriori: options.Apriori = None,
    distribution: options.Distribution = None,
    settings: options.Set = None,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Let each generation learn from the last, and see which languages survive."""
    from olsim.api.evolve import evolve
    from olsim.cli.generations import show_evolution

    keys = scenario_keys(
        settings,
        seed=seed,
        target=target,
        language=language,
        faithfulness=faithfulness,
        sheet=sheet,
        encoding=encoding,
        apriori=apriori,
        distribution=distribution,
    )
    loaded = load_if_given(scenario, keys)
    with progress_bar() as progress:
        found = evolve(
            loaded,
            learners or (),
            generations=generations,
            chains=chains,
            population=population,
            teachers=teachers,
            lifespan=lifespan,
            languages=parse_names(languages),
            vary=parse_axes(vary),
            exact=exact,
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
    show_evolution(found)
    note_some(found.notes, "--json")
    show(f"Logged in {db} as experiment {found.experiment_id}.")
    show("Next: olsim query contrasts-lost, plot generations, or report")

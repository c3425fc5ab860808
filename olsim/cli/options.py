"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEFAULT_DB = Path("olsim.duckdb")


def _diagnostics(level: int) -> int:
    if level:
        from olsim.diagnostics import enable

        enable(json_lines=level > 1)
    return level


Scenario = Annotated[
    str, Argument(help="A bundled scenario (see olsim list), a TOML file, or a data file.")
]
ScenarioOrResume = Annotated[
    str | None,
    Argument(help="A bundled scenario, a TOML file, or a data file. --resume needs none."),
]
RunId = Annotated[int, Argument(help="A run's number in the log.")]
Db = Annotated[Path, Option("--db", help="The log.", show_default=True)]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Force = Annotated[bool, Option("--force", help="Replace the output file if it exists.")]
Learners = Annotated[
    list[str] | None,
    Option("--learner", "-l", help="A learner's name, or module:Class. May be repeated."),
]
Learner = Annotated[str, Option("--learner", "-l", help="A learner's name, or module:Class.")]
Order = Annotated[
    str | None, Option(help="listed, shuffled (once), reshuffled (each pass) or sampled.")
]
Stream = Annotated[
    Path | None,
    Option(help="A corpus to hear once: a list of tokens, or a table with a column of them."),
]
Window = Annotated[
    int | None, Option(help="Shuffle the stream only within stretches of so many tokens.")
]
Languages = Annotated[str | None, Option(help="'all', or names with commas between.")]
Vary = Annotated[
    list[str] | None,
    Option(help="A scenario key and its values: --vary noise=0,0.1. May be repeated."),
]
SummaryOnly = Annotated[
    bool, Option("--summary-only", help="Log a row a run; replay rebuilds any from its seed.")
]
Jobs = Annotated[int | None, Option(min=1, help="Processes to use. Default: every core.")]
Cluster = Annotated[str | None, Option(help="The address of a dask scheduler.")]
Resume = Annotated[
    bool, Option("--resume", help="Finish this experiment or, alone, the latest unfinished one.")
]
Experiment = Annotated[int | None, Option(help="With --resume: the experiment's number.")]
Seed = Annotated[int | None, Option(help="The seed of every random draw.")]
Target = Annotated[str | None, Option(help='The ranking that speakers have: "A >> B >> C".')]
Language = Annotated[
    str | None, Option(help="The language that speakers have, by its name in olsim typology.")
]
Faithfulness = Annotated[
    list[str] | None,
    Option(
        "--faithfulness",
        "-f",
        help="The faithfulness constraints, if their names do not tell. Repeat it, list several "
        'with commas, or say "none".',
    ),
]
Test = Annotated[
    Path | None, Option(help="A file of inputs, forms or tableaux, to be scored and never heard.")
]
Sheet = Annotated[str | None, Option(help="The sheet to read, if a workbook has several.")]
Encoding = Annotated[
    str | None,
    Option(help="The encoding of text files that are not Unicode: mac_roman, cp1250 and so on."),
]
Apriori = Annotated[Path | None, Option(help="Fixed rankings, as OTSoft's a priori matrix.")]
Distribution = Annotated[
    Path | None, Option(help="What is heard: a Praat PairDistribution, Distributions or Strings.")
]
Set = Annotated[
    list[str] | None,
    Option("--set", help="Any scenario key, as KEY=VALUE: --set ties=pool. May be repeated."),
]
Verbose = Annotated[
    int,
    Option(
        "--verbose",
        "-v",
        count=True,
        callback=_diagnostics,
        show_default=False,
        help="Diagnostics on stderr. Twice: as JSON lines.",
    ),
]

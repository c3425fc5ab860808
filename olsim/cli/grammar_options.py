"""The options by which `rank` and `export` are told which grammar is meant."""

from pathlib import Path
from typing import Annotated

from typer import Option

Algorithm = Annotated[
    str | None, Option("--algorithm", "-a", help="rcd, bcd (the default), lfcd or max-r.")
]
Seed = Annotated[int | None, Option(help="Break BCD's ties at random, not by column order.")]
MostFrequent = Annotated[
    bool, Option("--most-frequent", help="Of several outputs heard, only the commonest wins.")
]
Hierarchy = Annotated[str | None, Option(help='Use this grammar and learn none: "A >> B, C".')]
Run = Annotated[int | None, Option(help="Use the data and the grammar of this logged run.")]
Db = Annotated[Path | None, Option("--db", help="The log, if it is not olsim.duckdb.")]

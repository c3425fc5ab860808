"""Writing tableaux, grammars and logs for other programs."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from olsim.api.rank import analyse, subject
from olsim.api.ranking import Ranking
from olsim.formats import latex, write
from olsim.formats.assemble import constraints
from olsim.formats.cells import FORMULA
from olsim.formats.files import StrPath, new_file, require_free, sparing_inputs
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError, unknown

FORMATS = ("otsoft", "csv", "ercs", "apriori", "praat", "pairs", "latex", "comparative", "parquet")

_SUFFIXES = {
    ".txt": "otsoft",
    ".tsv": "otsoft",
    ".csv": "csv",
    ".otgrammar": "praat",
    ".pairdistribution": "pairs",
    ".tex": "latex",
    ".parquet": "parquet",
}
_GUARD = rf"'^({FORMULA})', '''\1'"  # puts an apostrophe before it, so that it stays text


@sparing_inputs()
def export(
    source: object,
    output: StrPath,
    to: str | None = None,
    *,
    algorithm: str | None = None,
    seed: int | None = None,
    most_frequent: bool = False,
    hierarchy: str | None = None,
    run: int | None = None,
    view: str | None = None,
    db: StrPath | None = None,
    force: bool = False,
    **keys: Any,
) -> list[str]:
    """Write a file in the format `to`, by default the one that its suffix suggests.

    `source` and the choice of grammar are as for `rank`. A log, given as `source` or as `db`, is
    written one `view` at a time. Returns notes on what was assumed and what the format leaves out.
    """
    to = _format(output, to)
    require_free(output, force=force)
    if isinstance(source, str | PathLike) and Path(source).suffix.lower() == ".duckdb":
        source, db = None, source
    if source is None and to in ("csv", "parquet"):
        _export_view(db, view or ("runs" if run is None else "revisions"), run, output, to, force)
        return []
    if view is not None or to == "parquet":
        raise OlsimError("views and Parquet are for a log: olsim export --view runs -o runs.csv")
    dataset, grammar = subject(source, algorithm, hierarchy, run, db, keys)
    if not dataset.tableaux:
        to = {"csv": "ercs", "latex": "comparative"}.get(to, to)
    notes = list(dataset.notes)
    keeps_values = to == "praat" and dataset.values and not (grammar or algorithm)
    if to in ("otsoft", "csv", "pairs") or keeps_values:
        text = _data_text(write.as_tableaux(dataset), to)
    else:
        ranking = analyse(dataset, grammar, algorithm, seed, most_frequent)
        text, notes = _grammar_text(ranking, to), [*ranking.notes, *_origin(ranking, to)]
    with new_file(output, force=force) as path:
        path.write_text(text, encoding="utf-8", newline="")
    return [*notes, *_losses(dataset, to)]


def _format(output: StrPath, to: str | None) -> str:
    if to is None and (to := _SUFFIXES.get(Path(output).suffix.lower())) is None:
        raise OlsimError(
            f"cannot tell a format from the name {output}; end it in .txt, .csv, .OTGrammar, "
            ".PairDistribution, .tex or .parquet, or give --to"
        )
    if to.lower() not in FORMATS:
        raise OlsimError(unknown("format", to, FORMATS))
    return to.lower()


def _data_text(dataset: Dataset, to: str) -> str:
    if to == "pairs" and not any(dataset.observed):
        raise OlsimError("no winner is marked, so there are no pairs to write")
    writers = {
        "otsoft": write.otsoft,
        "csv": write.tableaux_csv,
        "praat": write.praat_grammar,
        "pairs": write.praat_distribution,
    }
    return writers[to](dataset)


def _grammar_text(ranking: Ranking, to: str) -> str:
    dataset = write.as_tableaux(ranking.dataset)
    _, hierarchy, values, _ = ranking.grammar
    con = dataset.con
    match to:
        case "praat":
            values = values or (write.praat_values(hierarchy, len(con)) if hierarchy else None)
            return write.praat_grammar(replace(dataset, values=values))
        case "latex":
            return latex.violation_tableaux(dataset, hierarchy)
        case "comparative":
            return latex.comparative_tableau(con, _ercs(ranking), hierarchy)
        case "ercs":
            return write.ercs_csv(con, _ercs(ranking))
    if hierarchy is None:
        raise OlsimError("the data are inconsistent, so there is no grammar; olsim rank shows why")
    return write.apriori(con, hierarchy)


def _ercs(ranking: Ranking) -> list[tuple[str, Erc]]:
    evidence = ranking.evidence
    if not (rows := evidence.contests):
        raise OlsimError("no winner is set against a loser, so there are no ERCs to write")
    return [(evidence.name(row), evidence.erc(row)) for row in rows]


def _origin(ranking: Ranking, to: str) -> Iterator[str]:
    if to == "ercs":
        return
    if ranking.hierarchy is None:
        yield "The data are inconsistent, so the constraints were written unranked."
    else:
        yield f"The grammar ({ranking.grammar.origin}) is {ranking.hierarchy}."
        yield f"Faithfulness: {', '.join(ranking.faithfulness) or 'none'}."


def _losses(dataset: Dataset, to: str) -> Iterator[str]:
    con = dataset.con
    if to == "praat" and (any(dataset.observed) or dataset.ercs):
        yield "Praat keeps the winners in a second file; write it with -o NAME.PairDistribution."
    if to in ("otsoft", "csv", "ercs") and con.fixed:
        yield "This format has no place for the fixed rankings."
    read_back = constraints(con.names).faithfulness | (con.faithfulness if to == "otsoft" else 0)
    if to in ("otsoft", "csv", "ercs", "praat") and read_back != con.faithfulness:
        yield "The names do not show which constraints are faithfulness; read it with -f."


def _export_view(
    db: StrPath | None, view: str, run: int | None, output: StrPath, to: str, force: bool
) -> None:
    from olsim.log.connection import DEFAULT_DB, open_log
    from olsim.log.reader import read_run

    with open_log(db or DEFAULT_DB) as log, new_file(output, force=force) as path:
        listed = log.execute("SELECT DISTINCT view_name FROM duckdb_views ORDER BY 1")
        if view not in (views := [name for (name,) in listed.fetchall()]):
            raise OlsimError(unknown("view", view, views))
        rows = log.view(view)
        if run is not None:
            if "run_id" not in rows.columns:
                raise OlsimError(f"the view {view} is not divided by run; leave out --run")
            rows = rows.filter(f"run_id = {read_run(log, run)['run_id']:d}")
        if keys := [key for key in ("run_id", "step") if key in rows.columns]:
            rows = rows.order(", ".join(keys))
        if to == "parquet":
            rows.write_parquet(str(path.absolute()))
            return
        columns = [
            f'regexp_replace("{name}", {_GUARD}) AS "{name}"'
            if str(kind) == "VARCHAR"
            else f'"{name}"'
            for name, kind in zip(rows.columns, rows.types, strict=True)
        ]
        rows.project(", ".join(columns)).write_csv(str(path.absolute()), header=True)

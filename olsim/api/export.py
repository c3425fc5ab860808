"""Writing data, grammars and logs for other programs."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from olsim.api.rank import analyse
from olsim.api.strata import Strata
from olsim.api.subject import Subject, subject
from olsim.formats import targets
from olsim.formats.files import StrPath, new_file, require_free, sparing_inputs
from olsim.ot.errors import OlsimError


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
    to = targets.format_of(output, to)
    require_free(output, force=force)
    if isinstance(source, str | PathLike) and Path(source).suffix.lower() == ".duckdb":
        db = source
        source = None
    if source is None and to in ("csv", "parquet"):
        _export_view(db, view or ("runs" if run is None else "revisions"), run, output, to, force)
        return []
    if view is not None or to == "parquet":
        raise OlsimError("views and Parquet are for a log: olsim export --view runs -o runs.csv")
    meant = subject(
        source,
        keys,
        algorithm=algorithm,
        hierarchy=hierarchy,
        run=run,
        db=db,
        keep_values=to == "praat",
    )
    text, notes = _text(targets.suited(to, meant.dataset), meant, seed, most_frequent)
    targets.save(text, output, force=force)
    return notes


def _text(to: str, meant: Subject, seed: int | None, most_frequent: bool) -> tuple[str, list[str]]:
    """The file's contents, and the notes that go with it."""
    dataset = meant.dataset
    notes = list(dataset.notes)
    if to in targets.DATA_WRITERS:
        text = targets.data_text(to, dataset.most_frequent() if most_frequent else dataset)
    elif meant.grammar and to not in targets.COMPARATIVE:
        text = targets.grammar_text(to, dataset, meant.grammar)
        notes += _origin(meant)
    else:
        ranking = analyse(meant, seed, most_frequent)
        meant = meant._replace(grammar=ranking.grammar)
        notes = ranking.notes if to == "ercs" else [*ranking.notes, *_origin(meant)]
        if to in targets.COMPARATIVE:
            text = targets.comparative_text(to, ranking.evidence, ranking.grammar)
        else:
            text = targets.grammar_text(to, dataset, ranking.grammar)
    return text, [*notes, *targets.caveats(to, dataset, meant.grammar)]


def _origin(meant: Subject) -> Iterator[str]:
    con = meant.dataset.con
    if meant.grammar is None:
        yield "The data are inconsistent, so the constraints were written unranked."
    elif meant.grammar.values:
        yield f"The grammar ({meant.origin}) has Praat's strategy {meant.grammar.strategy}."
    else:
        yield f"The grammar ({meant.origin}) is {Strata.of(meant.grammar.hierarchy, con)}."
        yield f"Faithfulness: {', '.join(con.named(con.faithfulness)) or 'none'}."


def _export_view(
    db: StrPath | None, view: str, run: int | None, output: StrPath, to: str, force: bool
) -> None:
    from olsim.log.connection import DEFAULT_DB, open_log
    from olsim.log.export import write_view

    with open_log(db or DEFAULT_DB) as log, new_file(output, force=force) as path:
        write_view(log, view, run, path, to)

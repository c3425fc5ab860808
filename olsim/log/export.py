"""Writing one of a log's views as CSV or Parquet."""

from pathlib import Path

from olsim.formats.cells import FORMULA
from olsim.log.connection import Connection
from olsim.log.reader import read_run
from olsim.ot.errors import OlsimError, unknown

_GUARD = rf"'^({FORMULA})', '''\1'"  # puts an apostrophe before it, so that it stays text


def write_view(log: Connection, view: str, run: int | None, path: Path, to: str) -> None:
    """All its rows or one run's, in the order of runs and steps."""
    listed = log.execute("SELECT DISTINCT view_name FROM duckdb_views ORDER BY 1")
    views = [name for (name,) in listed.fetchall()]
    if view not in views:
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
        f'regexp_replace("{name}", {_GUARD}) AS "{name}"' if str(kind) == "VARCHAR" else f'"{name}"'
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]
    rows.project(", ".join(columns)).write_csv(str(path.absolute()), header=True)

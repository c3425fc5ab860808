from collections.abc import Sequence
from pathlib import Path

from olsim.formats.files import StrPath, new_file
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.report.commands import Commands
from olsim.report.contents import Contents
from olsim.report.output import require_output
from olsim.report.page import page


def write_report(
    output: StrPath = "report.html",
    *,
    runs: Sequence[int] = (),
    experiments: Sequence[int] = (),
    explorations: Sequence[int] = (),
    db: StrPath = DEFAULT_DB,
    force: bool = False,
) -> Path:
    """Write a page that replays the log and needs no other file, and return its path.

    It covers all that the log holds, unless parts are picked by number. Picked `runs` stand side
    by side, whichever experiments they come from.
    """
    require_output(output, (".html", ".htm"), force=force)
    with open_log(db) as log:
        text = page(log, Contents.of(log, runs, experiments, explorations), Commands(db))
    with new_file(output, force=force) as path:
        path.write_text(text, encoding="utf-8")
    return Path(output)

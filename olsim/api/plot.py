from collections.abc import Sequence

from olsim.formats.files import StrPath, new_file
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.report.contents import Contents
from olsim.report.figures.canvas import Figure
from olsim.report.figures.catalogue import draw
from olsim.report.output import require_output


def plot(
    kind: str,
    output: StrPath | None = None,
    *,
    runs: Sequence[int] = (),
    experiment: int | None = None,
    exploration: int | None = None,
    db: StrPath = DEFAULT_DB,
    force: bool = False,
) -> Figure:
    """Draw a matplotlib figure from the log and, given an `output`, save it as SVG, PDF or PNG.

    Of runs: strata, values, r, hasse, curves, forms. Of a sweep: curves, forms, outcomes,
    languages, distributions, order. Of `evolve`: generations. Of an exploration: states. By
    default, of the latest that suits it.
    """
    if output is not None:
        require_output(output, (".svg", ".pdf", ".png"), force=force)
    experiments = [] if experiment is None else [experiment]
    explorations = [] if exploration is None else [exploration]
    with open_log(db) as log:
        figure = draw(kind, log, Contents.of(log, runs, experiments, explorations))
    if output is not None:
        with new_file(output, force=force) as path:
            if path.suffix.lower() == ".svg":
                path.write_text(figure.svg(), encoding="utf-8")
            else:
                figure.savefig(path)
    return figure

"""A learning curve for each form: its share of its input, as the grammar predicts it over time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from olsim.experiment.stored import read_community
from olsim.log.connection import records
from olsim.ot.data import Datum
from olsim.report import probes
from olsim.report.comparison import Comparison, Trace
from olsim.report.contents import Row
from olsim.report.figures import canvas
from olsim.report.figures.canvas import COLOURS, DASHES, LINE, MARKERS, Figure, Floats
from olsim.report.notation import spelled
from olsim.report.sampling import evenly
from olsim.study.findings import Findings
from olsim.study.shares import commonest, observed_shares
from olsim.study.wording import counted

MAX_FORMS = 16

_MOST_PANELS = 6
_RUNS_REPLAYED = 10
"""For a sweep whose probes do not tell of each form."""
_POINTS = 100
_WIDTH = 3.0
_LEAST_HEIGHT = 2.1
_GAPS = 1.4, 1.3
_MARKER_SPACING = 0.3
"""As a share of a panel's diagonal."""


class _Panel(NamedTuple):
    title: str
    data: Sequence[Datum]
    observed: Sequence[float]
    steps: list[int]
    shares: Floats
    """A row for each step, and a column for each datum."""
    remarks: list[str]
    measure: str = "predicted share of its input"


def of_runs(comparison: Comparison) -> Figure:
    return _figure([_of_run(comparison, trace) for trace in comparison.traces])


def of_sweep(sweep: Findings) -> Figure:
    """A panel for each condition and language, for each has forms and a course of its own."""
    sql = """SELECT condition_id, learner, varied, language, tolerance, count(*) AS runs,
            min(run_id, ?) AS run_ids
        FROM runs WHERE experiment_id = ? GROUP BY ALL ORDER BY condition_id"""
    rows = records(sweep.log, sql, probes.MAX_RUNS, sweep.id)
    panels = [_of_condition(sweep, row) for row in rows[:_MOST_PANELS]]
    warnings = [sweep.unfinished] if sweep.unfinished else []
    if len(panels) < len(rows):
        warnings.append(f"The first {len(panels)} of {len(rows):,} conditions and languages")
    panels[0] = panels[0]._replace(title="\n".join([*warnings, panels[0].title]))
    return _figure(panels)


def _of_run(comparison: Comparison, trace: Trace) -> _Panel:
    shares = comparison.shares(trace.trajectory, MAX_FORMS)
    places = evenly(range(len(trace.steps)), _POINTS)
    remarks = _on_forms(len(shares.data), len(shares.data) + shares.left_out)
    if len(places) < len(trace.steps):
        remarks.append(f"Drawn at {len(places)} of its {trace.changes:,} changes.")
    return _Panel(
        f"{trace.label}: {trace.trajectory.run['outcome']}",
        shares.data,
        shares.observed,
        [trace.steps[place] for place in places],
        np.array([shares.predicted(trace.states[place]) for place in places]),
        remarks,
    )


def _of_condition(sweep: Findings, row: Row) -> _Panel:
    language = f"language {row['language']}" if len(sweep.languages) > 1 else None
    title = ", ".join(filter(None, [row["learner"], row["varied"], language]))
    community = read_community(sweep.log, row["condition_id"])
    numbers = commonest(community, MAX_FORMS)
    data = [community.meant[number] for number in numbers]
    observed = observed_shares(community)
    probed = probes.form_means(sweep.log, row["run_ids"], numbers)
    run_ids = row["run_ids"] if probed else row["run_ids"][:_RUNS_REPLAYED]
    steps, shares = probed or _replayed(Comparison(sweep.log, run_ids))
    remarks = _on_forms(len(data), len(community.meant))
    if len(run_ids) == row["runs"]:
        remarks.append(f"The mean of {counted(row['runs'], 'run')}.")
    else:
        remarks.append(f"The mean of the first {len(run_ids):,} of {row['runs']:,} runs.")
        if not probed:
            remarks.append("To have all, sweep with --set probe_every=N.")
    panel = _Panel(title, data, [observed[datum] for datum in data], steps, shares, remarks)
    if probed and row["tolerance"] is None:
        return panel._replace(measure="runs that have it right")
    return panel


def _replayed(comparison: Comparison) -> tuple[list[int], Floats]:
    """The mean of some runs' own curves. One that has ended keeps its last shares."""
    runs = [_of_run(comparison, trace) for trace in comparison.traces]
    steps = evenly(sorted({step for run in runs for step in run.steps}), _POINTS)
    held = [run.shares[np.searchsorted(run.steps, steps, side="right") - 1] for run in runs]
    return steps, np.mean(held, axis=0)


def _on_forms(shown: int, total: int) -> list[str]:
    return [f"The {shown} commonest of {total:,} forms."] if shown < total else []


def _figure(panels: list[_Panel]) -> Figure:
    labels = [list(map(_label, panel.data)) for panel in panels]
    height = max(_LEAST_HEIGHT, 1.05 * LINE * max(map(len, labels)))
    widest = max(canvas.text_width(label) for some in labels for label in some)
    gaps = widest + _GAPS[0], _GAPS[1]
    figure, every_axes = canvas.panels(len(panels), (_WIDTH, height), gaps, across=2)
    for axes, panel, names in zip(every_axes, panels, labels, strict=True):
        _draw(axes, panel, names)
    return figure


def _draw(axes: Axes, panel: _Panel, names: list[str]) -> None:
    canvas.time_axis(axes, panel.steps[-1])
    canvas.share_axis(axes, panel.measure)
    axes.set_title(panel.title)
    lines = [axes.step(panel.steps, shares, where="post")[0] for shares in panel.shares.T]
    earliest_first = np.argsort(-panel.shares.mean(axis=0), kind="stable").tolist()
    for place, i in enumerate(earliest_first):
        lines[i].set(**_style(place, len(lines)))
        if panel.observed[i] < 1:
            colour = lines[i].get_color()
            axes.plot(panel.steps[-1], panel.observed[i], "<", color=colour, clip_on=False)
    canvas.legend(axes, {names[i]: lines[i] for i in earliest_first})
    key = ["◀ is the share in the data."] if min(panel.observed) < 1 else []
    canvas.footnote(axes, "\n".join(key + panel.remarks))


def _style(place: int, count: int) -> dict[str, Any]:
    """Forms often share a curve, so each has its markers at other points along it."""
    return {
        "color": COLOURS[place % len(COLOURS)],
        "linestyle": DASHES[place // len(COLOURS)],
        "linewidth": 1.1,
        "marker": MARKERS[place % len(MARKERS)],
        "markersize": 3.5,
        "markevery": (_MARKER_SPACING * place / count, _MARKER_SPACING),
    }


def _label(datum: Datum) -> str:
    faithful = datum.output is not None and datum.input == datum.output
    return spelled(str(datum.output) if faithful and not datum.word else datum.label)

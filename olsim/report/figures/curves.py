"""Quantities over time: ranking values, the r-measure, and learning curves."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import r_measure
from olsim.report import probes
from olsim.report.comparison import Comparison, Trace
from olsim.report.figures import canvas
from olsim.report.figures.canvas import COLOURS, DASHES, LINE, MARKERS, Figure
from olsim.report.figures.strata import MAX_CONSTRAINTS, dashes_of, name_style, sampling_remark
from olsim.report.figures.sweeps import first_conditions, flag
from olsim.report.notation import spelled
from olsim.report.probes import Curve
from olsim.report.sampling import evenly
from olsim.report.tables import name_of_values
from olsim.study.estimate import ConditionKey, converged_by
from olsim.study.findings import Findings

_SIZE = 3.0, 2.1
_POINTS = 200
_MARKED = 30
_MOST_CONDITIONS = 12


def values(comparison: Comparison) -> Figure:
    """A gradual learner's ranking values or weights."""
    traces = [trace for trace in comparison.traces if trace.states[-1].values]
    if not traces:
        raise OlsimError("only a gradual learner has ranking values; try olsim plot strata")
    cons = [trace.trajectory.con for trace in traces]
    height = max(_SIZE[1], 1.1 * LINE * min(max(map(len, cons)), MAX_CONSTRAINTS))
    names = max(canvas.text_width(spelled(name)) for con in cons for name in con.names)
    figure, panels = canvas.panels(len(traces), (_SIZE[0], height), (names + 1, 1.2), across=2)
    for axes, trace in zip(panels, traces, strict=True):
        _values(axes, trace)
    return figure


def _values(axes: Axes, trace: Trace) -> None:
    con = trace.trajectory.con
    table = np.array([state.values for state in trace.states])
    shown = np.argsort(-table[-1], kind="stable")[:MAX_CONSTRAINTS].tolist()
    ends = []
    for c, colour in zip(shown, cycle(COLOURS)):
        line: dict[str, Any] = {"color": colour, "linestyle": dashes_of(con, c), "linewidth": 1.1}
        axes.step(trace.steps, table[:, c], where="post", **line)
        ends.append((spelled(con.names[c]), table[-1, c], name_style(con, c) | {"color": colour}))
    canvas.time_axis(axes, trace.steps[-1])
    axes.set_ylabel(name_of_values(trace.states[-1].grammar))
    axes.set_title(f"{trace.label}: {trace.trajectory.run['outcome']}")
    canvas.name_lines(axes, ends)
    remarks = ["Faithfulness is dashed, in italics."] if con.faithfulness else []
    if len(shown) < len(con):
        remarks.append(f"Only the {len(shown)} that end highest.")
    canvas.footnote(axes, "\n".join(remarks + sampling_remark(trace)))


def r_over_time(comparison: Comparison) -> Figure:
    traces = [trace for trace in comparison.traces if trace.trajectory.run["r_measure"] is not None]
    if not traces:
        raise OlsimError("the r-measure is of rankings, not weights; try olsim plot values")
    figure, (axes,) = canvas.panels(1, _SIZE)
    curves = {}
    for trace in traces:
        faithfulness = trace.trajectory.con.faithfulness
        r = np.array([r_measure(state.hierarchy, faithfulness) for state in trace.states], float)
        curves[trace.label] = Curve(trace.steps, r, r, r)
    top = max(1, *(curve.mean.max() for curve in curves.values()))
    axes.set(
        ylim=(-0.04 * top, 1.06 * top), ylabel="r-measure", title="Markedness over faithfulness"
    )
    axes.yaxis.set_major_locator(canvas.whole_numbers(6))
    _draw(axes, curves, "step")
    remarks = [f"{t.label}: {remark}" for t in traces for remark in sampling_remark(t)]
    canvas.footnote(axes, "\n".join(["A marker shows where each run ends.", *remarks]))
    return figure


def run_curves(comparison: Comparison) -> Figure:
    """The accuracy of single runs."""
    runs = zip(comparison.labels, comparison.runs, strict=True)
    found = {label: probes.accuracy(comparison.log, [run["run_id"]]) for label, run in runs}
    curves = {label: curve for label, curve in found.items() if curve}
    if not curves:
        raise OlsimError("these runs have no probes; sweep again with --set probe_every=N")
    figure, (axes,) = canvas.panels(1, _SIZE)
    _accuracy(axes, curves, "Measured at each probe, and joined by lines.")
    return figure


def sweep_curves(sweep: Findings) -> Figure:
    """The share of runs that have converged and, if the sweep has probes, their accuracy."""
    shown = first_conditions(sweep, _MOST_CONDITIONS)
    probed = {key: probes.probed_runs(sweep.log, sweep.id, key) for key in shown}
    found = {str(key): probes.accuracy(sweep.log, ids) for key, ids in probed.items() if ids}
    curves = {label: curve for label, curve in found.items() if curve}
    gap = max(canvas.text_width(str(key)) for key in shown) + 1.5
    figure, panels = canvas.panels(2 if curves else 1, _SIZE, (gap, 0), across=2)
    canvas.share_axis(panels[0], "runs that have converged")
    panels[0].set_title("Convergence")
    last = max(max(s.forms_to_convergence, default=s.forms // s.runs) for s in shown.values())
    _draw(panels[0], {str(key): _converged(sweep, key, last) for key in shown}, "forms heard")
    if all(summary.exact for summary in shown.values()):
        canvas.footnote(panels[0], "The shares are exact.")
    elif not sweep.unfinished:
        canvas.footnote(panels[0], "Bands: 95% intervals.")
    if curves:
        cut = any(len(ids) == probes.MAX_RUNS for ids in probed.values())
        among = f"the first {probes.MAX_RUNS:,} runs" if cut else "the runs"
        _accuracy(panels[1], curves, f"Lines: the mean.\nBands: the middle 80% of {among}.")
    flag(panels[0], sweep, len(shown))
    return figure


def _converged(sweep: Findings, key: ConditionKey, last: int) -> Curve:
    steps = evenly(sorted({0, *sweep.conditions[key].forms_to_convergence, last}), _POINTS)
    shares = converged_by(sweep.log, sweep.id, key, steps)
    rows = [(share.mean, *(share.interval or (share.mean, share.mean))) for share in shares]
    return Curve(steps, *np.array(rows).T)


def _accuracy(axes: Axes, curves: Mapping[str, Curve], remark: str) -> None:
    canvas.share_axis(axes, "data that the grammar gets right")
    axes.set_title("Accuracy")
    _draw(axes, curves, "step", held=False)
    canvas.footnote(axes, remark)


def _draw(axes: Axes, curves: Mapping[str, Curve], label: str, *, held: bool = True) -> None:
    """A value is `held` until the next, or else was only measured now and then."""
    last = max(curve.steps[-1] for curve in curves.values())
    canvas.time_axis(axes, last, label, linear=False)
    keys = {}
    for i, (name, (steps, mean, low, high)) in enumerate(curves.items()):
        colour = COLOURS[i % len(COLOURS)]
        if (low < high).any():
            band: dict[str, Any] = {"step": "post" if held else None, "alpha": 0.17}
            axes.fill_between(steps, low, high, color=colour, linewidth=0, **band)
        (keys[name],) = axes.plot(
            steps,
            mean,
            color=colour,
            linestyle=DASHES[(i + i // len(COLOURS)) % len(DASHES)],
            drawstyle="steps-post" if held else "default",
            marker=MARKERS[i % len(MARKERS)],
            markevery=[-1] if held or len(steps) > _MARKED else 1,
            clip_on=False,
        )
    canvas.legend(axes, keys)

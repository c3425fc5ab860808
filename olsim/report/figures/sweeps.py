"""What a sweep found: outcomes, their distributions, and how much order matters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from math import ceil
from textwrap import shorten
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from olsim.ot.errors import OlsimError
from olsim.report.figures import canvas
from olsim.report.figures.canvas import COLOURS, GREY, INK, SMALL, Figure
from olsim.report.notation import spelled
from olsim.study.estimate import ConditionKey
from olsim.study.findings import PLACES, Findings
from olsim.study.predictors import Predictor
from olsim.study.summary import RESULTS, Summary
from olsim.study.wording import NOT_MEASURED, percent

_MOST_BARS = 40
_MOST_PANELS = 12
_MOST_PREDICTORS = 2
_BINS = 24
_BAR = 0.3
"""The height of a bar's row, in inches."""
_ROOM_FOR_A_LABEL = 0.16
"""The least share of a bar that can hold its own figure."""

Fills = Mapping[Any, tuple[str, dict[str, Any]]]
"""For each kind of run, its name and how it is painted."""

# Lightness and hatching both differ, so that they survive printing in grey.
_PAINTS = [
    ("#cfe3f2", ""),
    ("#f2c14e", "...."),
    ("#b3261e", ""),
    ("#b39ddb", "xxxx"),
    ("#e8865a", "////"),
    ("#a6a6a6", "\\\\\\\\"),
]
RESULT_FILLS: Fills = {
    result: (result, {"facecolor": colour, "hatch": hatch})
    for result, (colour, hatch) in zip(RESULTS, _PAINTS, strict=True)
}
_ENDING_FILLS: Fills = {
    place: (name, {"facecolor": colour})
    for place, name, colour in zip(
        range(1, PLACES + 2),
        ("the commonest", "the second", "the third", "the fourth", "any other"),
        ("#e3eef7", "#a9cbe6", "#62a0d0", "#2a6ba6", "#0d2f52"),
        strict=True,
    )
}


def first_conditions(sweep: Findings, most: int) -> dict[ConditionKey, Summary]:
    return dict(islice(sweep.conditions.items(), most))


def flag(axes: Axes, sweep: Findings, shown: int) -> None:
    """Say above a figure's first panel what it lacks of the whole sweep."""
    lines = [sweep.unfinished] if sweep.unfinished else []
    if shown < len(sweep.conditions):
        lines.append(f"The first {shown} of {len(sweep.conditions):,} conditions")
    axes.set_title("\n".join([*lines, axes.get_title("left")]), pad=4)


def outcomes(sweep: Findings) -> Figure:
    """A bar for each condition, and under it the interval of the share that converged."""
    shown = first_conditions(sweep, _MOST_BARS)
    results = sweep.results(lambda ending: ending.key)
    figure, (axes,) = canvas.panels(1, (3.4, _BAR * max(len(shown), 2)))
    _stack(axes, {str(key): results[key] for key in shown}, RESULT_FILLS)
    intervals = [summary.estimates["converged"].interval for summary in shown.values()]
    for row, interval in enumerate(intervals):
        if interval:
            axes.plot(interval, [row + 0.45] * 2, "|-", color=INK, linewidth=1, clip_on=False)
    if any(intervals):
        canvas.footnote(axes, "Under a bar: the 95% interval of the share that converged.")
    axes.set_title("Outcomes")
    flag(axes, sweep, len(shown))
    return figure


def distributions(sweep: Findings) -> Figure:
    """A row for each condition, and a column for each measure."""
    summaries = list(first_conditions(sweep, _MOST_PANELS).values())
    measures = {
        "revisions to converge": [s.revisions_to_convergence for s in summaries],
        "forms to converge": [s.forms_to_convergence for s in summaries],
    }
    if sweep.experiment["faithfulness"] and any(s.r_measure for s in summaries):
        measures["final r-measure"] = [s.r_measure for s in summaries]
    across = len(measures)
    figure, panels = canvas.panels(len(summaries) * across, (1.9, 0.7), (0.6, 0.55), across)
    for column, (measure, counts) in enumerate(measures.items()):
        seen = [value for count in counts for value in count] or [0]
        width = ceil((max(seen) - min(seen) + 1) / _BINS)
        edges = np.arange(min(seen), max(seen) + width + 1, width) - 0.5
        for axes, summary, count in zip(panels[column::across], summaries, counts, strict=True):
            shares = np.array(list(count.values())) / summary.runs
            heights, _ = np.histogram(list(count), edges, weights=shares)
            axes.bar((edges + width / 2)[:-1], heights, 0.85 * width, color=COLOURS[0])
            axes.set(xlim=(edges[0] - width, edges[-1] + width))
            axes.xaxis.set_major_locator(canvas.whole_numbers(5 if max(seen) < 1000 else 3))
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            if not count:
                why = "none converged" if "converge" in measure else NOT_MEASURED
                axes.text(0.5, 0.5, why, ha="center", transform=axes.transAxes)
            if not column:
                axes.set(title=summary.label, ylabel="runs")
        tallest = max(axes.dataLim.ymax for axes in panels[column::across])
        for axes in panels[column::across]:
            axes.set_ylim(0, tallest or 1)
        panels[column - across].set_xlabel(measure)
    flag(panels[0], sweep, len(summaries))
    return figure


def order(sweep: Findings) -> Figure:
    """How runs that differ only in order divide among endings, and what predicts going wrong."""
    if not sweep.has_orders:
        raise OlsimError("this sweep has one order for each language; sweep with --orders N")
    shown = first_conditions(sweep, _MOST_BARS)
    found = [(s.label, p) for s in shown.values() for p in s.predictors[:_MOST_PREDICTORS]]
    heights = [_BAR * max(len(shown), 3)]
    if found:
        heights.append(0.42 * len(found))
    figure = Figure((3.4, sum(heights) + len(heights) - 1))
    spacing = canvas.NO_MARGINS | {"hspace": 1 / np.mean(heights)}
    grid = figure.add_gridspec(len(heights), height_ratios=heights, **spacing)
    axes = figure.add_subplot(grid[0])
    _stack(axes, {str(key): sweep.places[key] for key in shown}, _ENDING_FILLS)
    axes.set_title("Same data, other order: which final grammar?")
    flag(axes, sweep, len(shown))
    if found:
        _predictors(figure.add_subplot(grid[1]), found)
    return figure


def _predictors(axes: Axes, found: Sequence[tuple[str, Predictor]]) -> None:
    labels = []
    for condition, p in found:
        who = f"{condition}, language {p.language}" if p.language else condition
        first, second = (
            shorten(spelled(form), 30, placeholder="…") for form in (p.earlier, p.later)
        )
        labels.append(f"{who}: {p.failure}\n“{first}” before “{second}”")
    rows = range(len(found))
    so = [p.rate_if_so for _, p in found]
    otherwise = [p.rate_if_not for _, p in found]
    axes.hlines(rows, otherwise, so, color=GREY, linewidth=1)
    dot: dict[str, Any] = {"color": INK, "markersize": 6, "clip_on": False}
    keys = {
        "first heard in this order": axes.plot(so, rows, "o", **dot)[0],
        "otherwise": axes.plot(otherwise, rows, "o", markerfacecolor="white", **dot)[0],
    }
    _bar_axes(axes, labels, "runs that go wrong")
    axes.set_title("What best predicts going wrong")
    canvas.legend(axes, keys)


def shares_of(counts: Sequence[Counter[Any]], kind: object) -> canvas.Floats:
    return np.array([count[kind] / (count.total() or 1) for count in counts])


def _stack(axes: Axes, bars: Mapping[str, Counter[Any]], fills: Fills) -> None:
    counts = list(bars.values())
    left = np.zeros(len(bars))
    for kind, (_, paint) in fills.items():
        shares = shares_of(counts, kind)
        rows = np.flatnonzero(shares)
        axes.barh(rows, shares[rows], 0.7, left[rows], edgecolor=INK, linewidth=0.4, **paint)
        for row in np.flatnonzero(shares >= _ROOM_FOR_A_LABEL).tolist():
            backing = {"facecolor": "white", "linewidth": 0, "boxstyle": "round,pad=0.15"}
            where: dict[str, Any] = {"ha": "center", "va": "center", "size": SMALL}
            middle = left[row] + shares[row] / 2
            axes.text(middle, row, percent(shares[row]), bbox=backing, **where)
        left += shares
    _bar_axes(axes, list(bars), "runs")
    name_fills(axes, counts, fills)


def _bar_axes(axes: Axes, labels: Sequence[str], measure: str) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlim=(0, 1), ylim=(len(labels) - 0.5, -0.5), xlabel=measure)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(axis="y", length=0, pad=6)


def name_fills(axes: Axes, counts: Sequence[Counter[Any]], fills: Fills) -> None:
    used = [fill for kind, fill in fills.items() if any(count[kind] for count in counts)]
    keys = {name: Patch(edgecolor=INK, linewidth=0.4, **paint) for name, paint in used}
    canvas.legend(axes, keys)

"""A sweep's outcomes and effort, language by language."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from olsim.ot.errors import OlsimError
from olsim.report.figures import canvas, sweeps
from olsim.report.figures.canvas import COLOURS, INK, Figure
from olsim.report.notation import spelled
from olsim.study.findings import Findings
from olsim.study.languages import Fared, by_language, hardest_first

_MOST_CONDITIONS = 8
_MOST_LANGUAGES = 300
_MOST_LABELS = 25
_MOST_PARTED = 40
"""Past this many, lines between the columns would hide them."""
_LONGEST_LEVEL_LABEL = 3
_WIDTH = 6.2
_HEIGHTS = 0.4, 0.14, 0.75, 0.4
"""Of a condition's outcomes, a gap, its effort, and room for the next title, in inches."""


def languages(sweep: Findings) -> Figure:
    """For each condition, a column for each language, hardest first."""
    if len(sweep.languages) < 2:
        raise OlsimError("this sweep has one language; sweep with --languages all")
    shown = sweeps.first_conditions(sweep, _MOST_CONDITIONS)
    fared = by_language(sweep)
    names = hardest_first(fared)[:_MOST_LANGUAGES]
    heights = _HEIGHTS * len(shown)
    figure = Figure((_WIDTH, sum(heights)))
    grid = figure.add_gridspec(len(heights), height_ratios=heights, hspace=0, **canvas.NO_MARGINS)
    most = max(each.most_revisions for name in names for each in fared[name].values())
    for row, key in zip(range(0, len(heights), len(_HEIGHTS)), shown, strict=True):
        columns = [fared[name].get(key) for name in names]
        outcomes = figure.add_subplot(grid[row])
        _strip(outcomes, [each.results if each else Counter() for each in columns])
        outcomes.set_title(str(key), pad=4)
        _effort(figure.add_subplot(grid[row + 2]), columns, most)
    _name(figure.axes[-1], names, len(fared))
    counts = [each.results for conditions in fared.values() for each in conditions.values()]
    sweeps.name_fills(figure.axes[0], counts, sweeps.RESULT_FILLS)
    sweeps.flag(figure.axes[0], sweep, len(shown))
    return figure


def _strip(axes: Axes, columns: Sequence[Counter[str]]) -> None:
    edges = np.arange(len(columns) + 1) - 0.5
    floor = np.zeros(len(columns))
    for result, (_, paint) in reversed(list(sweeps.RESULT_FILLS.items())):
        shares = sweeps.shares_of(columns, result)
        if shares.any():
            top = floor + shares
            axes.stairs(top, edges, baseline=floor, fill=True, edgecolor=INK, lw=0, **paint)
            floor = top
    if len(columns) <= _MOST_PARTED:
        axes.vlines(edges, 0, 1, color="white", linewidth=1)
    axes.set(xlim=edges[[0, -1]], xticks=[], ylim=(0, 1), yticks=[0, 1], ylabel="runs")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _effort(axes: Axes, columns: Sequence[Fared | None], most: int) -> None:
    run = {place: each for place, each in enumerate(columns) if each}
    fewest = [each.fewest_revisions for each in run.values()]
    axes.vlines(list(run), fewest, [each.most_revisions for each in run.values()], color="#a9cbe6")
    means = [each.revisions for each in run.values()]
    axes.plot(list(run), means, "o", color=COLOURS[0], markersize=3, clip_on=False)
    axes.set(xlim=(-0.5, len(columns) - 0.5), xticks=[], ylim=(0, most or 1), ylabel="revisions")
    axes.yaxis.set_major_locator(canvas.whole_numbers(3))


def _name(axes: Axes, names: list[str], total: int) -> None:
    every = 1 if len(names) <= _MOST_LABELS else ceil(2 * len(names) / _MOST_LABELS)
    rotation = 90 if max(map(len, names)) > _LONGEST_LEVEL_LABEL else 0
    labels = list(map(spelled, names[::every]))
    axes.set_xticks(range(0, len(names), every), labels, rotation=rotation)
    which = f"the hardest {len(names)} of {total:,}" if len(names) < total else "hardest first"
    axes.set_xlabel(f"language, {which}. Dots are means, and lines run from fewest to most.")

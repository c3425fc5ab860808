"""The crossed study at a glance: a row of panels for each tie policy, a column for each system."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from olsim.report.figures import canvas
from olsim.report.figures.canvas import INK, SMALL, Figure
from olsim.study.crossed.results import Row, SystemResults

_WIDTH = 1.25
_BAR = 0.17
_GAP = 0.4
"""These three are in inches."""
_PARTS: dict[str, dict[str, Any]] = {
    "cycles": {"facecolor": "#c9483f"},
    "halts": {"facecolor": "#b39ddb", "hatch": "xxxx"},
    "overgenerates": {"facecolor": "#f2c14e", "hatch": "...."},
    "converges otherwise": {"facecolor": "#cfe3f2"},
}


def crossed(systems: Sequence[SystemResults]) -> Figure:
    names: dict[str, dict[str, None]] = {}
    for system in systems:
        for row in system.rows:
            names.setdefault(row.ties, {})[row.name] = None
    heights = [_BAR * len(theirs) for theirs in names.values()]
    with canvas.styled():
        figure = Figure(((_WIDTH + _GAP) * len(systems), sum(heights) + _GAP * len(heights)))
        spacing = {"wspace": _GAP / _WIDTH, "hspace": _GAP * len(heights) / sum(heights)}
        edges = {"left": 0, "right": 1, "bottom": 0, "top": 1}
        grid = figure.add_gridspec(
            len(names), len(systems), height_ratios=heights, **spacing, **edges
        )
        used = set()
        for down, (ties, learners) in enumerate(names.items()):
            for across, system in enumerate(systems):
                axes = figure.add_subplot(grid[down, across])
                rows = {row.name: row for row in system.rows if row.ties == ties}
                used |= _bars(axes, [rows.get(name) for name in learners])
                if not across:
                    axes.set_yticks(range(len(learners)), list(learners))
                    axes.set_ylabel(f"ties = {ties}", weight="bold")
                if not down:
                    title = canvas.wrap(system.scenario.split("-"), "-", 14)
                    axes.set_title(title, size=SMALL + 1)
        keys = {
            part: Patch(edgecolor=INK, linewidth=0.4, **paint)
            for part, paint in _PARTS.items()
            if part in used
        }
        canvas.legend(figure.axes[len(systems) - 1], keys, "Share of runs")
        figure.align_ylabels()
        remark = "A line is the 95% interval of a sampled share. A bar with no line is exact."
        canvas.footnote(figure.axes[-len(systems)], remark, drop=0.3)
    return figure


def _bars(axes: Axes, rows: Sequence[Row | None]) -> set[str]:
    """Draw a bar for each row, and give the parts that they have."""
    used = set()
    for place, row in enumerate(rows):
        if row is None:
            axes.text(0.5, place, "not run", ha="center", va="center", size=SMALL - 1)
            continue
        left = 0.0
        for part, share in _shares(row).items():
            if share > 0:
                used.add(part)
                axes.barh(place, share, 0.75, left, edgecolor=INK, linewidth=0.3, **_PARTS[part])
            if part in row.measures and (interval := row.measures[part].interval):
                axes.plot([left + end for end in interval], [place] * 2, color=INK, linewidth=1.2)
            left += share
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xticks=[0, 0.5, 1], yticks=[])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(axis="y", length=0)
    return used


def _shares(row: Row) -> dict[str, float]:
    means = {heading: estimate.mean for heading, estimate in row.measures.items()}
    lax = means.get("overgenerates", 0)
    shares = [
        means["cycles"],
        1 - means["cycles"] - means["converges"],
        lax,
        means["converges"] - lax,
    ]
    return {part: round(share, 6) for part, share in zip(_PARTS, shares, strict=True)}

"""Each language's share over the generations."""

from collections import Counter
from textwrap import shorten
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from olsim.report.figures import canvas
from olsim.report.figures.canvas import INK, Figure
from olsim.report.notation import spelled
from olsim.study.generations import Generations, Lineage

_MOST_PANELS = 8
_LONGEST_LABEL = 36

# Neighbours differ in lightness or in hatching, so that they survive printing in grey.
_PAINTS: list[dict[str, Any]] = [
    {"facecolor": "#cfe3f2"},
    {"facecolor": "#e8865a"},
    {"facecolor": "#8fd0b8", "hatch": "...."},
    {"facecolor": "#3d84b8"},
    {"facecolor": "#f2d98c", "hatch": "////"},
    {"facecolor": "#b45f96"},
    {"facecolor": "#d9ccef", "hatch": "xxxx"},
    {"facecolor": "#2f8f6f"},
]
_OTHERS: dict[str, Any] = {"facecolor": "#e4e4e4"}
_KEPT: dict[str, Any] = {"color": INK, "linewidth": 1.4, "clip_on": False, "zorder": 3}
_EXACT: dict[str, Any] = {"color": INK, "marker": "o", "markersize": 2.5, "linestyle": "none"}


def shares(found: Generations) -> Figure:
    """A panel for each learner. Generation 0 is the scenario's own speakers."""
    lineages = found.lineages[:_MOST_PANELS]
    commonest: Counter[str] = Counter()
    for lineage in lineages:
        for generation in lineage.generations:
            commonest.update(generation.languages)
    paints = dict(zip((name for name, _ in commonest.most_common()), _PAINTS, strict=False))
    figure, panels = canvas.panels(len(lineages), (4.2, 1.35), (0, 0.48))
    for axes, lineage in zip(panels, lineages, strict=True):
        _panel(axes, lineage, paints)
    panels[-1].set_xlabel("generation")

    keys: dict[str, Any] = {
        _label(found, name): Patch(edgecolor="white", **paint) for name, paint in paints.items()
    }
    if len(commonest) > len(paints):
        keys[f"{len(commonest) - len(paints):,} others"] = Patch(**_OTHERS)
    keys["keep their first language"] = Line2D([], [], **_KEPT)
    if any(lineage.exact for lineage in lineages):
        keys["the exact chance of that"] = Line2D([], [], **_EXACT)
    canvas.legend(panels[0], keys, "language")
    warnings = [found.unfinished] if found.unfinished else []
    if len(lineages) < len(found.lineages):
        warnings.append(f"The first {len(lineages)} of {len(found.lineages):,} conditions")
    panels[0].set_title("\n".join([*warnings, lineages[0].label]), pad=4)
    return figure


def _panel(axes: Axes, lineage: Lineage, paints: dict[str, dict[str, Any]]) -> None:
    starts = dict.fromkeys(lineage.survival, 1)
    counts = [starts, *(generation.languages for generation in lineage.generations)]
    totals = np.array([sum(count.values()) for count in counts])
    numbers = np.arange(len(counts))
    floor = np.zeros(len(counts))
    for name, paint in paints.items():
        top = floor + np.array([count.get(name, 0) for count in counts]) / totals
        axes.fill_between(numbers, floor, top, edgecolor="white", linewidth=0.3, **paint)
        floor = top
    axes.fill_between(numbers, floor, 1, linewidth=0, **_OTHERS)
    kept = [generation.same_mapping / generation.runs for generation in lineage.generations]
    axes.plot(numbers, [1, *kept], **_KEPT)
    if lineage.exact:
        chances = np.array(lineage.exact.same_mapping, float)
        axes.plot(numbers[1:], chances, clip_on=False, zorder=4, **_EXACT)
    canvas.share_axis(axes, "learners")
    axes.set(xlim=(0, numbers[-1]), ylim=(0, 1))
    axes.xaxis.set_major_locator(canvas.whole_numbers(10))
    axes.set_title(lineage.label, pad=4)


def _label(found: Generations, name: str) -> str:
    """With one start, a language is best told by how it differs from that."""
    changes = spelled(found.describe(name)) if len(set(found.starts.values())) == 1 else ""
    return shorten(f"{name}: {changes}", _LONGEST_LABEL, placeholder=" …") if changes else name

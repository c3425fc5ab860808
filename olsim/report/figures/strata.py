"""Each constraint's stratum over time: lines for a few constraints, and a grid for many."""

from itertools import groupby, pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm

from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.hierarchy import Hierarchy, levels
from olsim.report.comparison import MAX_CHANGES, Comparison, Trace
from olsim.report.figures import canvas
from olsim.report.figures.canvas import COLOURS, FAINT, GREY, LINE, MARKERS, SMALL, Figure
from olsim.report.notation import spelled
from olsim.report.tables import is_faithful

MAX_CONSTRAINTS = 120

_MOST_LINES = 8
_MOST_TURNS = 40
_LONGEST_FORM = 24
_LAPS = 2
_WIDTH = 3.0
_ROOM_FOR_A_NUMBER = 0.15
_DARK = 110
"""Shades below this, of 256, take white ink."""


class _Turn(NamedTuple):
    """The start, or a step that changed the hierarchy."""

    step: int
    hierarchy: Hierarchy
    form: str | None


def strata(comparison: Comparison) -> Figure:
    traces = comparison.traces
    courses = list(map(_course, traces))
    cons = [trace.trajectory.con for trace in traces]
    depth = max(len(turn.hierarchy) for course in courses for turn in course)
    most = min(max(map(len, cons)), MAX_CONSTRAINTS)
    lines = most <= _MOST_LINES and max(map(len, courses)) <= _MOST_TURNS
    height = max(0.45 * depth, 1.3 * LINE * most, 1) if lines else LINE * max(most, 5)
    names = max(canvas.text_width(spelled(name)) for con in cons for name in con.names)
    gap = names + (0.8 if lines else 1.1), 2.4 if lines else 1.3
    figure, panels = canvas.panels(len(traces), (_WIDTH, height), gap, across=2)
    ends = list(map(_end, traces, courses))
    for axes, trace, course, end in zip(panels, traces, courses, ends, strict=True):
        end = max(ends) if max(ends) <= 3 * end else end  # one scale, unless it would crush a run
        canvas.time_axis(axes, end)
        remarks = (_lines if lines else _grid)(axes, trace.trajectory.con, course, depth, end)
        _annotate(axes, trace, _causes(axes, course, end) if lines else 0, remarks)
    return figure


def name_style(con: Con, c: int) -> dict[str, Any]:
    return {"style": "italic" if is_faithful(con, c) else "normal"}


def dashes_of(con: Con, c: int) -> Any:
    return canvas.DASHES[1] if is_faithful(con, c) else canvas.DASHES[0]


def sampling_remark(trace: Trace) -> list[str]:
    sampled = f"Drawn from {MAX_CHANGES} of its {trace.changes:,} changes, evenly spaced."
    return [sampled] if trace.changes > MAX_CHANGES else []


def _course(trace: Trace) -> list[_Turn]:
    """A cycle, which the log shows once, goes round a few more times."""
    trajectory = trace.trajectory
    run = trajectory.run
    turns = [
        _Turn(step, state.hierarchy, trajectory.step(step).form)
        for step, state in zip(trace.steps, trace.states, strict=True)
    ]
    start = run["cycle_start"]
    if start is not None:
        period = run["forms"] - start
        lap = [turn for turn in turns if turn.step > start]
        turns += [t._replace(step=t.step + period * (i + 1)) for i in range(_LAPS) for t in lap]
    return [next(alike) for _, alike in groupby(turns, lambda turn: turn.hierarchy)]


def _end(trace: Trace, course: list[_Turn]) -> int:
    """Far enough for the last hierarchy to be seen, though it came at the very last step."""
    return max(trace.steps[-1], course[-1].step + 1 + course[-1].step // 16)


def _lines(axes: Axes, con: Con, course: list[_Turn], depth: int, end: int) -> list[str]:
    lanes = np.array([_lanes(turn.hierarchy, len(con)) for turn in course])
    slant = min(end / 30, 0.7)
    xs = [*(x for turn in course for x in (turn.step - slant, turn.step)), end][1:]
    for level in range(1, depth + 1, 2):
        axes.axhspan(level - 0.5, level + 0.5, color=FAINT, linewidth=0)
    axes.set(ylim=(depth + 0.5, 0.5), yticks=range(1, depth + 1), ylabel="stratum")
    axes.tick_params(axis="y", length=0, pad=6)
    marked = [*range(0, len(xs), 2), len(xs) - 1]
    ends = []
    for c, name in enumerate(con.names):
        ys = lanes[:, c].repeat(2)
        dashes = dashes_of(con, c)
        style: dict[str, Any] = {"color": COLOURS[c], "marker": MARKERS[c], "markevery": marked}
        axes.plot(xs, ys, linestyle=dashes, linewidth=1.3, markersize=3.6, clip_on=False, **style)
        ends.append((spelled(name), ys[-1], name_style(con, c) | {"color": COLOURS[c]}))
    canvas.name_lines(axes, ends)
    return ["Faithfulness is dashed, in italics."] if con.faithfulness else []


def _lanes(hierarchy: Hierarchy, size: int) -> canvas.Floats:
    """The members of a stratum lie next to each other, so that no line hides another."""
    heights = np.zeros(size)
    for level, stratum in enumerate(hierarchy, 1):
        count = stratum.bit_count()
        offsets = (np.arange(count) - (count - 1) / 2) * min(0.22, 0.85 / count)
        heights[list(members(stratum))] = level + offsets
    return heights


def _grid(axes: Axes, con: Con, course: list[_Turn], depth: int, end: int) -> list[str]:
    edges = [*(turn.step for turn in course), end]
    rows = list(levels(course[-1].hierarchy))[:MAX_CONSTRAINTS]
    columns = [levels(turn.hierarchy) for turn in course]
    grid = [[column[c] + 1 for column in columns] for c in rows]
    shades = BoundaryNorm(np.arange(max(depth, 2) + 1) + 0.5, 256)
    mesh = axes.pcolormesh(
        edges, range(len(rows) + 1), grid, cmap="Blues_r", norm=shades, rasterized=True
    )
    axes.hlines(range(1, len(rows)), 0, end, color="white", linewidth=0.8)
    for y, row in enumerate(grid):
        for level, stretch in groupby(range(len(row)), row.__getitem__):
            first, *rest = stretch
            left = edges[first]
            right = edges[first + len(rest) + 1]
            if (right - left) / end * _WIDTH > _ROOM_FOR_A_NUMBER:
                ink = "white" if shades(level) < _DARK else canvas.INK
                where: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": SMALL}
                axes.text((left + right) / 2, y + 0.5, str(level), color=ink, **where)
    axes.set_yticks(np.arange(len(rows)) + 0.5, [spelled(con.names[c]) for c in rows])
    for label, c in zip(axes.get_yticklabels(), rows, strict=True):
        label.set(**name_style(con, c))
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.spines[:].set_visible(True)
    key = axes.inset_axes((1.03, 0, 0.03, 1))
    ticks = range(1, depth + 1, ceil(depth / 8))
    axes.figure.colorbar(mesh, key, label="stratum", ticks=ticks).minorticks_off()
    key.invert_yaxis()
    remarks = ["Faithfulness is in italics."] if con.faithfulness else []
    if len(rows) < len(con):
        remarks.append(f"Only the {len(rows)} constraints that end highest, of {len(con):,}.")
    return remarks


def _causes(axes: Axes, course: list[_Turn], end: int) -> float:
    """Above each change, the form that caused it, if they all fit. Returns the height taken."""
    forms = {turn.step: spelled(turn.form) for turn in course if turn.form}
    crowded = any((b - a) / end * _WIDTH < SMALL / 72 for a, b in pairwise(forms))
    if not forms or crowded or max(map(len, forms.values())) > _LONGEST_FORM:
        return 0
    where: dict[str, Any] = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
    for step, form in forms.items():
        axes.annotate(form, (step, 1), (0, 3), rotation=90, ha="center", size=SMALL, **where)
    return max(canvas.text_width(form, SMALL) for form in forms.values()) + 0.08


def _annotate(axes: Axes, trace: Trace, headroom: float, remarks: list[str]) -> None:
    run = trace.trajectory.run
    if headroom:
        remarks.insert(0, "On top: the form that caused each change.")
    if run["cycle_start"] is not None:
        axes.axvline(run["forms"], color=GREY, linewidth=1, linestyle=canvas.DASHES[2])
        remarks.append(
            f"Step {run['forms']} repeats step {run['cycle_start']}, and so on for ever."
        )
    axes.set_title(f"{trace.label}: {run['outcome']}", pad=6 + 72 * headroom)
    canvas.footnote(axes, "\n".join(remarks + sampling_remark(trace)))

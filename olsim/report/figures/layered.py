"""Drawing a directed graph in layers, after Sugiyama: the Hasse diagram and the state graph."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from olsim.report.figures import canvas
from olsim.report.figures.canvas import SMALL, Figure

_SWEEPS = 12
# In inches:
_PADDING = 0.12
_BETWEEN = 0.16
_LANE = 0.07
_DROP = 0.42
_LINE = 1.2 * SMALL / 72

Point = tuple[float, float]


class Box(NamedTuple):
    text: str
    frame: dict[str, Any]
    font: dict[str, Any]

    @property
    def size(self) -> Point:
        lines = self.text.count("\n") + 1
        return canvas.text_width(self.text, SMALL) + _PADDING, lines * _LINE + _PADDING / 2

    def draw(self, axes: Axes, centre: Point) -> None:
        frame = {"boxstyle": "round,pad=0.4", "facecolor": "white", "linewidth": 0.7} | self.frame
        axes.text(*centre, self.text, ha="center", va="center", size=SMALL, bbox=frame, **self.font)


class Edge(NamedTuple):
    source: Hashable
    target: Hashable
    style: dict[str, Any]


class _Waypoint(NamedTuple):
    """Keeps a lane free for an edge in a layer that it passes."""

    edge: int
    layer: int


def layers(nodes: Iterable[Hashable], downward: Iterable[tuple[Any, Any]]) -> dict[Hashable, int]:
    """Each node goes just below the lowest of those above it. The edges must have no cycle."""
    above: dict[Hashable, list[Hashable]] = {node: [] for node in nodes}
    for source, target in downward:
        above[target].append(source)
    found: dict[Hashable, int] = {}
    for node in TopologicalSorter(above).static_order():
        found[node] = max((found[source] + 1 for source in above[node]), default=0)
    return found


def draw(
    nodes: Mapping[Any, Box],
    edges: Sequence[Edge],
    layer: Mapping[Hashable, int],
    drop: float = _DROP,
) -> tuple[Figure, Axes]:
    """With `drop` inches between the layers."""
    routes = []
    for i, (source, target, _) in enumerate(edges):
        direction = 1 if layer[source] < layer[target] else -1
        passed = range(layer[source], layer[target], direction)[1:]
        routes.append([source, *(_Waypoint(i, n) for n in passed), target])
    rows: list[list[Hashable]] = [[] for _ in range(max(layer.values()) + 1)]
    for node in nodes:
        rows[layer[node]].append(node)
    for waypoint in (point for route in routes for point in route[1:-1]):
        assert isinstance(waypoint, _Waypoint)
        rows[waypoint.layer].append(waypoint)
    sizes = defaultdict(lambda: (0.0, 0.0), {name: node.size for name, node in nodes.items()})
    x = _across(rows, routes, {n: sizes[n][0] + _BETWEEN for n in nodes})
    heights = np.array([max((sizes[node][1] for node in row), default=0) for row in rows])
    depths = (heights + drop).cumsum() - heights / 2 - drop
    at = {node: (x[node], depth) for row, depth in zip(rows, depths, strict=True) for node in row}

    left = min(x[node] - sizes[node][0] / 2 for node in at) - _BETWEEN
    right = max(x[node] + sizes[node][0] / 2 for node in at) + _BETWEEN
    bottom = depths[-1] + heights[-1] / 2 + _PADDING
    figure, (axes,) = canvas.panels(1, (right - left, bottom + _PADDING))
    axes.set(xlim=(left, right), ylim=(bottom, -_PADDING))
    axes.set_axis_off()
    for name, box in nodes.items():
        box.draw(axes, at[name])
    pairs = {edge[:2] for edge in edges}
    for (source, target, style), route in zip(edges, routes, strict=True):
        down = np.sign(layer[target] - layer[source])
        points = [at[source]]
        for waypoint in route[1:-1]:  # straight past a layer's boxes, from their top to their foot
            assert isinstance(waypoint, _Waypoint)
            across, depth = at[waypoint]
            reach = down * heights[waypoint.layer] / 2
            points += [(across, depth - reach), (across, depth + reach)]
        points.append(at[target])
        path = _path(np.array(points), sizes[source], sizes[target], twin=(target, source) in pairs)
        axes.add_patch(FancyArrowPatch(path=path, mutation_scale=7, clip_on=False, **style))
    return figure, axes


def _across(
    rows: list[list[Hashable]], routes: list[list[Hashable]], widths: Mapping[Hashable, float]
) -> dict[Hashable, float]:
    """Sweep down and up, moving each node towards its neighbours in the layer just left."""
    neighbours = defaultdict(list)
    for a, b in (pair for route in routes for pair in pairwise(route)):
        neighbours[a].append(b)
        neighbours[b].append(a)
    x = {node: 0.0 for row in rows for node in row}
    for sweep in range(_SWEEPS + 1):
        previous: set[Hashable] = set()
        for row in filter(None, rows[:: -1 if sweep % 2 else 1]):
            pulls = [[x[n] for n in neighbours[node] if n in previous] or [x[node]] for node in row]
            room = [widths.get(node, _LANE) for node in row]
            x.update(zip(row, canvas.spread([np.mean(p) for p in pulls], room), strict=True))
            previous = set(row)
    return x


def _path(points: canvas.Floats, source: Point, target: Point, *, twin: bool) -> Path:
    """A smooth line from the edge of one box, through the waypoints, to the edge of another."""
    down = np.sign(points[-1, 1] - points[0, 1])
    if not down:  # within a layer it arches, above if it goes right and below if left
        side = np.sign(points[-1, 0] - points[0, 0])
        start, end = points - side * np.array([[-0.05, source[1] / 2], [0.05, target[1] / 2]])
        bulge = np.array([0, side * _DROP * 0.6])
        return Path([start, start - bulge, end - bulge, end], [Path.MOVETO, *[Path.CURVE4] * 3])
    for end, next_to, (width, height), sign in ((0, 1, source, down), (-1, -2, target, -down)):
        lean = np.tanh(points[next_to, 0] - points[end, 0]) * width * 0.4
        points[end] += lean + twin * down * 0.06, sign * (height / 2 + 0.015)
    vertices = [points[0]]
    for i, (a, b) in enumerate(pairwise(points)):
        upright = np.array([0, (b[1] - a[1]) * 0.5])
        vertices += [
            a + (upright if i else (b - a) / 3),
            b - (upright if i < len(points) - 2 else (b - a) / 3),
            b,
        ]
    return Path(vertices, [Path.MOVETO, *[Path.CURVE4] * (len(vertices) - 1)])

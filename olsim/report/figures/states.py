"""The grammars that a learner can reach, and the forms that lead from one to another."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from olsim.report.exploration import Move, Node, StateGraph
from olsim.report.figures import canvas, layered
from olsim.report.figures.canvas import ALARM, GREY, INK, Figure
from olsim.report.figures.layered import Box, Edge
from olsim.report.notation import spelled
from olsim.study.wording import counted, percent

_MOST_NODES = 18
_MOST_MOVES = 30
"""With more of either, a graph is a tangle, and is drawn as an outline."""
_WRAPPED_AT = 30
_OUTLINE_WRAPPED_AT = 70
_LONGEST_TEXT = 8
"""In lines."""
_MOST_STACKED = 5
_FORMS_NAMED = 2
_INDENT = 0.2
_SPACE = 0.1
"""In inches."""

_BOXES: dict[str, dict[str, Any]] = {
    "start": {"edgecolor": INK, "facecolor": "white", "linewidth": 1.8},
    "runs converge here": {"edgecolor": canvas.COLOURS[0], "facecolor": "#cfe3f2"},
    "trap: it can no longer converge": {"edgecolor": ALARM, "facecolor": ALARM},
}
_PLAIN: dict[str, Any] = {"color": "#8a8a8a", "linewidth": 0.7}
_WITNESSED: dict[str, Any] = {"color": ALARM, "linewidth": 1.5, "zorder": 2}
_NO_BOX: dict[str, Any] = {"linewidth": 0, "facecolor": "none"}


def states(found: StateGraph) -> Figure:
    row = found.row
    remarks = ["Percentages: the chance of ending there."]
    if len(found.nodes) < row["states"]:
        remarks.append(f"Its {row['states']:,} states are merged where their grammars are equal.")
    if len(found.numbers) <= _MOST_NODES and len(found.moves) <= _MOST_MOVES:
        figure, axes = _graph(found)
    else:
        figure, axes = _outline(found)
        remarks.append("Each grammar hangs from one that leads to it, by the form on its left.")
        remarks.append("→ lists the others that it leads to.")
    if len(found.numbers) < len(found.nodes):
        remarks.append(
            f"Only {len(found.numbers)} are drawn: the ways to the likeliest traps and ends."
        )
    grammars = counted(len(found.nodes), "grammar")
    axes.set_title(f"{row['learner']}: {grammars}, {counted(len(found.traps), 'trap')}")
    canvas.footnote(axes, "\n".join(remarks), drop=0.1)

    kinds = {kind for node in found.numbers for kind in _kinds(node)}
    keys: dict[str, Any] = {kind: Patch(**box) for kind, box in _BOXES.items() if kind in kinds}
    if any(move.witnessed for move in found.moves):
        keys["a shortest way into a trap"] = Line2D([], [], **_WITNESSED)
    canvas.legend(axes, keys, drop=0.1 + 0.9 * canvas.LINE * len(remarks))
    return figure


def _graph(found: StateGraph) -> tuple[Figure, Axes]:
    """A move's label is a box of its own, in a layer between those of the grammars."""
    place = found.numbers
    layers = {node: 2 * layer for node, layer in layered.layers(place, _downward(found)).items()}
    boxes: dict[Hashable, Box] = {node: _box(node, place[node], _WRAPPED_AT) for node in place}
    edges = []
    for move in found.moves:
        label = move[:2]
        boxes[label] = _label(move, _FORMS_NAMED)
        downward = layers[move.source] < layers[move.target]
        layers[label] = layers[move.source] + (1 if downward else -1)
        style = _WITNESSED if move.witnessed else _PLAIN
        edges.append(Edge(move.source, label, style | {"arrowstyle": "-"}))
        edges.append(Edge(label, move.target, style | {"arrowstyle": "-|>"}))
    return layered.draw(boxes, edges, layers, drop=0.24)


def _downward(found: StateGraph) -> Iterator[tuple[Node, Node]]:
    """Every move, nearest the start first, but for one that would close a cycle."""
    below = {node: {node} for node in found.numbers}
    for source, target, *_ in found.moves:
        if source not in below[target]:
            yield source, target
            for nodes in below.values():
                if source in nodes:
                    nodes |= below[target]


def _outline(found: StateGraph) -> tuple[Figure, Axes]:
    """A row for each grammar, indented under the one that it is first reached from."""
    moves = {move[:2]: move for move in found.moves}
    figure, (axes,) = canvas.panels(1, (1, 1))
    middles: dict[Node, float] = {}
    bottom = 0.0
    right = 0.0
    for node, depth in _depth_first(found):
        box = _box(node, found.numbers[node], _OUTLINE_WRAPPED_AT)
        height = box.size[1] + _SPACE
        middles[node] = bottom + height / 2
        bottom += height
        row = [box]
        if parent := found.parents[node]:
            move = moves[parent, node]
            row.insert(0, _label(move, 1))
            xs = (depth - 0.6) * _INDENT, (depth - 0.6) * _INDENT, depth * _INDENT
            ys = middles[parent] + _SPACE, middles[node], middles[node]
            axes.plot(xs, ys, **(_WITNESSED if move.witnessed else _PLAIN))
        others = [b for a, b in moves if a is node and found.parents[b] is not node]
        if others:
            numbers = ", ".join(str(found.numbers[other]) for other in others)
            row.append(Box(f"→ {numbers}", _NO_BOX, {"color": GREY}))
        left = depth * _INDENT
        for each in row:
            each.draw(axes, (left + each.size[0] / 2, middles[node]))
            left += each.size[0] + _SPACE / 2
        right = max(right, left)
    figure.set_size_inches(right, bottom)
    axes.set(xlim=(0, right), ylim=(bottom, 0))
    axes.set_axis_off()
    return figure, axes


def _depth_first(found: StateGraph) -> Iterator[tuple[Node, int]]:
    children: dict[Node | None, list[Node]] = defaultdict(list)
    for node in found.numbers:
        children[found.parents[node]].append(node)

    def below(parent: Node | None, depth: int) -> Iterator[tuple[Node, int]]:
        for node in children[parent]:
            yield node, depth
            yield from below(node, depth + 1)

    return below(None, 0)


def _kinds(node: Node) -> list[str]:
    holds = node.start, node.converged, node.trap
    return [kind for kind, it_is in zip(_BOXES, holds, strict=True) if it_is]


def _box(node: Node, number: int, width: int) -> Box:
    strata = [canvas.wrap(list(map(spelled, stratum)), " ", width) for stratum in node.strata]
    on_one_line = " | ".join(strata)
    stacked = width < len(on_one_line) and len(strata) <= _MOST_STACKED
    lines = (" |\n".join(strata) if stacked else canvas.wrap(strata, " | ", width)).split("\n")
    if node.lexicon:
        lines += canvas.wrap(spelled(node.lexicon).split(", "), ", ", width).split("\n")
    if len(lines) > _LONGEST_TEXT:
        lines[_LONGEST_TEXT - 1 :] = ["…"]
    text = f"{number}:  " + "\n".join(lines)
    if node.probability:
        text += f"  ({percent(node.probability)})"
    frame: dict[str, Any] = {"edgecolor": GREY}
    for kind in _kinds(node):
        frame |= _BOXES[kind]
    if node.start:
        frame["edgecolor"] = INK
    return Box(text, frame, {"color": "white" if node.trap else INK})


def _label(move: Move, most: int) -> Box:
    """On the witness's way, only its own form is named."""
    named = list(map(spelled, move.forms[: 1 if move.witnessed else most]))
    text = "\n".join(named) or "(data end)"
    if others := len(move.forms) - len(named):
        text += f" (+{others})"
    return Box(text, _NO_BOX, {"color": ALARM if move.witnessed else "#444444", "style": "italic"})

"""The graph of the states that a learner can reach, with its traps."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.sparse import csgraph

from olsim.report.contents import Row
from olsim.report.exploration import Exploration
from olsim.report.figures import canvas, layered
from olsim.report.figures.canvas import ALARM, GREY, INK, Figure
from olsim.report.figures.layered import Edge, Node
from olsim.study.wording import counted, percent

_MOST_SPELLED, _LONGEST_SPELLED, _MOST_STACKED = 30, 32, 10

_BOXES: dict[str, dict[str, Any]] = {
    "start": {"edgecolor": INK, "facecolor": "white", "linewidth": 1.8},
    "converged": {"edgecolor": canvas.COLOURS[0], "facecolor": "#cfe3f2"},
    "trap: it can no longer converge": {"edgecolor": ALARM, "facecolor": ALARM},
}
_PLAIN: dict[str, Any] = {"color": "#9a9a9a", "linewidth": 0.6}
_DOOMED: dict[str, Any] = {"color": ALARM, "linewidth": 1.5, "zorder": 2}


def states(exploration: Exploration) -> Figure:
    drawn = exploration.drawn
    row = exploration.row
    spelled = all(_spelling(state, len(drawn)) for state in drawn.values())
    pairs = [(edge["source"], edge["target"]) for edge in exploration.edges]
    way = set(pairwise(exploration.witness_way))
    edges = [
        Edge(a, b, {"arrowstyle": "-|>"} | (_DOOMED if (a, b) in way else _PLAIN)) for a, b in pairs
    ]
    nodes = {
        number: _node(state, _spelling(state, len(drawn)) if spelled else "")
        for number, state in drawn.items()
    }
    figure, axes = layered.draw(nodes, edges, layered.layers(nodes, _downward(exploration, pairs)))
    axes.set_title(
        f"{row['learner']}: {counted(row['states'], 'state')}, {counted(row['traps'], 'trap')}"
    )

    kinds = {kind for state in drawn.values() for kind in _kinds(state)}
    keys: dict[str, Any] = {kind: Patch(**box) for kind, box in _BOXES.items() if kind in kinds}
    keys["some form causes this change"] = Line2D([], [], **_PLAIN)
    if way:
        keys["a shortest way into a trap"] = Line2D([], [], **_DOOMED)
    canvas.legend(axes, keys)
    remarks = ["Percentages: the chance of ending there."]
    if not spelled:
        remarks.append("States are numbered as in the view explored_states.")
    if len(drawn) < row["states"]:
        remarks.append(f"Only {len(drawn)} are drawn: the ways to the likeliest traps and ends,")
        remarks.append("and the states nearest the start.")
    canvas.footnote(axes, "\n".join(remarks), drop=0.2)
    return figure


def _kinds(state: Row) -> list[str]:
    holds = state["start"], state["outcome"] == "converged", state["trap"]
    return [kind for kind, it_is in zip(_BOXES, holds, strict=True) if it_is]


def _spelling(state: Row, states: int) -> str:
    """The hierarchy on one line, or among few states a stratum to a line. Else nothing."""
    if states <= _MOST_SPELLED and len(state["hierarchy"]) <= _LONGEST_SPELLED:
        return str(state["hierarchy"])
    lines = " |\n".join(canvas.wrap(stratum, " ", _LONGEST_SPELLED) for stratum in state["strata"])
    return lines if states <= _MOST_STACKED and lines.count("\n") < _MOST_STACKED else ""


def _node(state: Row, spelling: str) -> Node:
    text = spelling or str(state["state"])
    if spelling and state["stored_ercs"]:  # or states with the same hierarchy would look alike
        text += f"\n({counted(state['stored_ercs'], 'ERC')})"
    if state["probability"]:
        text += f"\n{percent(state['probability'])}"
    box: dict[str, Any] = {"edgecolor": GREY}
    for kind in _kinds(state):
        box |= _BOXES[kind]
    if state["start"]:
        box["edgecolor"] = INK
    return Node(text, box, {"color": "white" if state["trap"] else INK})


def _downward(exploration: Exploration, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Every edge, but for those within a cycle that lead no further from the start."""
    place = {state: i for i, state in enumerate(exploration.drawn)}
    matrix = np.zeros((len(place), len(place)))
    for a, b in pairs:
        matrix[place[a], place[b]] = 1
    _, cycle = csgraph.connected_components(matrix, connection="strong")
    distance = {state: len(exploration.way_to(state)) for state in place}
    return [
        (a, b) for a, b in pairs if cycle[place[a]] != cycle[place[b]] or distance[a] < distance[b]
    ]

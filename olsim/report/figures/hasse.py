"""A Hasse diagram of what a learner knows, in which a disjunction is drawn as one."""

from collections.abc import Hashable
from graphlib import CycleError
from itertools import pairwise
from typing import Any

from olsim.ot.bits import mask_of, members
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import Hierarchy, levels
from olsim.ot.ranking.basis import skeletal_basis
from olsim.ot.ranking.rcd import consistent, rank
from olsim.report.comparison import Comparison, Trace
from olsim.report.figures import canvas, layered
from olsim.report.figures.canvas import ALARM, FAINT, GREY, INK, Figure
from olsim.report.figures.layered import Box, Edge
from olsim.report.figures.strata import name_style
from olsim.report.notation import spelled
from olsim.report.tables import more

MAX_LINES = 400

_FREE_NAMED = 40
_MUST: dict[str, Any] = {"arrowstyle": "-", "color": INK, "linewidth": 0.9}
_MAY = _MUST | {"color": ALARM, "linestyle": canvas.DASHES[1], "linewidth": 0.8}
_THEN = _MUST | {"color": ALARM, "arrowstyle": "-|>"}
_OR = Box("or", {"boxstyle": "circle,pad=0.2", "edgecolor": ALARM}, {"color": ALARM})


def hasse(comparison: Comparison) -> Figure:
    """Of the Skeletal Basis of the first run that ends with ERCs, or else of the first's strata."""
    bases = [(trace, _basis(trace)) for trace in comparison.traces]
    trace, basis = max(bases, key=lambda pair: bool(pair[1]))
    con = trace.trajectory.con
    size = sum((erc.w | erc.l).bit_count() - 1 for erc in basis) or len(con)
    if size > MAX_LINES:
        raise TooLargeError(
            f"a Hasse diagram may have {MAX_LINES} lines or names, and this would have {size:,}; "
            "try olsim plot strata"
        )
    if not basis:
        return _chain(trace.states[-1].hierarchy, con, f"{trace.label}: its final strata")
    ranked = mask_of(c for erc in basis for c in members(erc.w | erc.l))
    nodes: dict[Hashable, Box] = {c: _constraint(con, c) for c in members(ranked)}
    edges = []
    for erc in basis:
        ws = members(erc.w)
        if len(ws) == 1:
            edges += [Edge(ws[0], l, _MUST) for l in members(erc.l)]
        else:
            nodes[erc] = _OR
            edges += [Edge(w, erc, _MAY) for w in ws]
            edges += [Edge(erc, l, _THEN) for l in members(erc.l)]
    figure, axes = layered.draw(nodes, edges, _layers(nodes, edges, basis, con))
    axes.set_title(f"{trace.label}: what its ERCs require")
    remarks = ["A solid line: the higher dominates the lower."]
    if _OR in nodes.values():
        remarks.append(
            "or: at least one dashed line’s constraint\ndominates all that it points to."
        )
    if ranked & con.faithfulness:
        remarks.append("Faithfulness is shaded, in italics.")
    if free := con.all & ~ranked:
        names = list(map(spelled, con.named(free)))
        names[_FREE_NAMED:] = more(len(names) - _FREE_NAMED, "other")
        remarks.append("In no condition: " + canvas.wrap(names, ", ", 40))
    canvas.footnote(axes, "\n".join(remarks), drop=0.05)
    return figure


def _basis(trace: Trace) -> list[Erc]:
    """Empty if the run ended with no ERCs, or with inconsistent ones."""
    ercs = trace.states[-1].ercs
    return skeletal_basis(ercs) if consistent(ErcTable.of(ercs, len(trace.trajectory.con))) else []


def _layers(
    nodes: dict[Hashable, Box], edges: list[Edge], basis: list[Erc], con: Con
) -> dict[Hashable, int]:
    try:
        return layered.layers(nodes, (edge[:2] for edge in edges))
    except CycleError:
        # Not every disjunct can be on top, so only those that RCD puts there are.
        level = levels(rank(ErcTable.of(basis, len(con)), con) or ())
        low = {erc: min(level[l] for l in members(erc.l)) for erc in basis}
        upward = {(w, erc) for erc in basis for w in members(erc.w) if level[w] >= low[erc]}
        return layered.layers(nodes, (edge[:2] for edge in edges if edge[:2] not in upward))


def _constraint(con: Con, c: int) -> Box:
    shade = FAINT if con.faithfulness >> c & 1 else "white"
    return Box(spelled(con.names[c]), {"edgecolor": GREY, "facecolor": shade}, name_style(con, c))


def _chain(hierarchy: Hierarchy, con: Con, title: str) -> Figure:
    texts = [
        canvas.wrap(list(map(spelled, con.named(stratum))), ",  ", 50) for stratum in hierarchy
    ]
    nodes = {i: Box(text, {"edgecolor": GREY}, {}) for i, text in enumerate(texts)}
    edges = [Edge(a, b, _MUST) for a, b in pairwise(nodes)]
    figure, axes = layered.draw(nodes, edges, {i: i for i in nodes})
    axes.set_title(title)
    canvas.footnote(
        axes, "It ended with no consistent store of ERCs\nto say which rankings matter.", 0.05
    )
    return figure

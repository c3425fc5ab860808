"""An exploration's graph, in which states that have the same grammar and lexicon are one."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from olsim.log.connection import Connection, records
from olsim.report.contents import Row
from olsim.study.wording import extras

MAX_GRAMMARS = 60

_MERGED = """SELECT list(state ORDER BY state) AS states, hierarchy, any_value(strata) AS strata,
        lexicon, trap, bool_or("start") AS "start", sum(probability) AS probability,
        coalesce(bool_or(outcome = 'converged'), false) AS converged
    FROM explored_states WHERE exploration_id = ?
    GROUP BY hierarchy, lexicon, trap ORDER BY min(state)"""


@dataclass(frozen=True, eq=False)
class Node:
    """Its `states` differ only in what else the learner has stored, or has still to hear."""

    states: list[int]
    hierarchy: str
    strata: list[list[str]]
    lexicon: str | None
    trap: bool
    start: bool
    probability: float
    """That a run ends here."""
    converged: bool


class Move(NamedTuple):
    source: Node
    target: Node
    forms: list[str]
    """Those that can cause it. If it is on the witness's way, the witness's form is first."""
    witnessed: bool


class StateGraph:
    def __init__(self, log: Connection, row: Row) -> None:
        self.log = log
        self.row = row
        self.id = row["exploration_id"]
        self.nodes = [Node(**merged) for merged in records(log, _MERGED, self.id)]
        self._node_of = {state: node for node in self.nodes for state in node.states}

    @cached_property
    def ends(self) -> list[Row]:
        """Each outcome and final grammar, with its probability, likeliest first."""
        ends = records(
            self.log,
            """SELECT outcome, hierarchy, lexicon, overgenerated, extra_forms, same_mapping,
                sum(probability) AS probability
            FROM explored_states WHERE exploration_id = ? AND outcome IS NOT NULL
            GROUP BY ALL ORDER BY probability DESC, hierarchy, lexicon""",
            self.id,
        )
        return [end | {"extras": extras(end)} for end in ends]

    @cached_property
    def traps(self) -> list[Node]:
        return _likeliest_first([node for node in self.nodes if node.trap])

    @cached_property
    def numbers(self) -> dict[Node, int]:
        """Those that are shown, numbered from 1 as they lie further from the start.

        Of too many: the witness's, the ways to the likeliest ends, and the nearest to the start.
        """
        ends = _likeliest_first([node for node in self.nodes if node.converged])
        in_turns = zip_longest(self.traps[:MAX_GRAMMARS], ends[:MAX_GRAMMARS])
        goals = [target for _, target in self._witness]
        goals += [node for pair in in_turns for node in pair if node]
        kept: set[Node] = set()
        for goal in [*goals, *self.parents]:
            way = self.way_to(goal)
            if len(kept.union(way)) <= MAX_GRAMMARS or not kept:
                kept.update(way[:MAX_GRAMMARS])
            if len(kept) == MAX_GRAMMARS:
                break
        return {node: n for n, node in enumerate(filter(kept.__contains__, self.parents), 1)}

    @cached_property
    def moves(self) -> list[Move]:
        """Those between the nodes that are shown."""
        edges = records(
            self.log,
            """FROM explored_edges WHERE exploration_id = $1
            AND source IN (SELECT unnest($2)) AND target IN (SELECT unnest($2))
            ORDER BY source, target""",
            self.id,
            [state for node in self.numbers for state in node.states],
        )
        forms: dict[tuple[Node, Node], list[str]] = defaultdict(list)
        for edge in edges:
            pair = self._node_of[edge["source"]], self._node_of[edge["target"]]
            if pair in self._witness:
                forms[pair].append(self._witness[pair])
            forms[pair] += edge["forms"]
        moves = [
            Move(*pair, list(dict.fromkeys(causes)), pair in self._witness)
            for pair, causes in forms.items()
            if pair[0] is not pair[1]
        ]
        return sorted(moves, key=lambda m: (self.numbers[m.source], self.numbers[m.target]))

    def way_to(self, node: Node) -> list[Node]:
        """The path from a start in the tree of `parents`."""
        way = [node]
        while parent := self.parents[way[-1]]:
            way.append(parent)
        return way[::-1]

    @cached_property
    def parents(self) -> dict[Node, Node | None]:
        """A breadth-first tree that has the witness's way, its nodes in order of distance."""
        sql = "SELECT source, target FROM explored_edges WHERE exploration_id = ? ORDER BY ALL"
        following = defaultdict(list)
        for source, target in self.log.execute(sql, [self.id]).fetchall():
            following[self._node_of[source]].append(self._node_of[target])
        led_from = {target: source for source, target in reversed(self._witness)}
        queue = [node for node in self.nodes if node.start]
        parents: dict[Node, Node | None] = dict.fromkeys(queue)
        for node in queue:
            for target in following[node]:
                if target not in parents and led_from.get(target, node) is node:
                    parents[target] = node
                    queue.append(target)
        return parents

    @cached_property
    def _witness(self) -> dict[tuple[Node, Node], str]:
        """The changes that the witness's forms make on the way into a trap, each with its form."""
        if not self.row["witness"]:
            return {}
        sql = 'SELECT state FROM explored_states WHERE exploration_id = ? AND "start"'
        ways = {row["state"]: [row["state"]] for row in records(self.log, sql, self.id)}
        for form in self.row["witness"]:
            edges = self.log.execute(
                """SELECT source, target FROM explored_edges WHERE exploration_id = ?
                AND source IN (SELECT unnest(?)) AND list_contains(forms, ?) ORDER BY ALL""",
                [self.id, list(ways), form],
            ).fetchall()
            moved = {source for source, _ in edges}
            edges += [(state, state) for state in ways if state not in moved]
            ways = {target: [*ways[source], target] for source, target in edges}
        way = next((ways[state] for state in sorted(ways) if self._node_of[state].trap), [])
        pairs = pairwise(self._node_of[state] for state in way)
        steps = zip(pairs, self.row["witness"], strict=False)
        return {(source, target): form for (source, target), form in steps if source is not target}


def _likeliest_first(nodes: list[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: -node.probability)

"""Shortest paths through the machine, under one ranking or under all at once (Riggle 2004).

Costs only add along a path. So of the paths that reach one state at one point of the input, only
those that could win against the others there can go on to win. The search keeps just these, from
left to right, and then spells the winners from right to left.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.gen import Candidates
from olsim.ot.systems.segments.costs import Keep
from olsim.ot.systems.segments.forms import Source
from olsim.ot.systems.segments.machine import START, Machine, Option

MAX_INPUT_LENGTH = 100
MAX_TIED = 64
"""Of a contender's strings, so many are listed. Two are enough to show a tie."""
MAX_CANDIDATES = 20_000
"""Of one input."""
MAX_PATHS = 100_000
"""That are still in the running at one point of an input."""
_PATHS_KEPT = 1_500_000

Node = tuple[int, int]
"""A state, and the cost of getting there."""

Frontier = dict[int, frozenset[int]]
"""For each state, the costs that are still in the running."""

_Arrival = tuple[frozenset[int], int]
"""The costs at one state, and what an arc from it adds."""


def most_tied(candidates: Candidates) -> int:
    """Under weights each string that ties has its own share, so none may be left out."""
    return MAX_TIED if candidates == "contenders" else MAX_CANDIDATES + 1


def _past_limit(limit: int, what: str) -> TooLargeError:
    return TooLargeError(
        f"over {limit:,} {what}, which is the limit; use fewer operations or constraints"
    )


class _Arc:
    """Any insertions, and then what becomes of one segment."""

    def __init__(self, origin: int, cost: int, ways: list[tuple[Sequence[str], int]]) -> None:
        self.origin = origin
        self.cost = cost
        self.ways = ways
        """Each has the spellings of what is inserted, and the number of an option."""


class _Kind:
    """The arcs shared by the input segments that have the same options."""

    def __init__(self, options: tuple[Option, ...]) -> None:
        self.options = options
        self.leaving: dict[int, list[tuple[int, int]]] = {}
        self.entering: dict[int, list[_Arc]] = defaultdict(list)


class _Letter(NamedTuple):
    kind: _Kind
    pieces: tuple[tuple[str, ...], ...]
    spellings: dict[_Arc, list[str]]


class _Point:
    """A frontier. Inputs that begin differently often come to the same, and share what follows."""

    def __init__(self, frontier: Frontier) -> None:
        self.frontier = frontier
        self.next: dict[_Kind, _Point] = {}
        self.origins: dict[_Kind, dict[Node, list[tuple[Node, _Arc]]]] = defaultdict(dict)
        self.endings: dict[int, list[tuple[Node, Sequence[str]]]] | None = None


class Search:
    """Of the strings that tie, it spells the first `most_tied` in alphabetical order."""

    def __init__(self, machine: Machine, keep: Keep, most_tied: int) -> None:
        self._machine = machine
        self._keep = keep
        self._most_tied = most_tied
        self._closures: dict[int, dict[Node, list[str]]] = {}
        self._exits: dict[int, dict[int, list[str]]] = {}
        self._kinds: dict[tuple[Option, ...], _Kind] = {}
        self._letters: dict[Source, _Letter] = {}
        self._forget()

    def candidates(self, sources: Iterable[Source]) -> dict[int, set[str]]:
        """For each cost that is kept, the outputs that have it, as the inventory's pieces."""
        if self._paths > _PATHS_KEPT:
            self._forget()
        trail: list[tuple[_Point, _Letter]] = []
        point = self._start
        for source in sources:
            if len(trail) == MAX_INPUT_LENGTH:
                raise TooLargeError(f"over {MAX_INPUT_LENGTH} segments, which is the limit")
            letter = self._letter(source)
            trail.append((point, letter))
            point = point.next.get(letter.kind) or self._advance(point, letter.kind)
        trail.reverse()
        found = {}
        count = 0
        for cost, ends in self._endings(point).items():
            found[cost] = self._spell(trail, ends)
            count += len(found[cost])
            if count > MAX_CANDIDATES:
                raise _past_limit(MAX_CANDIDATES, "candidates")
        return found

    def check_insertion(self) -> None:
        """Raise now what the first input would, if segments can be inserted for nothing."""
        self._closure(START)

    def _spell(
        self, trail: list[tuple[_Point, _Letter]], ends: list[tuple[Node, Sequence[str]]]
    ) -> set[str]:
        tails = {node: set(inserted) for node, inserted in ends}
        for point, letter in trail:
            origins = point.origins[letter.kind]
            longer: dict[Node, set[str]] = {}
            for node, texts in tails.items():
                for origin, arc in origins.get(node) or self._origins(point, letter.kind, node):
                    heads = letter.spellings.get(arc) or self._spellings(letter, arc)
                    spelled = {head + text for head in heads for text in texts}
                    if origin in longer:
                        spelled |= longer[origin]
                    if len(spelled) > self._most_tied:
                        spelled = set(sorted(spelled)[: self._most_tied])
                    longer[origin] = spelled
            tails = longer
        return tails[START, 0]

    def _forget(self) -> None:
        self._start = _Point({START: frozenset([0])})
        self._points: dict[frozenset[tuple[int, frozenset[int]]], _Point] = {}
        self._verdicts: dict[frozenset[_Arrival], list[int]] = {}
        self._paths = 0

    def _letter(self, source: Source) -> _Letter:
        if source not in self._letters:
            options, pieces = self._machine.choices(source)
            kind = self._kinds.setdefault(options, _Kind(options))
            self._letters[source] = _Letter(kind, pieces, {})
        return self._letters[source]

    def _advance(self, point: _Point, kind: _Kind) -> _Point:
        arriving: dict[int, list[_Arrival]] = defaultdict(list)
        for state, costs in point.frontier.items():
            if state not in kind.leaving:
                self._add_arcs(kind, state)
            for target, added in kind.leaving[state]:
                arriving[target].append((costs, added))
        frontier = {state: self._survivors(arrivals) for state, arrivals in arriving.items()}
        key = frozenset(frontier.items())
        if key not in self._points:
            paths = sum(map(len, frontier.values()))
            if paths > MAX_PATHS:
                raise _past_limit(MAX_PATHS, "partial candidates")
            self._paths += paths
            self._points[key] = _Point(frontier)
        point.next[kind] = self._points[key]
        return point.next[kind]

    def _survivors(self, arrivals: list[_Arrival]) -> frozenset[int]:
        """The costs to keep at a state.

        To add the same to all of them changes no contest. So one arc needs no judging, and states
        whose arcs differ only by such a constant share their verdicts.
        """
        least = min([added for _, added in arrivals])
        shape = frozenset([(costs, added - least) for costs, added in arrivals])
        if shape not in self._verdicts:
            reached = {cost + added for costs, added in arrivals for cost in costs}
            kept = reached if len(shape) == 1 else self._keep(reached)
            self._verdicts[shape] = [cost - least for cost in kept]
        return frozenset([cost + least for cost in self._verdicts[shape]])

    def _add_arcs(self, kind: _Kind, origin: int) -> None:
        ways: dict[int, dict[int, list[tuple[Sequence[str], int]]]] = defaultdict(dict)
        for (state, cost), inserted in self._closure(origin).items():
            for number, option in enumerate(kind.options):
                if step := self._machine.step(state, option.look):
                    target, marks = step
                    total = cost + option.cost + marks
                    ways[target].setdefault(total, []).append((inserted, number))
        kept = [(target, cost) for target, costs in ways.items() for cost in self._keep(costs)]
        for target, cost in kept:
            kind.entering[target].append(_Arc(origin, cost, ways[target][cost]))
        kind.leaving[origin] = kept

    def _origins(self, point: _Point, kind: _Kind, node: Node) -> list[tuple[Node, _Arc]]:
        """The paths at a point that one more segment brings to this node."""
        state, cost = node
        frontier = point.frontier
        found = [
            ((arc.origin, cost - arc.cost), arc)
            for arc in kind.entering[state]
            if cost - arc.cost in frontier.get(arc.origin, ())
        ]
        point.origins[kind][node] = found
        self._paths += len(found)
        return found

    def _spellings(self, letter: _Letter, arc: _Arc) -> list[str]:
        letter.spellings[arc] = [
            text + piece
            for inserted, option in arc.ways
            for text in inserted
            for piece in letter.pieces[option]
        ]
        return letter.spellings[arc]

    def _endings(self, point: _Point) -> dict[int, list[tuple[Node, Sequence[str]]]]:
        """For each whole cost that is kept: the paths to it, and what they insert last."""
        if point.endings is None:
            ends: dict[int, dict[Node, list[str]]] = defaultdict(dict)
            for origin, costs in point.frontier.items():
                for added, inserted in self._ways_out(origin).items():
                    for cost in costs:
                        ends[cost + added][origin, cost] = inserted
            kept = self._keep(ends) if ends else ()
            point.endings = {cost: list(ends[cost].items()) for cost in kept}
        return point.endings

    def _ways_out(self, origin: int) -> dict[int, list[str]]:
        """The costs worth keeping of ending the word from a state, with what is inserted first."""
        if origin not in self._exits:
            ways: dict[int, list[str]] = defaultdict(list)
            for (state, cost), inserted in self._closure(origin).items():
                marks = self._machine.finish(state)
                if marks is not None:
                    ways[cost + marks] += inserted
            self._exits[origin] = {cost: ways[cost] for cost in self._keep(ways)} if ways else {}
        return self._exits[origin]

    def _closure(self, origin: int) -> dict[Node, list[str]]:
        """Where insertions alone lead from a state, and their spellings."""
        if origin in self._closures:
            return self._closures[origin]
        found: dict[int, dict[int, list[str]]] = {origin: {0: [""]}}
        newest = {(origin, 0): [""]}
        length = 0
        while newest:
            # A path with more steps than there are states has a loop, which must have been free.
            if length > len(found):
                raise OlsimError(
                    "Gen can insert segments for ever at no cost, so the candidates that tie have "
                    "no end; add a constraint such as Dep = { dep = true }"
                )
            longer = self._insert_one(newest)
            for (state, cost), texts in longer.items():
                found.setdefault(state, {}).setdefault(cost, []).extend(texts)
            for state in {state for state, _ in longer}:
                found[state] = {cost: found[state][cost] for cost in self._keep(found[state])}
            newest = {node: texts for node, texts in longer.items() if node[1] in found[node[0]]}
            length += 1
        closure = {(state, cost): found[state][cost] for state in found for cost in found[state]}
        self._closures[origin] = closure
        return closure

    def _insert_one(self, paths: dict[Node, list[str]]) -> dict[Node, list[str]]:
        longer: dict[Node, list[str]] = defaultdict(list)
        for (state, cost), texts in paths.items():
            for option, pieces in zip(*self._machine.insertions, strict=True):
                if step := self._machine.step(state, option.look):
                    target, marks = step
                    node = target, cost + option.cost + marks
                    longer[node] += [text + piece for text in texts for piece in pieces]
        return {node: sorted(texts)[: self._most_tied] for node, texts in longer.items()}

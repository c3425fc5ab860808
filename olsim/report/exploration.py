"""An exploration's graph of states, or as much of it as can be drawn."""

from collections import defaultdict
from functools import cached_property
from itertools import zip_longest

from olsim.log.connection import Connection, records
from olsim.report.contents import Row
from olsim.study.wording import extras

MAX_STATES = 60


class Exploration:
    def __init__(self, log: Connection, row: Row) -> None:
        self.log = log
        self.row = row
        self.id = row["exploration_id"]

    def states(self, which: str, most: int) -> list[Row]:
        """Those that meet an SQL condition, the likeliest ends first."""
        sql = f"""FROM explored_states WHERE exploration_id = ? AND {which}
            ORDER BY probability DESC, state LIMIT ?"""
        return records(self.log, sql, self.id, most)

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
    def witness_way(self) -> list[int]:
        """The states through which the witness's forms lead, from a start into a trap."""
        if self.row["witness"] is None:
            return []
        ways = {state: [state] for state, parent in self._parents.items() if parent is None}
        for form in self.row["witness"]:
            moves = self.log.execute(
                """SELECT source, target FROM explored_edges WHERE exploration_id = ?
                AND source IN (SELECT unnest(?)) AND list_contains(forms, ?) ORDER BY ALL""",
                [self.id, list(ways), form],
            ).fetchall()
            moved = {source for source, _ in moves}
            stayed = {state: way for state, way in ways.items() if state not in moved}
            ways = {target: [*ways[source], target] for source, target in moves} | stayed
        traps = {row["state"] for row in self.states("trap", self.row["states"])}
        return next((ways[state] for state in sorted(traps & ways.keys())), [])

    @cached_property
    def drawn(self) -> dict[int, Row]:
        """Every state or, of too many, the witness's, the ways to likely ends, and the first."""
        parents = self._parents
        goals = zip_longest(
            self.states("trap", MAX_STATES), self.states("outcome = 'converged'", MAX_STATES)
        )
        kept = set(self.witness_way[:MAX_STATES])
        for goal in (row["state"] for pair in goals for row in pair if row):
            way = self.way_to(goal)
            if len(kept.union(way)) <= MAX_STATES or not kept:
                kept.update(way[:MAX_STATES])
        room = MAX_STATES if len(parents) <= MAX_STATES else max(MAX_STATES // 2 - len(kept), 0)
        kept.update([state for state in parents if state not in kept][:room])
        among = f"state IN ({', '.join(f'{state:d}' for state in kept)})"
        rows = {row["state"]: row for row in self.states(among, MAX_STATES)}
        return {state: rows[state] for state in parents if state in kept}

    @cached_property
    def edges(self) -> list[Row]:
        """Those between the states that are drawn."""
        return records(
            self.log,
            """FROM explored_edges WHERE exploration_id = $1
            AND source IN (SELECT unnest($2)) AND target IN (SELECT unnest($2))
            ORDER BY source, target""",
            self.id,
            list(self.drawn),
        )

    def way_to(self, state: int) -> list[int]:
        """A path from a start with the fewest changes of state."""
        way = [state]
        while (parent := self._parents[way[-1]]) is not None:
            way.append(parent)
        return way[::-1]

    @cached_property
    def _parents(self) -> dict[int, int | None]:
        """A breadth-first tree, its states in order of distance from a start."""
        edges = self.log.execute(
            """SELECT source, list(target ORDER BY target) FROM explored_edges
            WHERE exploration_id = ? GROUP BY source""",
            [self.id],
        )
        following = defaultdict(list, edges.fetchall())
        queue = sorted(row["state"] for row in self.states('"start"', self.row["states"]))
        parents: dict[int, int | None] = dict.fromkeys(queue)
        for state in queue:
            for target in following[state]:
                if target not in parents:
                    parents[target] = state
                    queue.append(target)
        return parents

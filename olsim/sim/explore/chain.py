"""The Markov chain of a learner: every state that it can reach, over all data and all choices."""

from array import array
from collections.abc import Hashable, Iterator
from operator import gt
from typing import NamedTuple, Protocol

from olsim.learners.chance import Chance
from olsim.ot.bits import each
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.scenario.condition import Community, Condition
from olsim.sim.run.automaton import BLANK, Automaton
from olsim.sim.run.outcome import Outcome
from olsim.sim.run.schedule import Schedule

MAX_STATES = 25_000
MAX_NODES = 250_000
"""A node is a state at some point of a pass, or of the speakers' turns."""
MAX_TRANSITIONS = 3_000_000

Weighted = list[tuple[int, float]]


class Clock(Protocol):
    """What, besides the learner's state, decides the data to come and the end of a run."""

    start: Hashable

    def next(self, now: Hashable) -> Iterator[tuple[int, float, Hashable, Hashable]]:
        """Each datum, its probability, and the clock after a quiet step and after a busy one."""

    def may_end(self, now: Hashable) -> bool:
        """Whether a learner at rest has converged."""

    def is_fresh(self, now: Hashable) -> bool:
        """Whether the data to come owe nothing to those just heard."""


class Sampled:
    """The clock is the position in the speakers' repeating sequence of turns."""

    start: Hashable = 0

    def __init__(self, community: Community) -> None:
        schedule = Schedule([voice._replace(forms=1) for voice in community.voices])
        schedule.end_of_pass(1, MAX_NODES)
        if schedule.steady is None or schedule.steady + schedule.period > MAX_NODES:
            raise _too_large()
        self._speakers, self._turns = schedule.turns(0, schedule.steady + schedule.period)
        self._community = community
        self._steady = schedule.steady

    def next(self, now: Hashable) -> Iterator[tuple[int, float, Hashable, Hashable]]:
        assert isinstance(now, int)
        speaker = self._community.speakers[self._speakers[now]]
        turn = self._turns[now]
        later = now + 1 if now + 1 < len(self._turns) else self._steady
        if turn < 0:
            yield speaker.opening[turn], 1.0, later, later
            return
        total = sum(speaker.frequencies)
        for form, frequency in zip(speaker.forms, speaker.frequencies, strict=True):
            for datum, p in _heard(self._community, form, speaker.noise):
                yield datum, p * frequency / total, later, later

    def may_end(self, now: Hashable) -> bool:
        return True

    def is_fresh(self, now: Hashable) -> bool:
        return isinstance(now, int) and now >= self._steady


class Reshuffled:
    """The clock is the set of forms left in this pass, and whether the pass has been busy."""

    start: Hashable = (0, True)

    def __init__(self, community: Community) -> None:
        if len(community.speakers) > 1 or community.speakers[0].opening:
            raise OlsimError("reshuffled order can be explored for one speaker with no opening")
        self._community, self._speaker = community, community.speakers[0]
        if 1 << len(self._speaker.forms) > MAX_NODES:
            raise _too_large()

    def next(self, now: Hashable) -> Iterator[tuple[int, float, Hashable, Hashable]]:
        assert isinstance(now, tuple)
        left, busy = now if now[0] else ((1 << len(self._speaker.forms)) - 1, False)
        for i in each(left):
            for datum, p in _heard(self._community, self._speaker.forms[i], self._speaker.noise):
                yield datum, p / left.bit_count(), (left ^ 1 << i, busy), (left ^ 1 << i, True)

    def may_end(self, now: Hashable) -> bool:
        return now == (0, False)

    def is_fresh(self, now: Hashable) -> bool:
        return now in ((0, False), (0, True))


class Ending(NamedTuple):
    outcome: Outcome
    state: int
    probability: float


class Chain:
    """Nodes are numbered breadth first, so following `parents` gives a shortest way to one."""

    def __init__(self, condition: Condition) -> None:
        if condition.learner.gradual:
            raise OlsimError(
                "a gradual learner's ranking values and noise are continuous, so its states "
                "cannot be listed; sample them with olsim sweep"
            )
        community = condition.community
        self.automaton = Automaton(condition.learner, community.data, len(community.meant))
        self.clock: Clock = (Reshuffled if condition.order == "reshuffled" else Sampled)(community)
        self.nodes: list[tuple[int, Hashable]] = []
        self.parents: list[tuple[int, int] | None] = []
        """The node and the datum by which each node was first reached."""
        self.sources, self.targets, self.data = array("q"), array("q"), array("q")
        self.probabilities = array("d")
        self.endings: dict[int, list[Ending]] = {}
        self._numbers: dict[tuple[int, Hashable], int] = {}
        self._branches: dict[tuple[int, int], list[tuple[int, int, float]]] = {}
        self.starts: Weighted = [
            (self._node(state, self.clock.start, None), p)
            for state, _, p in self.branches(BLANK, self.automaton.START)
        ]
        for number, (state, now) in enumerate(self.nodes):  # which grows as it is walked
            self._expand(number, state, now)

    def branches(self, state: int, datum: int) -> list[tuple[int, int, float]]:
        """The next state, reaction and probability for each sequence of the learner's choices."""
        if (state, datum) not in self._branches:
            found, scripts = [], [_Script([])]
            while scripts:
                script = scripts.pop()
                found.append((*self.automaton.move(state, datum, script), script.probability))
                scripts += script.others
                if len(found) + len(scripts) > MAX_STATES:
                    raise _too_large()
            self._branches[state, datum] = found
        return self._branches[state, datum]

    def _expand(self, number: int, state: int, now: Hashable) -> None:
        automaton = self.automaton
        if automaton.halted[state] or (self.clock.may_end(now) and automaton.at_rest(state)):
            self.endings[number] = [
                Ending(Outcome[automaton.states[final].halted or "converged"], final, p)
                for final, _, p in self.branches(state, automaton.CONCLUDE)
            ]
            return
        for datum, heard, if_quiet, if_busy in self.clock.next(now):
            for after, reaction, drawn in self.branches(state, datum):
                later = if_busy if after != state or automaton.erred[reaction] else if_quiet
                self.sources.append(number)
                self.targets.append(self._node(after, later, (number, datum)))
                self.data.append(datum)
                self.probabilities.append(heard * drawn)
        sizes = len(automaton.states), len(self.nodes), len(self.sources)
        if any(map(gt, sizes, (MAX_STATES, MAX_NODES, MAX_TRANSITIONS))):
            raise _too_large()

    def _node(self, state: int, now: Hashable, parent: tuple[int, int] | None) -> int:
        number = self._numbers.setdefault((state, now), len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append((state, now))
            self.parents.append(parent)
        return number


class _Script(Chance):
    """Makes the given choices, then first choices, and notes the scripts that it passes over."""

    def __init__(self, script: list[int], probability: float = 1.0) -> None:
        super().__init__()
        self.script, self.probability = script, probability
        self.others: list[_Script] = []

    def draw(self, count: int, earlier: int) -> int:
        if earlier == len(self.script):
            self.probability /= count
            self.others += [_Script([*self.script, i], self.probability) for i in range(1, count)]
            self.script.append(0)
        return self.script[earlier]


def _heard(community: Community, form: int, noise: float) -> Weighted:
    slips = community.slips[form]
    options = [(form, 1 - noise), *((slip, noise / len(slips)) for slip in slips)]
    return [(datum, p) for datum, p in options if p]


def _too_large() -> TooLargeError:
    return TooLargeError(
        f"this is too large to explore exactly: the limits are {MAX_STATES:,} states "
        f"({MAX_NODES:,} counting the position in a pass) and {MAX_TRANSITIONS:,} transitions; "
        "sample it with olsim sweep"
    )

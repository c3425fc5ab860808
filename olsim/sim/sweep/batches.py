"""Cutting a plan's runs into batches."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from olsim.sim.sweep.plan import Plan

_SECONDS = 1.0
"""What a batch aims to take: long enough to be worth sending, and little to lose to a kill."""
_MOST_STEPS = 2_000_000
_MOST_STRETCH = 4
_MOST_RUNS = 50_000
_GROWTH = 16
"""How many times larger than the last a batch may be."""
_FIRST_RUNS = 2
"""For a learner that has not been timed, which may take seconds over one."""
_BORROWED_RUNS = 32
"""For a learner timed only in another condition, where it may have been much faster."""
_ROUNDING = 1e-9


class Piece(NamedTuple):
    """Some consecutive runs of a condition. `start` counts from the condition's first run."""

    condition: int
    start: int
    size: int


class Cost(NamedTuple):
    piece: Piece
    seconds: float
    steps: int


class Batcher:
    """Hands out batches, sized by what each condition's runs have cost so far.

    The sizes depend on the machine, but no run depends on the batch that it is in.
    """

    def __init__(self, plan: Plan, pieces: Iterable[Piece]) -> None:
        self.todo = deque(pieces)
        self.taken = 0
        """How many batches have been handed out."""
        self._plan = plan
        # Chains hear in step only within a generation, so a batch needs longer to have as many.
        society = plan.society
        stretch = min(society.generations, _MOST_STRETCH) if society else 1
        self._seconds = _SECONDS * stretch
        self._most_steps = _MOST_STEPS * stretch
        self._runs_in_each = society.agents if society else 1
        self._condition_sizes: dict[int, int] = {}
        self._learner_sizes: dict[str, int] = {}

    def take(self) -> list[Piece]:
        """A batch. It has several pieces if the first fills only a share of it."""
        self.taken += 1
        batch = []
        share_left = 1.0
        while self.todo:
            condition, start, size = self.todo[0]
            fits = int(share_left * self._size(condition) + _ROUNDING)
            if not fits:
                break
            batch.append(Piece(condition, start, min(size, fits)))
            if size > fits:
                self.todo[0] = Piece(condition, start + fits, size - fits)
                break
            self.todo.popleft()
            share_left -= size / self._size(condition)
        return batch

    def learn(self, costs: Iterable[Cost]) -> None:
        for piece, seconds, steps in costs:
            condition = self._plan.conditions[piece.condition]
            if stream := condition.community.stream:  # it is shuffled however soon the runs end
                steps = max(steps, piece.size * len(stream.data))
            scale = min(self._seconds / max(seconds, _ROUNDING), self._most_steps / max(steps, 1))
            affordable = max(1, int(piece.size * scale))
            self._condition_sizes[piece.condition] = min(
                affordable, piece.size * _GROWTH, _MOST_RUNS
            )
            learner = self._plan.planned[piece.condition].learner
            self._learner_sizes[learner] = min(affordable, _BORROWED_RUNS)

    def _size(self, condition: int) -> int:
        """The runs of this condition that would fill a batch."""
        if condition in self._condition_sizes:
            return self._condition_sizes[condition]
        guess = self._learner_sizes.get(self._plan.planned[condition].learner, _FIRST_RUNS)
        steps = self._plan.conditions[condition].budget * self._runs_in_each
        return max(1, min(guess, self._most_steps // steps))


def pieces_of(plan: Plan, missing: Iterable[tuple[int, int, int]]) -> list[Piece]:
    """The work that is left, given the stretches of runs that are.

    A chain is done all at once, so the first agent's run stands for it.
    """
    society = plan.society
    if society is None:
        return [Piece(*stretch) for stretch in missing]
    return [
        Piece(condition, start, min(size, society.chains - start))
        for condition, start, size in missing
        if condition % society.generations == 0 and start < society.chains
    ]

"""Cutting a plan's runs into batches, and simulating one batch, here or in a worker."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

import msgspec

from olsim.learners.base import Learner
from olsim.scenario import Scenario
from olsim.sim.run.chunk import LastChunk
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.plan import Cell, Plan

T = TypeVar("T")

_SECONDS, _FORMS, _RUNS, _FIRST_RUNS, _GROWTH = 1.0, 2_000_000, 50_000, 32, 16
"""A batch aims at this much time, within these bounds, which keep memory flat."""


class Piece(NamedTuple):
    """Some consecutive runs of a cell. `start` counts from the cell's first run."""

    cell: int
    start: int
    size: int


class Cost(NamedTuple):
    piece: Piece
    seconds: float
    forms: int


class Batcher:
    """Hands out batches, sized by what each cell's runs have cost so far.

    The sizes depend on the machine, but no run depends on the batch that it is in.
    """

    def __init__(self, pieces: Iterable[Piece], budgets: list[int]) -> None:
        self.todo = deque(pieces)
        self._sizes = [max(1, min(_FIRST_RUNS, _FORMS // budget)) for budget in budgets]

    def take(self) -> list[Piece]:
        batch, room = [], 1.0
        while self.todo and (fits := int(room * self._sizes[self.todo[0].cell] + 1e-9)):
            cell, start, count = self.todo.popleft()
            batch.append(Piece(cell, start, min(count, fits)))
            room -= batch[-1].size / self._sizes[cell]
            if count > fits:
                self.todo.appendleft(Piece(cell, start + fits, count - fits))
                break
        return batch

    def learn(self, costs: Iterable[Cost]) -> None:
        for (cell, _, count), seconds, forms in costs:
            scale = min(_GROWTH, _SECONDS / max(seconds, 1e-6), _FORMS / max(forms, 1))
            self._sizes[cell] = max(1, min(int(count * scale), _RUNS))


@dataclass(frozen=True)
class Job(Generic[T]):
    """A batch, with all that a worker needs in order to simulate it."""

    fingerprint: str
    document: bytes
    classes: Mapping[str, type[Learner]]
    pieces: list[tuple[Piece, Cell]]
    steps: bool
    probe: bool
    finish: Callable[[Piece, LastChunk, Simulator], T]
    """Puts each piece's runs in the form in which they go back."""

    def __call__(self, bench: "Bench | None" = None) -> tuple[list[T], list[Cost]]:
        if bench is None:
            bench = getattr(_worker, "bench", None)
            if bench is None or bench.fingerprint != self.fingerprint:
                scenario = Scenario.load(msgspec.json.decode(self.document))
                bench = _worker.bench = Bench(scenario, self.fingerprint)
        results, costs = [], []
        for piece, cell in self.pieces:
            began, first = perf_counter(), cell.first + piece.start
            simulator = bench.simulator(piece.cell, cell, self.classes[cell.learner])
            runs = simulator.run(
                range(first, first + piece.size), steps=self.steps, probe=self.probe
            )
            results.append(self.finish(piece, runs, simulator))
            costs.append(Cost(piece, perf_counter() - began, int(runs.summaries.steps.sum())))
        return results, costs

    @classmethod
    def of(
        cls, plan: Plan, batch: list[Piece], finish: Callable[[Piece, LastChunk, Simulator], T]
    ) -> "Job[T]":
        pieces = [(piece, plan.cells[piece.cell]) for piece in batch]
        steps, probe = not plan.summary_only, plan.kind == "run"
        return cls(plan.fingerprint, plan.document, plan.classes, pieces, steps, probe, finish)


class Bench:
    """Keeps the scenario and the latest cell's simulator warm from one batch to the next."""

    def __init__(self, scenario: Scenario, fingerprint: str) -> None:
        self.scenario, self.fingerprint = scenario, fingerprint
        self._latest: tuple[int, type[Learner], Simulator] | None = None
        self._schedules = lru_cache(maxsize=1)(Schedule)

    def simulator(self, number: int, cell: Cell, learner: type[Learner]) -> Simulator:
        if self._latest is None or self._latest[:2] != (number, learner):
            condition = self.scenario.vary(cell.parameters).condition(cell.learner, learner)
            self._latest = number, learner, Simulator(condition, self._schedules)
        return self._latest[2]


_worker = threading.local()  # a dask worker runs several jobs at once, in threads

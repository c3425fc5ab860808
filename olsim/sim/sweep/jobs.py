"""Simulating one batch, here or in a worker."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from time import perf_counter
from typing import Generic, Self, TypeVar

from olsim import diagnostics
from olsim.ot.con import Con
from olsim.scenario import Scenario
from olsim.sim.run.chunk import Chunk
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.batches import Cost, Piece
from olsim.sim.sweep.plan import Plan, PlannedCondition
from olsim.sim.sweep.shipping import Classes

T = TypeVar("T")

Pack = Callable[[int, int, Chunk, Con], T]
"""Puts a chunk in the form in which it goes back, given its piece's condition and start."""


class Bench:
    """Keeps the scenario and the latest condition's simulator warm from one batch to the next."""

    def __init__(self, scenario: Scenario, classes: Classes) -> None:
        self.scenario = scenario
        self.classes = classes
        self._simulators: dict[int, Simulator] = {}
        self._schedules = lru_cache(maxsize=1)(Schedule)

    def simulator(self, number: int, planned: PlannedCondition, planned_runs: int) -> Simulator:
        if number not in self._simulators:
            scenario = self.scenario.vary(planned.parameters)
            condition = scenario.condition(planned.learner, self.classes[planned.learner])
            self._simulators = {number: Simulator(condition, self._schedules, planned_runs)}
        return self._simulators[number]


@dataclass(frozen=True)
class Job(Generic[T]):
    """A batch, with its part of the plan."""

    batch: int
    pieces: list[tuple[Piece, PlannedCondition]]
    planned_runs: Mapping[str, int]
    """Each learner's runs in the whole plan, which tell whether to compile it."""
    steps: bool
    probe: bool
    pack: Pack[T]
    first_condition_id: int
    """What diagnostics call the plan's first condition."""
    costs: list[Cost] = field(default_factory=list)
    """Filled in as the pieces are done."""

    @classmethod
    def of(
        cls, plan: Plan, batch: int, pieces: list[Piece], pack: Pack[T], first_condition_id: int
    ) -> Self:
        return cls(
            batch,
            [(piece, plan.planned[piece.condition]) for piece in pieces],
            planned_runs=plan.runs_by_learner,
            steps=not plan.summary_only,
            probe=plan.kind == "run",
            pack=pack,
            first_condition_id=first_condition_id,
        )

    def results(self, bench: Bench) -> Iterator[list[T]]:
        """Packed chunks, as they are made. Those of one list are logged together or not at all."""
        for piece, planned in self.pieces:
            with diagnostics.context(condition=self.first_condition_id + piece.condition):
                yield from self._simulate(piece, planned, bench)

    def _simulate(self, piece: Piece, planned: PlannedCondition, bench: Bench) -> Iterator[list[T]]:
        seconds = 0.0
        steps = 0
        began = perf_counter()
        simulator = bench.simulator(piece.condition, planned, self.planned_runs[planned.learner])
        first = planned.first + piece.start
        indices = range(first, first + piece.size)
        for chunk in simulator.chunks(indices, steps=self.steps, probe=self.probe):
            if isinstance(chunk.reactions, dict):
                kinds = {type(event) for events in chunk.reactions.values() for event in events}
                simulator.condition.learner.require_declared(kinds)
            packed = self.pack(piece.condition, piece.start, chunk, simulator.condition.learner.con)
            if chunk.summaries is not None:
                steps = int(chunk.summaries.steps.sum())
            seconds += perf_counter() - began
            yield [packed]
            began = perf_counter()
        if stream := simulator.condition.community.stream:  # it is shuffled however soon they end
            steps = max(steps, piece.size * len(stream.data))
        self.costs.append(Cost(piece, seconds, steps))
        diagnostics.trace(
            "runs simulated", learner=planned.learner, runs=piece.size, seconds=round(seconds, 3)
        )

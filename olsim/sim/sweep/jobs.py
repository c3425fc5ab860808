"""Simulating one batch, here or in a worker."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from time import perf_counter
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from olsim import activity, diagnostics
from olsim.learners.base import Learner
from olsim.ot.con import Con
from olsim.scenario import Scenario
from olsim.scenario.condition import Condition
from olsim.scenario.society import Society
from olsim.sim.run.chunk import Chunk, Part
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.batches import Cost, Piece
from olsim.sim.sweep.plan import Plan, PlannedCondition

if TYPE_CHECKING:
    from olsim.sim.evolve.school import School

T = TypeVar("T")

Pack = Callable[[int, int, Chunk, Con], T]
"""Puts a chunk in the form in which it goes back, given its piece's condition and start."""


class Bench:
    """Keeps the scenario and the latest condition's simulator warm from one batch to the next."""

    def __init__(self, scenario: Scenario, classes: Mapping[str, type[Learner]]) -> None:
        self.scenario = scenario
        self.classes = classes
        self.con = scenario.universe.con
        """That of the latest condition, whose faithfulness constraints may be its own."""
        self._simulators: dict[int, Simulator] = {}
        self._schools: dict[int, School] = {}
        self._schedules = lru_cache(maxsize=1)(Schedule)

    def simulator(self, number: int, planned: PlannedCondition, planned_runs: int) -> Simulator:
        if number not in self._simulators:
            _, condition = self._load(planned)
            self._simulators = {number: Simulator(condition, self._schedules, planned_runs)}
        return self._simulators[number]

    def school(self, number: int, planned: PlannedCondition, planned_runs: int) -> "School":
        from olsim.sim.evolve.school import School

        if number not in self._schools:
            self._schools = {number: School(*self._load(planned), planned_runs)}
        return self._schools[number]

    def _load(self, planned: PlannedCondition) -> tuple[Scenario, Condition]:
        scenario = self.scenario.vary(planned.parameters)
        self.con = scenario.universe.con
        return scenario, scenario.condition(planned.learner, self.classes[planned.learner])


@dataclass(frozen=True)
class Job(Generic[T]):
    """A batch, with its part of the plan."""

    batch: int
    pieces: list[tuple[Piece, PlannedCondition]]
    planned_runs: Mapping[str, int]
    """Each learner's runs in the whole plan, which tell whether to compile it."""
    steps: bool
    probe: bool
    society: Society | None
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
            society=plan.society,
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
        for parts in self._parts(piece, planned, bench):
            packed = []
            for later, start, chunk in parts:
                packed.append(self.pack(piece.condition + later, start, chunk, bench.con))
                if chunk.summaries is not None:
                    steps += int(chunk.summaries.steps.sum())
            seconds += perf_counter() - began
            yield packed
            began = perf_counter()
        self.costs.append(Cost(piece, seconds, steps))
        diagnostics.trace(
            "runs simulated", learner=planned.learner, runs=piece.size, seconds=round(seconds, 3)
        )

    def _parts(self, piece: Piece, planned: PlannedCondition, bench: Bench) -> Iterator[list[Part]]:
        """Under evolve a piece is some chains, and is named by their first generation."""
        runs = self.planned_runs[planned.learner]
        indices = range(planned.first + piece.start, planned.first + piece.start + piece.size)
        activity.report("starts", learner=planned.learner)
        if self.society:
            from olsim.sim.evolve import lineage

            school = bench.school(piece.condition, planned, runs)
            yield from lineage.parts(school, self.society, indices, steps=self.steps)
            return
        simulator = bench.simulator(piece.condition, planned, runs)
        for chunk in simulator.chunks(indices, steps=self.steps, probe=self.probe):
            yield [Part(0, piece.start, chunk)]

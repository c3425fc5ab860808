"""Agents as SimPy processes: each is born, listens to adults, grows up, speaks and dies.

All chains have the same births and deaths, so one process stands for its agent in each of many.
Who listens to whom, what is said and what is learned differ from chain to chain.
"""

from collections.abc import Container, Generator, Iterator
from enum import IntEnum
from math import ceil, inf
from typing import NamedTuple

import numpy as np
import simpy

from olsim.scenario.society import Society
from olsim.sim.evolve.adults import Adults
from olsim.sim.evolve.child import Child
from olsim.sim.evolve.school import School
from olsim.sim.run.chunk import Chunk

_Process = Generator[simpy.Event, None, None]


class _Phase(IntEnum):
    """The order of what happens at one moment. So no child is ever left without an adult."""

    GROWING_UP = 0
    DYING = 1
    BEING_BORN = 2


class Episode(NamedTuple):
    """Some steps of one agent, in each of the chains."""

    agent: int
    chunk: Chunk


class Population:
    """Agents are numbered from 0 in order of birth, and are born at even intervals.

    Time is in ticks. A birth comes every `budget` ticks, and a child hears a form every
    `population` ticks. So each grows up just as the agent a generation younger is born.
    """

    def __init__(
        self, school: School, society: Society, chains: range, *, steps: Container[int], cuts: bool
    ) -> None:
        """The agents in `steps` have theirs recorded. With `cuts`, a long life comes in parts."""
        self._school = school
        self._society = society
        self._chains = np.arange(chains.start, chains.stop)
        self._steps = steps
        self._cuts = cuts
        self._budget = school.condition.budget
        self._adults = Adults(society.adults, len(chains))
        self._lives: dict[int, simpy.Process] = {}
        self._episodes: list[Episode] = []
        self._env = simpy.Environment()
        self._env.process(self._give_birth())

    def __iter__(self) -> Iterator[Episode]:
        while self._env.peek() < inf:
            self._env.step()
            yield from self._episodes
            self._episodes.clear()

    def _give_birth(self) -> _Process:
        for agent in range(self._society.agents):
            yield self._until(self._birth(agent), _Phase.BEING_BORN)
            self._lives[agent] = self._env.process(self._live(agent))

    def _live(self, agent: int) -> _Process:
        yield from self._grow_up(agent)
        yield self._until(self._death(agent), _Phase.DYING)
        self._adults.lose_oldest()
        del self._lives[agent]

    def _grow_up(self, agent: int) -> _Process:
        population = self._society.population
        grown_up = self._until(self._birth(agent + population), _Phase.GROWING_UP)
        child = Child(self._school, self._society, self._chains, agent, steps=agent in self._steps)
        if self._society.generation(agent) == 1:
            yield from self._listen(child, self._budget)
        while child.forms < self._budget:
            # Until one of its teachers dies, nothing can change what the child will hear.
            oldest = child.choose_teachers(self._adults)
            before_death = ceil((self._death(oldest) - self._birth(agent)) / population)
            yield from self._listen(child, min(before_death, self._budget))
            if before_death < self._budget:
                yield self._lives[oldest]
        yield grown_up
        self._episodes.append(Episode(agent, child.join(self._adults)))

    def _listen(self, child: Child, forms: int) -> _Process:
        while child.forms < forms:
            if child.must_be_cut or (self._cuts and child.full):
                self._episodes.append(Episode(child.agent, child.cut()))
                yield self._env.timeout(0)  # for the episode to be taken
            child.listen(self._adults, forms)

    def _birth(self, agent: int) -> int:
        return agent * self._budget

    def _death(self, agent: int) -> int:
        return self._birth(agent + self._society.population + self._society.adults)

    def _until(self, tick: int, phase: _Phase) -> simpy.Event:
        return self._env.timeout(tick * len(_Phase) + phase - self._env.now)

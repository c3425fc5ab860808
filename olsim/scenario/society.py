"""The [evolve] table of a scenario: how many learners there are, and who listens to whom."""

from typing import Annotated, NamedTuple

import msgspec

from olsim.scenario.section import Section

GENERATION = "evolve.generation"
"""The key by which a condition says which generation it is."""

MAX_GENERATIONS = 10_000
MAX_POPULATION = 10_000
MAX_CHAINS = 100_000_000
_MOST_TEACHERS = 100
_LONGEST_LIFE = 100


class Society(NamedTuple):
    generations: int = 10
    chains: int = 100
    population: int = 1
    """The agents of one generation of one chain."""
    teachers: int = 3
    """How many adults a child listens to at a time."""
    lifespan: int = 1
    """For how many generations an adult speaks."""

    @classmethod
    def of(cls, top: Section) -> "Society":
        section = top.section("evolve").only(*cls._fields, "generation", "languages")
        limits = cls(MAX_GENERATIONS, MAX_CHAINS, MAX_POPULATION, _MOST_TEACHERS, _LONGEST_LIFE)
        return cls._make(
            section.get(key, Annotated[int, msgspec.Meta(ge=1, le=most)], default)
            for key, default, most in zip(cls._fields, cls(), limits, strict=True)
        )

    @property
    def agents(self) -> int:
        """Of one chain."""
        return self.generations * self.population

    @property
    def adults(self) -> int:
        """How many are alive at a time."""
        return self.population * self.lifespan

    @property
    def places(self) -> int:
        """For teachers. Where there is one adult, more places would change nothing."""
        return self.teachers if self.adults > 1 else 1

    def generation(self, agent: int) -> int:
        return agent // self.population + 1

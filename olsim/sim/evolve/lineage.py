"""Chains as the log takes them: a run for each agent, and a condition for each generation.

Runs are numbered by agent, and then by chain.
"""

from collections.abc import Iterator
from dataclasses import replace

from olsim.scenario.society import Society
from olsim.sim.evolve.population import Population
from olsim.sim.evolve.school import School
from olsim.sim.run.chunk import NO_PROBES, NO_TURNS, Chunk, LastChunk, Part


def parts(school: School, society: Society, chains: range, *, steps: bool) -> Iterator[list[Part]]:
    """Steps as they come, and at the end all the summaries: a chain counts only when whole."""
    recorded = range(society.agents if steps else 0)
    summaries = []
    sayings = dict.fromkeys(school.repertoire.original.sayings)
    for agent, chunk in Population(school, society, chains, steps=recorded, cuts=True):
        start = agent % society.population * society.chains + chains.start
        part = Part(society.generation(agent) - 1, start, chunk)
        if not isinstance(chunk, LastChunk):
            yield [part]
            continue
        sayings |= dict.fromkeys(chunk.sayings)
        if steps:
            early = Chunk(
                None,
                [],
                NO_PROBES,
                chunk.turns,
                chunk.steps,
                chunk.reactions,
                chunk.said_by,
                chunk.data,
            )
            yield [part._replace(chunk=early)]
        late = LastChunk(
            chunk.summaries, chunk.scores, chunk.probes, NO_TURNS, None, {}, teachers=chunk.teachers
        )
        summaries.append(part._replace(chunk=late))
    first = summaries[0]
    yield [first._replace(chunk=replace(first.chunk, sayings=list(sayings))), *summaries[1:]]


def life(school: School, society: Society, generation: int, index: int) -> LastChunk:
    """One agent's run in one chunk, for which all that came before it is lived again."""
    member, chain = divmod(index, society.chains)
    agent = (generation - 1) * society.population + member
    chains = range(chain, chain + 1)
    while True:
        # A life is cut where new forms arise in it. The second time, none is new.
        episodes = Population(school, society, chains, steps=[agent], cuts=False)
        own = (episode.chunk for episode in episodes if episode.agent == agent)
        first = next(own)
        if isinstance(first, LastChunk):
            return first
        next(chunk for chunk in own if isinstance(chunk, LastChunk))

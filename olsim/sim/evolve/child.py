"""One agent's learning, in each of some chains."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from olsim.scenario.society import Society
from olsim.sim.evolve.adults import Adults
from olsim.sim.evolve.idiolects import Language
from olsim.sim.evolve.school import School
from olsim.sim.run.chunk import NOTHING, Chunk, Integers, Ints, LastChunk, Teachers
from olsim.sim.run.draws import Stream, keys, word
from olsim.sim.run.score import Score
from olsim.sim.run.speech import Speech

_Chunk = TypeVar("_Chunk", bound=Chunk)

_AGENT_BITS = 32
"""An agent's draws are those of the run whose index has the agent above the chain."""
_NO_ONE = -1


class Child:
    """The first generation hears the scenario. Any other hears teachers, drawn from the adults."""

    def __init__(
        self, school: School, society: Society, chains: Ints, agent: int, *, steps: bool
    ) -> None:
        self.agent = agent
        self.forms = 0
        """How many have been said to it."""
        self._school = school
        self._society = society
        self._steps = steps
        self._generation = society.generation(agent)
        self._runs = chains + (agent << _AGENT_BITS)
        self._simulator = school.simulator(self._generation)
        self._cohort = self._simulator.cohort(self._runs, steps=steps)
        self._seed = school.condition.seed
        self._scenario = Speech(
            school.condition.community, "sampled", self._seed, self._simulator.schedule, self._runs
        )
        self._spell_starts: list[int] = []
        """After how many forms it chose teachers."""
        self._spells: list[Ints] = []
        """Its teachers from then on: a row for each place, and a column for each chain."""

    @property
    def full(self) -> bool:
        return self._cohort.full

    @property
    def must_be_cut(self) -> bool:
        """Whether adults have begun to say forms that its simulator does not know."""
        outdated = self._simulator is not self._school.simulator(self._generation)
        return outdated and bool(len(self._cohort.live))

    def choose_teachers(self, adults: Adults) -> int:
        """Fill the places of those who have died, and give the oldest that it now has."""
        places = self._society.places
        former = self._spells[-1] if self._spells else np.full((places, len(self._runs)), _NO_ONE)
        # A draw belongs to its place and to the teacher that it replaces, and not to the batch.
        numbers = (former - _NO_ONE) * places + np.arange(places)[:, None]
        draws = word(keys(self._seed, self._runs, Stream.TEACHER), numbers.astype(np.uint64))
        chosen = adults.alive.start + (draws % len(adults.alive)).astype(np.int64)
        self._spell_starts.append(self.forms)
        self._spells.append(np.where(former < adults.alive.start, chosen, former))
        return int(self._spells[-1].min())

    def listen(self, adults: Adults, forms: int) -> None:
        """Hear one block, of no more than brings it to this many forms."""
        live = self._cohort.live
        if not len(live):
            self.forms = forms
            return
        stop = min(self._cohort.next_stop(), forms)
        if self._generation == 1:
            data = self._scenario.block(self.forms, stop, live)
        else:
            steps = np.arange(self.forms + 1, stop + 1)[:, None]
            draws = word(keys(self._seed, self._runs[live], Stream.ORDER), steps.astype(np.uint64))
            data = adults.say(self._spells[-1][self._place(steps, live), live], live, draws)
        self._simulator.hear(self._cohort, data)
        self.forms = stop

    def cut(self) -> Chunk:
        self._simulator = self._school.simulator(self._generation)
        return self._explained(self._simulator.cut(self._cohort, steps=self._steps))

    def join(self, adults: Adults) -> LastChunk:
        """Become one of the adults, and give the last chunk."""
        chunk = self._cohort.last_chunk()
        finals, chosen = np.unique(chunk.summaries.score, return_inverse=True)
        scores = list(chunk.scores)
        idiolects = []
        languages = {}
        for number in finals.tolist():
            aliases, language = self._school.speech(self._cohort.states[number])
            idiolects.append(aliases)
            languages[language.name] = language
            scores[number] = self._with_language(scores[number], language)
        adults.welcome(idiolects, chosen)
        sayings = [saying for language in languages.values() for saying in language.sayings]
        teachers = self._teachers(chunk.summaries.forms)
        return self._explained(replace(chunk, scores=scores, sayings=sayings, teachers=teachers))

    def _with_language(self, score: Score, language: Language) -> Score:
        condition = self._school.condition
        same = language is self._school.repertoire.original
        if condition.tolerance is not None and self._school.varies:
            assert score.distance is not None
            same = score.distance <= condition.tolerance
        return score._replace(same_mapping=same, speaks=language.name)

    def _place(self, steps: Integers, runs: Integers) -> Integers:
        """Which of a run's teachers speaks at a step."""
        if self._society.places == 1:
            return np.zeros_like(runs)
        draws = word(keys(self._seed, self._runs, Stream.TURN)[runs], steps.astype(np.uint64))
        return (draws % self._society.places).astype(np.int64)

    def _explained(self, chunk: _Chunk) -> _Chunk:
        """With the data that the scenario lacks and, if there is any doubt, who said each form."""
        if not chunk.steps or self._generation == 1:
            return chunk
        run, step, datum, _ = chunk.steps
        known = len(self._school.condition.community.data)
        new = np.flatnonzero(np.bincount(datum[datum >= known])).tolist()
        chunk = replace(chunk, data={n: self._school.repertoire.data[n] for n in new})
        if self._society.adults == 1:
            return chunk
        spell = np.searchsorted(self._spell_starts, step) - 1
        teachers = np.stack(self._spells)[spell, self._place(step, run), run]
        return replace(chunk, said_by=np.where(datum == NOTHING, NOTHING, self._lag(teachers)))

    def _teachers(self, forms: Ints) -> Teachers | None:
        """Those of each spell in which a run heard something."""
        if self._generation == 1 or self._society.adults == 1:
            return None
        spells = np.stack(self._spells)
        starts = np.array(self._spell_starts)[:, None]
        ends = np.minimum(np.append(starts[1:], self.forms)[:, None], forms)
        spell, place, run = np.nonzero(np.broadcast_to((starts < ends)[:, None], spells.shape))
        agents = self._society.agents
        run, teachers = np.divmod(np.unique(run * agents + spells[spell, place, run]), agents)
        return Teachers(run, self._lag(teachers))

    def _lag(self, teachers: Ints) -> Ints:
        """By how much each one's run number is lower than that of its pupil."""
        return (self.agent - teachers) * self._society.chains

"""What all the agents of one learner share, from one batch of chains to the next."""

from dataclasses import replace

from olsim.learners.lexicon import Lexicon
from olsim.learners.state import State
from olsim.ot.grammars.base import Grammar
from olsim.scenario import Scenario
from olsim.scenario.condition import Condition, Speaker
from olsim.sim.evolve.adults import Aliases
from olsim.sim.evolve.idiolects import Language, Repertoire
from olsim.sim.run.simulator import Simulator

ADULT = "adult"
"""The one speaker of a later generation's condition, who stands for all its teachers."""

_IDIOLECTS_KEPT = 20_000


class School:
    """`planned` is how many agents the whole job has."""

    def __init__(self, scenario: Scenario, condition: Condition, planned: int = 1) -> None:
        self.condition = condition
        self.repertoire = Repertoire(scenario, condition)
        self.varies = condition.community.varies
        self._planned = planned
        self._first = Simulator(condition, planned=planned)
        self._later = Simulator(later_condition(condition), planned=planned)
        self._spoken: dict[tuple[Grammar, Lexicon], tuple[Aliases, Language]] = {}

    def simulator(self, generation: int) -> Simulator:
        """One that knows every datum that has been said so far."""
        if generation == 1:
            return self._first
        later = self._later.condition
        if len(later.community.data) < len(self.repertoire.data):
            community = replace(later.community, data=tuple(self.repertoire.data))
            self._later = Simulator(replace(later, community=community), planned=self._planned)
        return self._later

    def speech(self, state: State) -> tuple[Aliases, Language]:
        """What a learner that ends in this state goes on to say."""
        key = state.grammar, state.lexicon
        if key not in self._spoken:
            if len(self._spoken) > _IDIOLECTS_KEPT or self.condition.learner.continuous:
                self._spoken.clear()
            idiolect = self.repertoire.of_state(state)
            self._spoken[key] = Aliases.of(idiolect), idiolect.language
        return self._spoken[key]


def later_condition(first: Condition) -> Condition:
    """That of a generation after the first. Its runs are still scored on the scenario's data."""
    community = first.community
    adult = Speaker(ADULT, tuple(range(len(community.meant))), tuple(community.frequencies))
    return replace(first, community=replace(community, speakers=(adult,)))

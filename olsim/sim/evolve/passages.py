"""The exact Markov chain over languages: the chance that a teacher of one yields each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from olsim.learners.state import State
from olsim.ot.errors import TooLargeError
from olsim.scenario import Scenario
from olsim.scenario.condition import Condition, Speaker
from olsim.sim.evolve.idiolects import Idiolect, Language, Repertoire
from olsim.sim.evolve.school import ADULT
from olsim.sim.explore import limits, solving
from olsim.sim.explore.chain import Chain
from olsim.sim.run.automaton import Automaton
from olsim.sim.run.chunk import Floats

MAX_IDIOLECTS = 1000

_DIGITS = 12
_SQUARINGS = 64
"""Enough for the rarest change that is told from none to have had its effect."""


@dataclass(frozen=True)
class Passages:
    """Where a grammar leaves a choice, it is a way of speaking that no typology has.

    Such mixtures have their own rows, which is what makes the chain exact.
    """

    labels: list[str]
    """The language's name, with a number added if it is spoken with several sets of shares."""
    languages: list[Language]
    chances: Floats
    """From the teacher's way of speaking, a row, to the learner's.

    The row is all 0 for a mixture whose learners have too many states to follow.
    """
    first: Floats
    """What the first generation comes to speak."""

    def generations(self, count: int) -> list[Floats]:
        """The chances in each, up to the first that has a teacher who was not followed."""
        shares = [self.first]
        while len(shares) < count and not shares[-1][self._unfollowed].any():
            shares.append(shares[-1] @ self.chances)
        return shares

    def limit(self) -> Floats | None:
        """The share of the time that a chain spends in each in the long run, if that is known."""
        # Standing still half the time changes no share, and evens out any endless round.
        power = (self.chances + np.eye(len(self.chances))) / 2
        for _ in range(_SQUARINGS):
            power = power @ power
            power /= power.sum(axis=1, keepdims=True)
        shares: Floats = self.first @ power
        return None if shares[self._unfollowed].any() else shares

    @property
    def _unfollowed(self) -> NDArray[np.bool_]:
        unfollowed: NDArray[np.bool_] = self.chances.sum(axis=1) == 0
        return unfollowed


def passages(starts: Sequence[tuple[Scenario, Condition]]) -> list[Passages]:
    """For one learner with one set of values, from each of some starting languages."""
    passers: dict[object, _Passer] = {}
    found = []
    for scenario, condition in starts:
        repertoire = Repertoire(scenario, condition)
        topics = repertoire.topics
        # Languages of one typology whose inputs are as frequent have one chain.
        key: object = frozenset((topic.name, round(topic.frequency, _DIGITS)) for topic in topics)
        if not repertoire.is_named:
            key = condition
        if key not in passers:
            passers[key] = _Passer(scenario, condition, repertoire)
        found.append(passers[key].passages(condition))
    return found


class _Passer:
    """Works out, once, what each way of speaking leads to."""

    def __init__(self, scenario: Scenario, condition: Condition, repertoire: Repertoire) -> None:
        self._scenario = scenario
        self._condition = condition
        self._repertoire = repertoire
        self._automaton = Automaton(condition.learner, condition.community.data, 0)
        self._idiolects: list[Idiolect] = []
        self._numbers: dict[object, int] = {}
        self._of_grammar: dict[object, int] = {}
        self._add_typology()
        self._rows = [self._learners(self._taught_by(known)) for known in list(self._idiolects)]
        self._follows_mixtures = True

    def passages(self, start: Condition) -> Passages:
        first = self._learners(start)
        self._follow_mixtures()
        chances = np.zeros((len(self._idiolects) + 1, len(self._idiolects)))
        for row, found in zip(chances, [first, *self._rows], strict=False):
            row[list(found)] = list(found.values())
        languages = [idiolect.language for idiolect in self._idiolects]
        return Passages(_labels(languages), languages, chances[1:], chances[0])

    def _follow_mixtures(self) -> None:
        """Each may lead to more. They are given up once one is too large, as later ones will be."""
        while self._follows_mixtures and len(self._rows) < len(self._idiolects):
            teacher = self._idiolects[len(self._rows)]
            try:
                self._rows.append(self._learners(self._taught_by(teacher)))
            except TooLargeError:
                self._follows_mixtures = False

    def _add_typology(self) -> None:
        """Words are left out, for a ranking alone does not say how they are pronounced."""
        tableaux = self._scenario.universe.tableaux
        blank = self._condition.learner.blank()
        if not {topic.tableau(blank) for topic in self._repertoire.topics} <= set(tableaux):
            return
        for language in self._scenario.languages.typology:
            winners = dict(zip(tableaux, language.winners, strict=True))
            self._number(self._repertoire.of_winners(blank, winners))

    def _taught_by(self, idiolect: Idiolect) -> Condition:
        data = tuple(self._repertoire.data)
        adult = Speaker(ADULT, tuple(idiolect.data.tolist()), tuple(idiolect.chances.tolist()))
        slips = tuple((datum,) for datum in range(len(data)))
        community = replace(self._condition.community, speakers=(adult,), data=data, slips=slips)
        return replace(self._condition, community=community)

    def _learners(self, condition: Condition) -> dict[int, float]:
        """The chance of each way of speaking, once the budget has been heard."""
        data = condition.community.data
        crowded = len(self._automaton.states) > limits.MAX_STATES // 2
        if crowded or data != self._automaton.data:
            self._automaton = Automaton(condition.learner, data, 0)
        automaton = self._automaton
        chain = Chain(condition, automaton, horizon=condition.budget)
        final = solving.within_budget(chain, condition.budget).final
        chances: dict[int, float] = defaultdict(float)
        for node in np.flatnonzero(final).tolist():
            for state, _, chance in chain.branches(chain.nodes[node].state, automaton.CONCLUDE):
                chances[self._speech(automaton.states[state])] += final[node] * chance
        return chances

    def _speech(self, state: State) -> int:
        key = state.grammar, state.lexicon
        if key not in self._of_grammar:
            self._of_grammar[key] = self._number(self._repertoire.of_state(state))
        return self._of_grammar[key]

    def _number(self, idiolect: Idiolect) -> int:
        shares = zip(idiolect.data.tolist(), idiolect.chances.round(_DIGITS).tolist(), strict=True)
        key = idiolect.language.name, frozenset(shares)
        number = self._numbers.setdefault(key, len(self._idiolects))
        if number == len(self._idiolects):
            self._idiolects.append(idiolect)
        if number >= MAX_IDIOLECTS:
            raise TooLargeError(
                f"the exact chain would have over {MAX_IDIOLECTS:,} ways of speaking, which is "
                "the limit; sample it, without --exact"
            )
        return number


def _labels(languages: list[Language]) -> list[str]:
    seen: Counter[str] = Counter()
    labels = []
    for language in languages:
        seen[language.name] += 1
        number = seen[language.name]
        labels.append(language.name if number == 1 else f"{language.name}.{number}")
    return labels

"""How a grammar does on a scenario's test items, which it never heard."""

from collections.abc import Callable
from functools import lru_cache
from statistics import fmean

from olsim.learners.lexical.derivation import tableau_of
from olsim.learners.state import State
from olsim.ot.bits import each
from olsim.ot.data import Datum
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.observations import Observations
from olsim.ot.universe import Universe
from olsim.scenario.condition import Community
from olsim.scenario.held_out import Item
from olsim.sim.run.score import HeldOut

ITEMS_LISTED = 20


def judge_optima(
    state: State, community: Community, gives: Callable[[Datum], bool]
) -> tuple[float | None, tuple[HeldOut, ...]]:
    """The share of the items with an answer that are right, and the first few, wrong ones first."""
    grammar = state.grammar.noiseless()

    def verdict(item: Item) -> bool | None:
        if item.starred:
            return not grammar.optima(item.starred.mappings[0].tableau) & item.starred.parses
        return any(map(gives, item.answers)) if item.answers else None

    judged = [(item, verdict(item)) for item in community.test]
    judged.sort(key=lambda pair: pair[1] is not False)
    verdicts = [right for _, right in judged if right is not None]
    tested = tuple(
        HeldOut(item.input, _outputs(item, state, community.universe), right)
        for item, right in judged[:ITEMS_LISTED]
    )
    return (fmean(verdicts) if verdicts else None), tested


def judge_distribution(grammar: Grammar, community: Community, evaluations: int) -> float | None:
    """The mean over the items with an answer of one less the distance from that answer."""
    answered, starred = _observations(community, evaluations)
    accuracies: list[float] = []
    if answered:
        accuracy = answered.fit(answered.predicted(grammar)).accuracy
        accuracies += [accuracy for item in community.test if item.answers]
    if starred:
        accuracies += (1 - starred.predicted(grammar)).tolist()
    return fmean(accuracies) if accuracies else None


@lru_cache(maxsize=1)
def _observations(
    community: Community, evaluations: int
) -> tuple[Observations | None, Observations | None]:
    starred = [(item.starred, 1.0) for item in community.test if item.starred]
    return (
        Observations(community.answers.items(), evaluations) if community.answers else None,
        Observations(starred, evaluations) if starred else None,
    )


def _outputs(item: Item, state: State, universe: Universe) -> tuple[str, ...]:
    tableau = item.tableau or tableau_of(universe, state.lexicon, item.input.split("-"))
    if tableau is None and item.answers and not state.lexicon.entries:
        tableau = next(iter(item.answers)).mappings[0].tableau  # the word as its own input
    if tableau is None:
        return ()
    optima = each(state.grammar.noiseless().optima(tableau))
    return tuple(dict.fromkeys(tableau.overt[candidate] for candidate in optima))

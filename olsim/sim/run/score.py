"""How good a learner's grammar is: its accuracy on the data, and what else it lets in."""

from typing import NamedTuple

from olsim.learners.state import State
from olsim.ot.data import Datum, Mapping
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.systems.system import shape_of
from olsim.scenario.condition import Condition

FORMS_LISTED = 20


class Score(NamedTuple):
    """The last five are None where there are no tableaux, and `same_mapping` with no target."""

    hierarchy: Hierarchy
    lexicon: str | None
    accuracy: float
    """The share of the data that the grammar is right on, each datum counted once."""
    admitted: int | None
    """How many overt forms the grammar gives over the whole rich base."""
    overgenerated: int | None
    """How many of those the target does not have or, with no target, the data never show."""
    extra_forms: tuple[str, ...] | None
    same_inventory: bool | None
    same_mapping: bool | None


class Scorer:
    """Scores each distinct grammar of a condition once."""

    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        self._scores: dict[object, Score] = {}

    def __call__(self, state: State) -> Score:
        key = state.hierarchy, state.lexicon
        if key not in self._scores:
            self._scores[key] = _score(state, self.condition)
        return self._scores[key]


def _score(state: State, condition: Condition) -> Score:
    community = condition.community
    pooled = condition.ties == "pool"
    universe, hierarchy, data = community.universe, state.hierarchy, community.meant
    winners = universe.winners(hierarchy, pooled=pooled)
    best = dict(zip(universe.tableaux, winners, strict=True))

    def right(datum: Datum) -> bool:
        if not datum.mappings:
            return any(not erc.rivals(hierarchy, pooled) for erc in datum.readings)
        readings, heard = datum.mappings, datum.parses
        if datum.word and condition.learner.lexical:
            if not (mapping := _lexical_reading(state, datum, condition)):
                return False
            readings, heard = (mapping,), 1 << mapping.winner
        tableau = readings[0].tableau
        if not (others := best[tableau] & ~heard):
            return True
        for _, winner in readings:  # a rival with the winner's violations is no error
            others &= ~tableau.twins(winner)
        return not others

    measured = hierarchy, show_lexicon(state), sum(map(right, data)) / len(data)
    if not universe.tableaux:
        return Score(*measured, None, None, None, None, None)
    inventory = universe.inventory(winners)
    extra = sorted(inventory - community.inventory)
    return Score(
        *measured,
        admitted=len(inventory),
        overgenerated=len(extra),
        extra_forms=tuple(extra[:FORMS_LISTED]),
        same_inventory=inventory == community.inventory,
        same_mapping=winners == community.target if community.target else None,
    )


def show_lexicon(state: State) -> str | None:
    return ", ".join(f"{name} {values}" for name, values in state.lexicon.table().items()) or None


def _lexical_reading(state: State, datum: Datum, condition: Condition) -> Mapping | None:
    word, system = datum.word, condition.community.universe.system
    if word and system and (input := state.lexicon.input(word)):
        return system.mapping(shape_of(word.morphemes), input, word.output)
    return None

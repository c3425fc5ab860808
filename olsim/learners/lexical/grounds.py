"""Which of the things that a learner knew were needed for a conclusion that it drew."""

from collections.abc import Sequence

from olsim.learners.events.lexical import Assigned
from olsim.learners.events.ranking import Stored
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.paradigm import signs
from olsim.learners.lexical.spaces import Space
from olsim.learners.lexicon import Slot
from olsim.learners.state import State
from olsim.ot.data import Word
from olsim.ot.erc import Erc

Claim = Slot | Erc
"""That a feature has the value that it was set to, or that an ERC holds."""

_MOST_UNSET = 14


def claims(state: State, words: Sequence[Word]) -> set[Claim]:
    """What a learner knew that bears on some words."""
    entries = [state.lexicon.entries[name] for word in words for name in word.names]
    return {*state.ercs, *(slot for entry in entries for slot, _ in entry.settings)}


def grounds(
    space: Space,
    state: State,
    words: Sequence[Word],
    known: Sequence[Claim],
    conclusion: Assigned | Stored,
) -> list[Claim]:
    """Enough of `known` for the conclusion to hold in every consistent local lexicon of the words.

    Claims are left out, earlier ones first, for as long as that is so. If it never was, the
    conclusion was a guess, and its grounds are the words' settings.
    """
    notes = Notebook(state, space, words)
    paradigm = notes.paradigm
    conditions = notes.conditions
    values = notes.plus

    def suffice(claims: Sequence[Claim]) -> bool:
        notes.known = paradigm.find(claim for claim in claims if isinstance(claim, Slot))
        notes.plus = values & notes.known
        notes.store = conditions.rows(claim for claim in claims if isinstance(claim, Erc))
        if notes.unset.bit_count() > _MOST_UNSET:
            return False
        lexica = notes.local_lexica(tuple(notes.everything))
        if isinstance(conclusion, Stored):
            return all(conditions.entails(notes.store | r, conclusion.erc) for r in lexica.values())
        return {*signs(lexica, paradigm.find([conclusion.slot]))} == {conclusion.value}

    if not suffice(known):
        return [claim for claim in known if isinstance(claim, Slot)]
    needed = list(known)
    for claim in known:
        fewer = [other for other in needed if other != claim]
        if suffice(fewer):
            needed = fewer
    return needed

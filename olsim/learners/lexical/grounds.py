"""Which of the things that a learner knew were needed for a conclusion that it drew."""

from collections.abc import Sequence

from olsim.learners.events.lexical import Assigned
from olsim.learners.events.ranking import Stored
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.paradigm import signs
from olsim.learners.lexicon import Slot
from olsim.ot.erc import Erc

Claim = Slot | Erc
"""That a feature has the value that it was set to, or that an ERC holds."""

_MOST_UNSET = 14


def grounds(
    notes: Notebook, words: Sequence[str], known: Sequence[Claim], conclusion: Assigned | Stored
) -> list[Claim]:
    """Enough of `known` for the conclusion to hold in every consistent local lexicon of the words.

    Claims are left out, earlier ones first, for as long as that is so. If it never was, the
    conclusion was a guess, and its grounds are the words' settings. This uses up the notebook.
    """
    paradigm, conditions = notes.paradigm, notes.conditions
    group = tuple(i for i, form in enumerate(notes.forms) if form.word.label in words)
    features, values = paradigm.features(group), notes.plus

    def suffice(claims: list[Claim]) -> bool:
        notes.known = paradigm.find(claim for claim in claims if isinstance(claim, Slot))
        notes.plus = values & notes.known
        notes.store = conditions.rows(claim for claim in claims if isinstance(claim, Erc))
        if (features & ~notes.known).bit_count() > _MOST_UNSET:
            return False
        lexica = notes.local_lexica(group)
        if isinstance(conclusion, Stored):
            return all(conditions.entails(notes.store | r, conclusion.erc) for r in lexica.values())
        return {*signs(lexica, paradigm.find([conclusion.slot]))} == {conclusion.value}

    needed = [c for c in known if isinstance(c, Erc) or paradigm.find([c]) & features]
    if not suffice(needed):
        return [claim for claim in needed if isinstance(claim, Slot)]
    for claim in tuple(needed):
        if suffice(fewer := [other for other in needed if other != claim]):
            needed = fewer
    return needed

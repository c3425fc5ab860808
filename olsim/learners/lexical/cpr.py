from olsim.learners.base import Events
from olsim.learners.events.lexical import Joinand, Joined
from olsim.learners.lexical.base import learn_phonotactics
from olsim.learners.lexical.cpr_lexical import CprLexical
from olsim.learners.lexical.notebook import LocalLexica, Notebook
from olsim.learners.lexical.paradigm import Group, signs


class Cpr(CprLexical):
    """Contrast Pair and Ranking information: phonotactics, then contrast pairs with the join.

    From Merchant (2008). The full algorithm is in his chapters 4 and 5; this is reconstructed from
    what the abstract and chapters 1 to 3 say of it, and deviates as `cpr-lexical` does.
    """

    def finish(self, notes: Notebook) -> Events:
        yield from learn_phonotactics(notes)
        yield from super().finish(notes)

    def extract(self, notes: Notebook, pair: Group, lexica: LocalLexica) -> Events:
        """Also store the ERCs that every consistent local lexicon entails."""
        if all(lexica.values()):  # or else one needs only the store, and the join is the store
            yield from self._join(notes, pair, lexica)
        yield from super().extract(notes, pair, lexica)

    def _join(self, notes: Notebook, pair: Group, lexica: LocalLexica) -> Events:
        weakest: dict[int, int] = {}
        for values, rows in sorted(lexica.items(), key=lambda item: item[1].bit_count()):
            if all(other & ~rows for other in weakest):
                weakest[rows] = values
        unset = notes.paradigm.features(pair) & notes.unset
        inputs = map(Joinand, signs(weakest.values(), unset), map(self.conditions.ercs, weakest))
        joined = self.conditions.join(notes.store, frozenset(weakest))
        added = notes.news(joined, notes.store)
        spoken = notes.paradigm.spoken(pair)
        yield Joined(notes.paradigm.labels(pair), spoken, tuple(inputs), joined, added)
        for erc in added:
            yield from notes.keep(erc, f"the join of {spoken}")

"""A search for a lexicon and a ranking that give some words, which needs no rich base.

Most morphemes are *leaves*, such as stems: each of their words has, besides them, only *hubs*,
such as affixes. The search branches over the hubs. A leaf then offers a few alternative sets of
ERCs, thousands of leaves offer the same few, and each distinct offer is decided once.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from olsim.learners.lexical.spaces import Parts, Space
from olsim.ot.data import Word
from olsim.ot.errors import TooLargeError
from olsim.ot.systems.features import Units

MAX_WORK = 20_000_000
"""A unit is one look at a word with one input, or at one alternative."""
PATIENCE = 300
"""How many more branches are tried for a better solution, once there is one."""


class Option(NamedTuple):
    """An underlying form that a morpheme may have."""

    cost: int
    form: Units


Menu = Mapping[str, Sequence[Option]]
"""For each morpheme, the cheapest first."""


class Solution(NamedTuple):
    forms: dict[str, Units]
    store: int
    """ERCs under which each word beats every other output."""


class _Alternative(NamedTuple):
    cost: int
    option: int
    rows: int


_Offer = tuple[_Alternative, ...]
"""A leaf's alternatives, the cheapest first."""
_Leaf = str | Word
"""A word with only hubs is a leaf of its own, whose alternatives are its derivations."""


class _Node(NamedTuple):
    hubs: dict[str, Option]
    offers: dict[_Leaf, _Offer]
    store: int


class Search:
    """Branch and bound, for the lowest `penalty` of the ERCs, and then the lowest cost.

    The penalty should not fall as ERCs are added. `given` are ERCs that must hold besides, and
    `work` is how much of the `limit` is already spent.
    """

    def __init__(
        self,
        space: Space,
        words: Iterable[Word],
        options: Menu,
        given: int = 0,
        *,
        penalty: Callable[[int], int] | None = None,
        limit: int = MAX_WORK,
        work: int = 0,
    ) -> None:
        self.space = space
        self.conditions = space.conditions
        self.words = sorted(words)
        self.options = options
        self.given = given
        self.penalty = penalty
        self.limit = limit
        self.work = work
        self.exhaustive = True
        """Whether no branch that might have been better was left untried."""
        self._names = {name for word in self.words for name in word.names}
        self._hubs = self._choose_hubs()

    def best(self, patience: int = PATIENCE) -> Solution | None:
        """None if no lexicon and ranking give the words. With no patience, the first found."""
        best: tuple[tuple[int, int], _Node] | None = None
        root = self._close(_Node({}, {}, self.given), self.words)
        stack = [root] if root else []
        while stack:
            node = stack.pop()
            bound = self._bound(node)
            if best and bound >= best[0]:
                continue
            if best and not patience:
                self.exhaustive = False
                break
            if best:
                patience -= 1
            children = self._children(node)
            if children is None:
                best = bound, node
            else:
                children.sort(key=self._bound)
                stack += reversed(children)
        return self._solution(best[1]) if best else None

    def _choose_hubs(self) -> dict[str, list[Word]]:
        """Each hub and its words. A word's leaf is its undecided morpheme with the fewest words."""
        having: dict[str, list[Word]] = defaultdict(list)
        for word in self.words:
            for name in self._undecided(word):
                having[name].append(word)
        hubs: set[str] = set()
        for word in self.words:
            names = [name for name in self._undecided(word) if name not in hubs]
            names.sort(key=lambda name: (len(having[name]), name))
            hubs.update(names[1:])
        return {name: having[name] for name in sorted(hubs)}

    def _undecided(self, word: Word) -> list[str]:
        return [name for name in dict.fromkeys(word.names) if len(self.options[name]) != 1]

    def _children(self, node: _Node) -> list[_Node] | None:
        """The branches of the choice that has the fewest. None if the node is a solution."""
        fewest = None
        for hub in self._hubs:
            if hub not in node.hubs:
                children = list(self._branch_on_hub(node, hub))
                if len(children) < 2:
                    return children
                if fewest is None or len(children) < len(fewest):
                    fewest = children
        if fewest is not None:
            return fewest
        unmet = Counter(offer for offer in node.offers.values() if offer[0].rows)
        if not unmet:
            return None
        return list(self._branch_on_offer(node, min(unmet, key=lambda o: (len(o), -unmet[o]))))

    def _branch_on_hub(self, node: _Node, hub: str) -> Iterator[_Node]:
        for option in self.options[hub]:
            child = self._close(node._replace(hubs=node.hubs | {hub: option}), self._hubs[hub])
            if child:
                yield child

    def _branch_on_offer(self, node: _Node, offer: _Offer) -> Iterator[_Node]:
        for alternative in offer:
            offers = {
                leaf: (alternative,) if its == offer else its for leaf, its in node.offers.items()
            }
            if child := self._propagate(node._replace(offers=offers)):
                yield child

    def _close(self, node: _Node, words: Iterable[Word]) -> _Node | None:
        """Take in those of the words whose hubs are all chosen."""
        offers = dict(node.offers)
        store = node.store
        for word in words:
            left = [name for name in self._undecided(word) if name not in node.hubs]
            if any(name in self._hubs for name in left):
                continue
            leaf = left[0] if left else word
            offer = self._refine(leaf, offers.get(leaf), word, node.hubs, store)
            if not offer:
                return None
            if len(offer) == 1:
                store |= offer[0].rows
            if left or len(offer) > 1:
                offers[leaf] = offer
        return self._propagate(_Node(node.hubs, offers, store))

    def _refine(
        self,
        leaf: _Leaf,
        offer: _Offer | None,
        word: Word,
        hubs: dict[str, Option],
        store: int,
    ) -> _Offer:
        """A leaf's alternatives, once they must give one more word."""
        options = self.options[leaf] if isinstance(leaf, str) else [Option(0, ())]
        if offer is None:
            offer = tuple(_Alternative(option.cost, i, 0) for i, option in enumerate(options))
        self._spend(len(offer))
        refined = []
        for cost, option, rows in offer:
            parts = self._parts(word, hubs, leaf, options[option])
            for derivation in self.space.winning(parts, word.output):
                beyond = self.conditions.beyond(store, rows | derivation.rows)
                if beyond is not None:
                    refined.append(_Alternative(cost, option, beyond))
        return tuple(dict.fromkeys(refined))

    def _parts(self, word: Word, hubs: dict[str, Option], leaf: _Leaf, option: Option) -> Parts:
        parts = []
        for name, category, _ in word.morphemes:
            chosen = option if name == leaf else hubs.get(name) or self.options[name][0]
            parts.append((category, chosen.form))
        return tuple(parts)

    def _propagate(self, node: _Node) -> _Node | None:
        """Strike out what the store forbids, and store what a leaf has no alternative to."""
        narrowed = {offer: offer for offer in node.offers.values()}
        store = node.store
        settled = None
        while store != settled:
            settled = store
            self._spend(len(narrowed))
            for original, offer in narrowed.items():
                offer = narrowed[original] = self._narrow(offer, store)
                if not offer:
                    return None
                if len(offer) == 1:
                    store |= offer[0].rows
        offers = {leaf: narrowed[offer] for leaf, offer in node.offers.items()}
        return _Node(node.hubs, offers, store)

    def _narrow(self, offer: _Offer, store: int) -> _Offer:
        """Of alternatives that cost the same, one that needs nothing more comes first."""
        narrowed = []
        for cost, option, rows in offer:
            beyond = self.conditions.beyond(store, rows)
            if beyond is not None:
                narrowed.append(_Alternative(cost, option, beyond))
        return tuple(sorted(dict.fromkeys(narrowed), key=lambda a: (a.cost, bool(a.rows))))

    def _bound(self, node: _Node) -> tuple[int, int]:
        """No solution below the node is better than this, less the costs that all solutions pay."""
        cost = sum(option.cost - self.options[hub][0].cost for hub, option in node.hubs.items())
        for leaf, offer in node.offers.items():
            if isinstance(leaf, str):
                cost += offer[0].cost - self.options[leaf][0].cost
        return self.penalty(node.store) if self.penalty else 0, cost

    def _solution(self, node: _Node) -> Solution:
        forms = {name: self.options[name][0].form for name in self._names}
        forms |= {hub: option.form for hub, option in node.hubs.items()}
        for leaf, offer in node.offers.items():
            if isinstance(leaf, str):
                forms[leaf] = self.options[leaf][offer[0].option].form
        return Solution(forms, node.store)

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > self.limit:
            raise TooLargeError(
                f"the search for a lexicon gave up after {self.limit:,} steps, which is the limit; "
                "give it fewer affixes that alternate, or let Gen do less"
            )

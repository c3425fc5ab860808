"""Which of the millions of bans on short sequences are worth weighing for some words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.ot.systems.segments.inventory import Segments

WINDOW = 3
"""The longest sequence that is banned."""

_ALWAYS = (6, 4, 3)
"""For each length, the complexity up to which a ban is kept whatever the words are."""
_AT_MOST = (9, 11, 10)
_CLASSES_IN_THREES = 120
_ALIKE_KEPT = 3
_MOST_KEPT = 8_000
_RARELY = 0.1
"""The share of the words that may violate a complex ban."""


class Bans(NamedTuple):
    sequences: NDArray[np.intp]
    """A row of classes for each."""
    complexity: NDArray[np.intp]


def windows(words: Iterable[Segments], length: int) -> Counter[Segments]:
    return Counter(word[i : i + length] for word in words for i in range(len(word) - length + 1))


def useful_bans(
    members: NDArray[np.bool_],
    complexity: NDArray[np.intp],
    words: Sequence[Segments],
    suspects: Sequence[Segments],
    length: int,
) -> Bans:
    """The simplest ones, and those that the words obey but that rule out some of the suspects.

    `members` has a row for each class, simplest first, and a column for each symbol. The first
    class is the edge. The words and suspects have their edges.
    """
    if length == WINDOW:
        members = members[:_CLASSES_IN_THREES]
        complexity = complexity[:_CLASSES_IN_THREES]
    costs = reduce(np.add.outer, [complexity] * length)
    if length == 2:  # as in the OCP: to say "the same again" takes one bit
        np.fill_diagonal(costs, complexity + 1)
    heard = windows(words, length)
    novel = [window for window in windows(suspects, length) if heard[window] <= 1]
    # Square roots have no sum in common, so equal totals mean that the same windows are matched.
    weights = np.sqrt(np.arange(len(novel)) + np.pi)
    caught = _matched(members, novel, weights, length).round(6)
    violations = _matched(members, list(heard), np.array(list(heard.values())), length)
    simple = costs <= _ALWAYS[length - 1]
    apt = (costs <= _AT_MOST[length - 1]) & (caught > 0) & (violations <= _RARELY * len(words))
    sequences = np.argwhere(simple | apt)
    inner_edge = (sequences[:, 1:-1] == 0).any(axis=1)
    sequences = sequences[~inner_edge & sequences.any(axis=1)]
    at = tuple(sequences.T)
    breadth = members.sum(axis=1)[sequences].prod(axis=1)
    order = np.lexsort((-breadth, costs[at], violations[at], caught[at]))
    kinds = np.column_stack([caught[at], violations[at]])[order]
    among_first = np.ones(len(order), bool)
    among_first[_ALIKE_KEPT:] = (kinds[_ALIKE_KEPT:] != kinds[:-_ALIKE_KEPT]).any(axis=1)
    kept = order[among_first | simple[at][order]]
    reach = _matched(members, novel, np.ones(len(novel)), length)[at]
    merit = np.where(simple[at], np.inf, np.log2(reach + 1) - costs[at])
    kept = np.sort(kept[np.argsort(-merit[kept], kind="stable")[:_MOST_KEPT]])
    return Bans(sequences[kept], costs[at][kept])


def _matched(
    members: NDArray[np.bool_], found: list[Segments], weights: NDArray[np.float64], length: int
) -> NDArray[np.float64]:
    """For each sequence of classes, the total weight of the windows that it matches."""
    totals = np.zeros((members.shape[1],) * length)
    if found:
        totals[tuple(np.array(found).T)] = weights
    for _ in range(length):  # each turn changes the first axis from symbols to classes, at the end
        totals = np.tensordot(totals, members.astype(float), axes=(0, 1))
    return totals

"""The distribution of some data, and how well a grammar's own distribution fits it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from olsim.ot.bits import unpack
from olsim.ot.data import Datum
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.chosen import Chosen
from olsim.ot.grammars.stack import EVALUATIONS, Floats, Stack
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau


class Closeness(NamedTuple):
    accuracy: float
    """One less the total variation distance from the data, averaged over the inputs."""
    distance: float
    """The largest such distance, for any one input."""
    log_likelihood: float | None
    """None if some datum has no chance, or too little to be measured."""


class Observations:
    """Data with their frequencies. The data of one tableau are the outputs of one input."""

    def __init__(self, data: Iterable[tuple[Datum, float]], evaluations: int = EVALUATIONS) -> None:
        self.data, frequencies = zip(*data, strict=True)
        self.frequencies: Floats = np.array(frequencies, np.float64)
        numbers: dict[Tableau, int] = {}
        contests: dict[str, Tableau] = {}
        located = [_locate(datum, contests) for datum in self.data]
        self._inputs = np.array([numbers.setdefault(t, len(numbers)) for t, _ in located])
        self.stack = _stack(tuple(numbers), evaluations)
        # One entry for each reading of each datum: the datum, and the reading's row in the stack.
        self._owners = np.arange(len(located)).repeat([len(winners) for _, winners in located])
        winners = np.concatenate([winners for _, winners in located])
        self._chosen = Chosen(self.stack, self.stack.starts[self._inputs[self._owners]] + winners)
        totals = np.bincount(self._inputs, self.frequencies)
        self.observed: Floats = self.frequencies / totals[self._inputs]
        """Each datum's share of its input."""

    def predicted(self, grammar: Grammar) -> Floats:
        """Each datum's chance, given its input."""
        chances = np.bincount(self._owners, grammar.chances(self._chosen))
        return np.minimum(chances, 1.0)

    def fit(self, predicted: Floats) -> Closeness:
        shortfall = np.maximum(self.observed - predicted, 0)
        distances = np.bincount(self._inputs, shortfall)
        likelihood = float(self.frequencies @ np.log(predicted)) if predicted.all() else None
        return Closeness(1 - float(distances.mean()), float(distances.max()), likelihood)


@lru_cache(maxsize=1)  # the languages of a sweep share their tableaux
def _stack(tableaux: tuple[Tableau, ...], evaluations: int) -> Stack:
    return Stack(tableaux, evaluations)


def _locate(datum: Datum, contests: dict[str, Tableau]) -> tuple[Tableau, list[int]]:
    """A tableau, and the candidates whose winning makes the datum true."""
    if datum.mappings:
        return datum.mappings[0].tableau, [mapping.winner for mapping in datum.mappings]
    ercs = [reading for reading in datum.readings if isinstance(reading, BareErc)]
    if len(ercs) > 1:
        return contest_of(ercs), list(range(1, len(ercs) + 1))
    # An ERC and its reverse are two outputs of one input.
    (erc,) = ercs
    contest = contests.setdefault(erc.input, contest_of([erc.reverse() if erc.reversed else erc]))
    return contest, [0 if erc.reversed else 1]


def contest_of(ercs: Sequence[BareErc]) -> Tableau:
    """A loser, and then for each ERC a candidate that beats it just when that ERC holds."""
    width = ercs[0].width
    ws = unpack([bare.erc.w for bare in ercs], width)
    ls = unpack([bare.erc.l for bare in ercs], width)
    marks = np.vstack([np.ones(width, np.int32), 1 - ws + ls])
    return Tableau(ercs[0].input, [str(row) for row in range(len(marks))], marks)

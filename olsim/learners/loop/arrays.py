"""What the loop's kernels read and write."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from olsim.learners.error_driven import Error
from olsim.learners.loop.noise import BLOCK, Words
from olsim.ot.bits import members, unpack
from olsim.ot.grammars.bounds import bounders
from olsim.ot.hierarchy import as_margins
from olsim.ot.readings import BareErc, Mapping, Reading
from olsim.ot.tableau import Tableau
from olsim.ot.values import Floats, Levels, Positions

NONE = -1
"""In place of a candidate."""

RIP, RRIP, EIP = range(3)
PARSINGS = {"rip": RIP, "rrip": RRIP, "eip": EIP}

CANDIDATES, CONTENDERS, PARSES = range(3)


class Forms(NamedTuple):
    """What can be heard. Candidates are numbered across all the tableaux."""

    lists: Positions
    """Lists of candidates, end to end. The first has them all."""
    marks: Floats
    """A row for each constraint, and a column for each item of those lists that are evaluated."""
    spans: NDArray[np.int64]
    """For each form, where its `CANDIDATES`, `CONTENDERS` and `PARSES` start and stop in those."""
    bounded: NDArray[np.int64]
    """For each candidate, where those start and stop that it keeps from being contenders, but that
    may tie with it under weights of 0."""
    hidden: NDArray[np.bool_]

    @classmethod
    def of(
        cls,
        forms: Sequence[Sequence[Reading]],
        hidden: Sequence[bool],
        small: float,
        *,
        weighted: bool,
    ) -> Self:
        """A form is one bare ERC, or some mappings of one tableau.

        In a tableau of no more than `small` candidates, all of them count as contenders. In others
        they are those that some ranking lets win or, if `weighted`, that no other bounds.
        """
        sources = [_source(readings[0]) for readings in forms]
        shared, places = _lay_out(tuple(dict.fromkeys(sources)), small, weighted)
        parses: list[int] = []
        spans = []
        for readings, source in zip(forms, sources, strict=True):
            start = len(shared.lists) + len(parses)
            first = places[source][CANDIDATES][0]
            parses += sorted([first + winner_of(reading) for reading in readings])
            spans.append([*places[source], (start, len(shared.lists) + len(parses))])
        lists = np.concatenate([shared.lists, np.array(parses, np.uint32)])
        flags = np.array(hidden, np.bool_)
        return cls(lists, shared.marks, np.array(spans, np.int64), shared.bounded, flags)


class Settings(NamedTuple):
    """A learner's options, as numbers."""

    fixed: Floats
    """A row of margins for each fixed ranking."""
    plasticities: Floats
    """Each constraint's own factor."""
    stages: Floats
    """The plasticity in each equal part of the budget."""
    budget: int = 1
    pooled: bool = False
    apart: bool = False
    """Whether demoted constraints get a stratum of their own."""
    noise: float = 0.0
    parsing: int = RIP
    fixed_in_evaluations: bool = False
    weighted: bool = False
    exponential: bool = False
    maxent: bool = False
    least_weight: float = -inf
    least_value: float = -inf
    centred: bool = False
    """Whether the values are kept at a mean of 0."""
    leak: float = 0.0

    @property
    def strict(self) -> bool:
        """Whether evaluation is by a hierarchy alone, with nothing left to chance."""
        return not (self.noise or self.weighted)


class Work(NamedTuple):
    """Scratch. The first eight have an item for each constraint."""

    values: Floats
    disharmonies: Floats
    """The values that gave the learner's own output, noise included."""
    fresh: Floats
    """The values under other noise, for parsing."""
    weights: Floats
    margins: Floats
    """The latest error: the loser's marks less the winner's."""
    moves: Floats
    """How far a gradual rule moves each value, in plasticities."""
    order: Positions
    levels: Levels
    alive: Positions
    costs: Floats
    noise: Floats
    """A row for each step of a block."""
    stream: Words
    """For the draws of a step beyond its first noise."""
    ask: Any = None
    """For a learner whose rule is in Python, a function that fills in `moves`."""

    @classmethod
    def of(cls, width: int, candidates: int) -> Self:
        return cls(
            values=np.zeros(width),
            disharmonies=np.zeros(width),
            fresh=np.zeros(width),
            weights=np.zeros(width),
            margins=np.zeros(width),
            moves=np.zeros(width),
            order=np.arange(width, dtype=np.uint32),
            levels=np.zeros(width, np.int16),
            alive=np.zeros(candidates, np.uint32),
            costs=np.zeros(candidates),
            noise=np.zeros((BLOCK, width)),
            stream=np.zeros(2, np.uint64),
        )


def winner_of(reading: Reading) -> int:
    """A bare ERC is laid out as a winner and then a loser, with a mark for each L or W."""
    return reading.winner if isinstance(reading, Mapping) else 0


def error_of(readings: Sequence[Reading], parse: int, loser: int) -> Error:
    """The error of a form, given two candidates numbered from the first of its tableau."""
    if isinstance(readings[0], Mapping):
        return Error.of(Mapping(readings[0].tableau, parse), loser)
    return Error.of(readings[0], 0)


def margins_of(error: Error) -> Floats:
    if not isinstance(error.reading, Mapping):
        return as_margins(error.erc, error.reading.width)
    marks = error.reading.tableau.violations
    return np.subtract(marks[error.loser], marks[error.reading.winner], dtype=np.float64)


def _source(reading: Reading) -> Tableau | BareErc:
    return reading.tableau if isinstance(reading, Mapping) else reading


def _marks(source: Tableau | BareErc) -> Floats:
    if isinstance(source, Tableau):
        return source.violations.astype(np.float64)
    return unpack((source.erc.l, source.erc.w), source.width).astype(np.float64)


class _Tableaux(NamedTuple):
    """The part of `Forms` that does not depend on what is heard."""

    lists: Positions
    marks: Floats
    bounded: NDArray[np.int64]


@lru_cache(maxsize=2)  # the languages of a sweep share their tableaux
def _lay_out(
    sources: tuple[Tableau | BareErc, ...], small: float, weighted: bool
) -> tuple[_Tableaux, dict[Tableau | BareErc, list[tuple[int, int]]]]:
    """With the spans of each source's candidates and contenders."""
    blocks = [_marks(source) for source in sources]
    marks = np.concatenate(blocks)
    lists = list(range(len(marks)))
    bounder = np.arange(len(marks))
    places = {}
    first = 0
    for source, block in zip(sources, blocks, strict=True):
        stop = first + len(block)
        contenders = (first, stop)
        if isinstance(source, Tableau) and len(block) > small:
            if weighted:
                bounder[first:stop] = first + bounders(source)
                listed = np.unique(bounder[first:stop]).tolist()
            else:
                listed = [first + candidate for candidate in members(source.contenders)]
            contenders = (len(lists), len(lists) + len(listed))
            lists += listed
        places[source] = [(first, stop), contenders]
        first = stop
    columns = marks[lists].T.copy()

    others = np.flatnonzero(bounder != np.arange(len(marks)))
    counts = np.bincount(bounder[others], minlength=len(marks))
    stops = len(lists) + counts.cumsum()
    lists += others[np.argsort(bounder[others], kind="stable")].tolist()
    bounded = np.column_stack([stops - counts, stops])
    return _Tableaux(np.array(lists, np.uint32), columns, bounded), places

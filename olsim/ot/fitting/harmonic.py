"""Batch Harmonic Grammar: weights under which every form that is heard wins."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from olsim.ot.con import Con
from olsim.ot.data import Datum
from olsim.ot.errors import TooLargeError
from olsim.ot.fitting.margins import SLACK, fixed_margins, lightest, smallest_conflict
from olsim.ot.grammars.stack import Floats, Ints
from olsim.ot.readings import Mapping

MAX_PARSINGS_TRIED = 5_000
MAX_MARGINS = 50_000_000


class Pair(NamedTuple):
    mapping: Mapping
    loser: int
    margins: Floats
    """The loser's violations less the winner's."""


class Conflict(NamedTuple):
    pairs: list[Pair]
    """Empty if the data conflict only through the choice of parses."""
    smallest: bool
    """Whether no fewer pairs conflict. If that is not known, still none can be dropped."""


class _Contest(NamedTuple):
    """A parse against the candidates that sound different, but for any with its violations."""

    mapping: Mapping
    losers: Ints
    margins: Floats

    @classmethod
    def of(cls, datum: Datum, mapping: Mapping) -> "_Contest":
        marks = mapping.tableau.violations.astype(np.float64)
        margins = marks - marks[mapping.winner]
        rivals = margins.any(axis=1)
        rivals[[parse.winner for parse in datum.mappings]] = False
        return cls(mapping, np.flatnonzero(rivals), margins[rivals])

    def lead(self, weights: Floats) -> float:
        """How far the parse is ahead of its closest rival."""
        return float((self.margins @ weights).min(initial=np.inf))


def fit_harmonic(data: Sequence[Datum], con: Con, *, positive: bool = False) -> Floats | Conflict:
    """The lightest weights that put each winner 1 ahead, or else the reason that there are none.

    Of two constraints whose ranking is fixed, the higher weighs at least 1 more. With hidden
    structure, the weights are the lightest for the first choice of parses that any weights fit.
    If `positive`, each is at least 1, so that a bounded candidate loses even if it is not listed.
    """
    pairs = sum(mapping.size for datum in data for mapping in datum.mappings)
    if pairs * len(con) > MAX_MARGINS:
        raise TooLargeError(
            f"{pairs:,} winner-loser pairs on {len(con):,} constraints make over "
            f"{MAX_MARGINS:,} comparisons, which is the limit; mark fewer winners"
        )
    parsings = [[_Contest.of(datum, mapping) for mapping in datum.mappings] for datum in data]
    certain = [parses[0] for parses in parsings if len(parses) == 1]
    doubtful = sorted((parses for parses in parsings if len(parses) > 1), key=len)
    fixed = fixed_margins(con)
    if positive:
        fixed = np.vstack([fixed, np.eye(len(con))])
    margins = np.vstack([fixed[:0], *(contest.margins for contest in certain)])
    settled = np.vstack([margins, fixed])
    weights = lightest(settled)
    if weights is None:
        rows, smallest = smallest_conflict(margins, fixed)
        sides = [(contest.mapping, loser) for contest in certain for loser in contest.losers]
        return Conflict([Pair(*sides[row], margins[row]) for row in rows], smallest)
    parsed = _parse(settled, weights, doubtful)
    return Conflict([], smallest=False) if parsed is None else parsed


def _parse(settled: Floats, weights: Floats, doubtful: list[list[_Contest]]) -> Floats | None:
    """Depth first: take a form that the weights get wrong, and try each of its parses."""
    waiting: list[tuple[_Contest, ...]] = []
    chosen: tuple[_Contest, ...] = ()
    found: Floats | None = weights
    for _ in range(MAX_PARSINGS_TRIED):
        if found is not None:
            wrong = _first_wrong(doubtful, found)
            if wrong is None:
                return found
            waiting += [(*chosen, parse) for parse in wrong]
        if not waiting:
            return None
        chosen = waiting.pop()
        found = lightest(np.vstack([settled, *(parse.margins for parse in chosen)]))
    raise TooLargeError(
        f"gave up after {MAX_PARSINGS_TRIED:,} ways of parsing the overt forms; "
        "name the winning structures, or use --model maxent"
    )


def _first_wrong(doubtful: list[list[_Contest]], weights: Floats) -> list[_Contest] | None:
    """The parses of the first form that has none far enough ahead, the nearest to winning last."""
    for parses in doubtful:
        if all(parse.lead(weights) < 1 - SLACK for parse in parses):
            return sorted(parses, key=lambda parse: parse.lead(weights))
    return None

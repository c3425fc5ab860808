"""The search for the simplest analysis, over cuts and the directions of alternations.

It is best first. A proposal is screened against its nearest rivals, which is cheap and hopeful.
The most promising has its neighbours screened, and is then refined against all rivals. The search
ends when a refined proposal is simpler than any other can hope to be.
"""

from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from math import inf

from olsim.suggest.alternations import Alternations, Directions
from olsim.suggest.pool import Pool
from olsim.suggest.trial import Result, Trial
from olsim.suggest.work import Effort

_SLACK = 12
"""A proposal is screened only so far past the best, and again if that one disappoints."""
_EXPLORING = 0.6
"""After this share of the work, the rest goes to refining the proposals that there are."""


@dataclass(order=True)
class _Entry:
    complexity: float
    number: int
    trial: Trial = field(compare=False)
    outcome: Result | None = field(compare=False)
    expanded: bool = field(default=False, compare=False)
    refined: bool = field(default=False, compare=False)


class Search:
    def __init__(self, pool: Pool, work: Effort) -> None:
        self._pool = pool
        self._work = work
        self.cut_short = False
        """Whether the bound on work kept it from something that it would have tried."""
        self._numbers = count()
        self._queue: list[_Entry] = []
        self._seen: set[tuple[Alternations, Directions]] = set()

    def best(self, proposals: list[Alternations]) -> tuple[Trial, Result]:
        starts = [self._trial(each, way) for each in proposals for way in each.starts()]
        # The smaller its Gen, the sooner a proposal gives a bound by which to drop the others.
        for trial in sorted(filter(None, starts), key=Trial.gen_complexity):
            self._propose(trial)
        while not self._queue[0].refined:
            if self._work.exhausted and any(entry.refined for entry in self._queue):
                break
            self._advance(heappop(self._queue))
        self.cut_short = not self._exploring
        entry = min(entry for entry in self._queue if entry.refined)
        assert entry.outcome is not None
        return entry.trial, entry.outcome

    @property
    def _exploring(self) -> bool:
        return not self._queue or self._work.done < _EXPLORING * self._work.bound

    def _advance(self, entry: _Entry) -> None:
        trial = entry.trial
        if entry.outcome is None:
            if self._exploring:
                self._screen(entry, entry.complexity + 2 * _SLACK)
        elif not entry.expanded:
            entry.expanded = True
            heappush(self._queue, entry)
            for directions in trial.alternations.neighbours(trial.directions):
                self._propose(self._trial(trial.alternations, directions))
        else:
            entry.outcome = trial.refine(entry.outcome)
            entry.complexity = entry.outcome.complexity
            entry.refined = True
            heappush(self._queue, entry)

    def _trial(self, alternations: Alternations, directions: Directions) -> Trial | None:
        """None if it has been tried."""
        if (alternations, directions) in self._seen:
            return None
        self._seen.add((alternations, directions))
        return Trial(alternations, directions, self._pool, self._work)

    def _propose(self, trial: Trial | None) -> None:
        if trial and self._exploring:
            bound = self._queue[0].complexity + _SLACK if self._queue else inf
            self._screen(_Entry(bound, next(self._numbers), trial, None), bound)

    def _screen(self, entry: _Entry, bound: float) -> None:
        entry.outcome = entry.trial.screen(bound)
        entry.complexity = entry.outcome.complexity if entry.outcome else bound
        heappush(self._queue, entry)
        self._work.report()

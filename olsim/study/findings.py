"""What a sweep found, condition by condition. The screen, the JSON and the page all read this."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar

from olsim.log.connection import records
from olsim.sim.run.outcome import Outcome
from olsim.study.estimate import ConditionKey, estimates, wilson
from olsim.study.logged import LoggedExperiment
from olsim.study.predictors import Predictor, predictors
from olsim.study.summary import (
    OVERGENERATES,
    Distributions,
    Ending,
    Summary,
    Totals,
    count,
    read_distributions,
    read_endings,
)

K = TypeVar("K", bound=Hashable)

PLACES = 4
"""The commonest endings that are counted one by one."""


class Findings(LoggedExperiment):
    @cached_property
    def endings(self) -> list[Ending]:
        return read_endings(self.log, self.id)

    @cached_property
    def outcomes(self) -> list[str]:
        """Those that some run had."""
        met = {ending.outcome for ending in self.endings}
        return [name for name in Outcome.__members__ if name in met]

    @cached_property
    def conditions(self) -> dict[ConditionKey, Summary]:
        """Those that have runs, in the order of the plan."""
        measured = estimates(self.log, self.id)
        endings = self._grouped(lambda ending: ending.key)
        sql = "FROM conditions WHERE experiment_id = ? AND runs > 0 ORDER BY first_condition_id"
        found = {}
        for row in records(self.log, sql, self.id):
            key = ConditionKey.of(row)
            shares = {name: measured[key][name] for name in self.outcomes}
            found[key] = Summary(
                **vars(count(endings[key], [self._distributions[key]])),
                varied=json.loads(row["varied_values"]),
                label=str(key),
                languages=row["languages"],
                status=row["status"],
                exact=row["status"] == "exact",
                intervals={
                    name: (share.low, share.high)
                    for name, share in shares.items()
                    if share.low is not None and share.high is not None
                },
                estimates=measured[key],
                predictors=[p for p in self._predictors[key.learner] if p.varied == key.varied],
            )
        return found

    @cached_property
    def totals(self) -> list[Totals]:
        """One for each learner."""
        found = []
        for learner, endings in self._grouped(lambda ending: ending.learner).items():
            own = {key: s for key, s in self.conditions.items() if key.learner == learner}
            first, *others = own.values()
            totals = Totals(
                **vars(count(endings, [self._distributions[key] for key in own])),
                by_parameters={key.varied: s.outcomes for key, s in own.items() if key.varied},
                intervals={} if others else self._sampling_intervals(first),
                predictors=self._predictors[learner],
            )
            found.append(totals)
        return found

    def results(self, by: Callable[[Ending], K]) -> dict[K, Counter[str]]:
        """The runs with each of `RESULTS`, in groups."""
        counts: dict[K, Counter[str]] = defaultdict(Counter)
        for ending in self.endings:
            counts[by(ending)][ending.result] += ending.runs
        return dict(counts)

    @cached_property
    def languages(self) -> dict[str, int]:
        """Each language, with the number of its runs that did not simply converge."""
        found = self.results(lambda ending: ending.language)
        return {name: runs.total() - runs["converged"] for name, runs in found.items() if name}

    @property
    def has_orders(self) -> bool:
        """Whether some language was run more than once in some condition."""
        found = self.results(lambda ending: ending.condition_id)
        return any(runs.total() > 1 for runs in found.values())

    @cached_property
    def places(self) -> dict[ConditionKey, Counter[int]]:
        """Each condition's runs by how common their ending is in their own language, from 1."""
        found: dict[ConditionKey, Counter[int]] = defaultdict(Counter)
        for endings in self._grouped(lambda ending: ending.condition_id).values():
            alike: Counter[tuple[str, str, str | None]] = Counter()
            for ending in endings:
                alike[ending.outcome, ending.hierarchy, ending.lexicon] += ending.runs
            for place, (_, runs) in enumerate(alike.most_common(), 1):
                found[endings[0].key][min(place, PLACES + 1)] += runs
        return dict(found)

    def _grouped(self, by: Callable[[Ending], K]) -> dict[K, list[Ending]]:
        groups = defaultdict(list)
        for ending in self.endings:
            groups[by(ending)].append(ending)
        return groups

    @cached_property
    def _distributions(self) -> dict[ConditionKey, Distributions]:
        return read_distributions(self.log, self.id)

    def _sampling_intervals(self, summary: Summary) -> dict[str, tuple[float, float]]:
        if not summary.exact:
            return summary.intervals
        outcomes = summary.outcomes.items()
        return {name: wilson(self.log, runs, summary.runs) for name, runs in outcomes}

    @cached_property
    def _predictors(self) -> dict[str, list[Predictor]]:
        """For each learner: of failing to converge or, if that never varies, of overgenerating."""
        found: dict[str, list[Predictor]] = defaultdict(list)
        if self.unfinished:  # the orders that were reached are no sample of the others
            return found
        by_language = self.results(lambda ending: (ending.learner, ending.condition_id))
        mixed: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        for (learner, condition_id), runs in by_language.items():
            failures = {
                "not converging": runs.total() - runs["converged"] - runs[OVERGENERATES],
                "overgenerating": runs[OVERGENERATES],
            }
            for failure, failed in failures.items():
                if balance := min(failed, runs.total() - failed):
                    mixed[learner, failure][condition_id] = balance
        for (learner, failure), balances in mixed.items():
            if failure == "not converging" or (learner, "not converging") not in mixed:
                most_mixed = [condition_id for condition_id, _ in balances.most_common()]
                found[learner] = predictors(self.log, most_mixed, failure)
        return found

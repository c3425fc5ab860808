"""A sweep's findings, with a column for each learner."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from olsim.cli.output import show, table
from olsim.sim.run.outcome import Outcome
from olsim.study.summary import Summary

_GRAMMARS_SHOWN, _PREDICTORS_SHOWN = 3, 3


def show_summaries(summaries: Sequence[Summary], *, sampled: bool) -> None:
    def outcome(name: str, summary: Summary) -> str:
        if name not in summary.outcomes:
            return "0"
        low, high = summary.intervals[name]
        interval = f"\n95%: {low:.1%} to {high:.1%}" * sampled
        example = f"\ne.g. run {summary.examples[name]}" * (name != "converged")
        return _share(summary.outcomes[name], summary) + interval + example

    measures: dict[str, Callable[[Summary], str]] = {"runs": lambda s: f"{s.runs:,}"}
    for name in Outcome.__members__:
        if any(name in summary.outcomes for summary in summaries):
            measures[name] = partial(outcome, name)
    measures |= {
        "revisions to converge": lambda s: _spread(s.revisions_to_convergence),
        "forms to converge": lambda s: _spread(s.forms_to_convergence),
        "r-measure": lambda s: _spread(s.r_measure),
        "final grammars": lambda s: f"{s.distinct_grammars:,}",
        "reproduces the data": lambda s: _share(s.reproduces_data, s),
    }
    if any(summary.distinct_lexica for summary in summaries):
        measures["final lexica"] = lambda s: f"{s.distinct_lexica:,}"
    if any(summary.overgenerated for summary in summaries):
        measures["same inventory"] = lambda s: _share(s.same_inventory, s)
        measures["overgenerates"] = lambda s: _share(s.overgenerating, s)
    if any(summary.same_mapping for summary in summaries):
        measures["same mapping"] = lambda s: _share(s.same_mapping, s)
    rows = [[name, *map(measure, summaries)] for name, measure in measures.items()]
    show(table(["", *(summary.learner for summary in summaries)], rows))
    show("Spreads are the median (least to most).\n")

    varied = [
        [s.learner, keys, ", ".join(f"{count:,} {name}" for name, count in outcomes.items())]
        for s in summaries
        for keys, outcomes in s.by_parameters.items()
    ]
    if varied:
        show(table(["learner", "with", "outcomes"], varied), "")
    grammars = [
        [s.learner, _share(count, s), hierarchy]
        for s in summaries
        for hierarchy, count in list(s.grammars.items())[:_GRAMMARS_SHOWN]
    ]
    show(table(["learner", "runs", "commonest final grammars"], grammars), "")
    predictors = [
        [
            ", ".join(filter(None, [s.learner, p.language and f"language {p.language}", p.varied])),
            f"“{p.earlier}” before “{p.later}”",
            f"{p.rate_if_so:.0%} {p.failure}",
            f"{p.rate_if_not:.0%}",
        ]
        for s in summaries
        for p in s.predictors[:_PREDICTORS_SHOWN]
    ]
    if predictors:
        show(table(["learner", "if it first hears", "then", "otherwise"], predictors), "")


def _share(count: int, summary: Summary) -> str:
    return f"{count:,} ({count / summary.runs:.1%})"


def _spread(distribution: dict[int, int]) -> str:
    if not distribution:
        return "-"
    values, totals = list(distribution), list(accumulate(distribution.values()))
    median = values[bisect_left(totals, totals[-1] / 2)]
    return f"{median:,}" + f" ({values[0]:,} to {values[-1]:,})" * (len(values) > 1)

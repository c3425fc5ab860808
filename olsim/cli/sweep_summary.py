"""A sweep's findings, with a column for each condition."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from olsim.cli.output import console, show, table
from olsim.sim.run.outcome import Outcome
from olsim.study.headlines import caveats
from olsim.study.summary import Summary
from olsim.study.wording import NOT_MEASURED, percent, span

_GRAMMARS_SHOWN = 3
_PREDICTORS_SHOWN = 3
_CONDITIONS_SHOWN = 48
_COLUMN_WIDTH = 23
"""Room for an interval, or for the name of a measure."""


def show_summaries(summaries: Sequence[Summary]) -> None:
    shown = summaries[:_CONDITIONS_SHOWN]
    measures = _measures(shown)
    across = max(console().width // _COLUMN_WIDTH - 1, 2)
    for first in range(0, len(shown), across):
        some = shown[first : first + across]
        rows = [[name, *map(measure, some)] for name, measure in measures.items()]
        show(table(["", *(summary.label for summary in some)], rows), "")
    if others := len(summaries) - len(shown):
        show(f"Left out: {others:,} more conditions; see --json, or olsim query outcomes.")
    show(" ".join(["Spreads are the median (least to most).", *caveats(shown)]), "")
    _show_grammars(shown)
    _show_predictors(shown)


def _measures(summaries: Sequence[Summary]) -> dict[str, Callable[[Summary], str]]:
    """The rows of the table: how to fill each one's cell for a condition."""
    measures: dict[str, Callable[[Summary], str]] = {"runs": lambda s: f"{s.runs:,}"}
    for name in Outcome.__members__:
        if any(name in summary.outcomes for summary in summaries):
            measures[name] = partial(_outcome, name)
    measures |= {
        "overgenerates": lambda s: _estimated("overgenerates", s.overgenerating, s),
        "errors": lambda s: _spread(s.errors),
        "errors to converge": lambda s: _spread(s.errors_to_convergence),
        "revisions to converge": lambda s: _spread(s.revisions_to_convergence),
        "forms to converge": lambda s: _spread(s.forms_to_convergence),
        "r-measure": lambda s: _spread(s.r_measure) if s.r_measure else NOT_MEASURED,
        "final grammars": lambda s: f"{s.distinct_grammars:,}",
        "reproduces the data": lambda s: _share(s.reproduces_data, s),
    }
    if any(set(summary.overgenerated) - {0} for summary in summaries):
        measures["extra forms"] = lambda s: (
            _spread(s.overgenerated) if s.overgenerated else NOT_MEASURED
        )
    if any("distance" in summary.estimates for summary in summaries):
        measures["accuracy"] = partial(_mean_share, "accuracy")
        measures["mean log-likelihood"] = _log_likelihood
    if any("test_accuracy" in summary.estimates for summary in summaries):
        measures["accuracy on the test"] = partial(_mean_share, "test_accuracy")
    if any(summary.distinct_lexica for summary in summaries):
        measures["final lexica"] = lambda s: f"{s.distinct_lexica:,}"
    if any(summary.same_inventory is not None for summary in summaries):
        measures["same inventory"] = lambda s: _share(s.same_inventory, s)
    if any(summary.same_mapping is not None for summary in summaries):
        measures["same mapping"] = lambda s: _share(s.same_mapping, s)
    return measures


def _show_grammars(summaries: Sequence[Summary]) -> None:
    rows = [
        [summary.label, _share(runs, summary), hierarchy]
        for summary in summaries
        for hierarchy, runs in list(summary.grammars.items())[:_GRAMMARS_SHOWN]
    ]
    show(table(["condition", "runs", "commonest final grammars"], rows), "")


def _show_predictors(summaries: Sequence[Summary]) -> None:
    rows = [
        [
            f"{summary.label}, language {p.language}" if p.language else summary.label,
            f"“{p.earlier}” before “{p.later}”",
            f"{p.rate_if_so:.0%} {p.failure}",
            f"{p.rate_if_not:.0%}",
        ]
        for summary in summaries
        for p in summary.predictors[:_PREDICTORS_SHOWN]
    ]
    if rows:
        show(table(["condition", "if it first hears", "then", "otherwise"], rows), "")


def _outcome(name: str, summary: Summary) -> str:
    cell = _estimated(name, summary.outcomes.get(name, 0), summary)
    if name in summary.examples and name != "converged":
        cell += f"\ne.g. run {summary.examples[name]}"
    return cell


def _estimated(measure: str, runs: int | None, summary: Summary) -> str:
    cell = _share(runs, summary)
    if runs is not None and (interval := span(summary.estimates[measure])):
        cell += f"\n95%: {interval}"
    return cell


def _log_likelihood(summary: Summary) -> str:
    estimate = summary.estimates.get("log_likelihood")
    return NOT_MEASURED if estimate is None else f"{estimate.mean:z,.2f}"


def _mean_share(measure: str, summary: Summary) -> str:
    estimate = summary.estimates.get(measure)
    if estimate is None:
        return NOT_MEASURED
    interval = span(estimate)
    return f"{percent(estimate.mean)}\n95%: {interval}" if interval else percent(estimate.mean)


def _share(runs: int | None, summary: Summary) -> str:
    return NOT_MEASURED if runs is None else f"{runs:,} ({percent(runs / summary.runs)})"


def _spread(distribution: dict[int, int]) -> str:
    if not distribution:
        return "none converged"
    values = list(distribution)
    totals = list(accumulate(distribution.values()))
    median = values[bisect_left(totals, totals[-1] / 2)]
    if len(values) == 1:
        return f"{median:,}"
    return f"{median:,} ({values[0]:,} to {values[-1]:,})"

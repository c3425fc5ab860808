"""A sweep's measures in words, with a column for each condition."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from olsim.sim.run.outcome import Outcome
from olsim.study.headlines import caveats
from olsim.study.summary import Summary
from olsim.study.wording import NOT_MEASURED, percent, span

CONDITIONS_SHOWN = 48


def legend(summaries: Sequence[Summary]) -> str:
    return " ".join(["Spreads are the median (least to most).", *caveats(summaries)])


def measures_of(summaries: Sequence[Summary]) -> dict[str, Callable[[Summary], str]]:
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
        "reproduces the data": lambda s: share_of_runs(s.reproduces_data, s),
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
        measures["same inventory"] = lambda s: share_of_runs(s.same_inventory, s)
    if any(summary.same_mapping is not None for summary in summaries):
        measures["same mapping"] = lambda s: share_of_runs(s.same_mapping, s)
    return measures


def _outcome(name: str, summary: Summary) -> str:
    cell = _estimated(name, summary.outcomes.get(name, 0), summary)
    if name in summary.examples and name != "converged":
        cell += f"\ne.g. run {summary.examples[name]}"
    return cell


def _estimated(measure: str, runs: int | None, summary: Summary) -> str:
    cell = share_of_runs(runs, summary)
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


def share_of_runs(runs: int | None, summary: Summary) -> str:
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

"""A sweep's findings, with a column for each condition."""

from collections.abc import Sequence

from olsim.cli.output import console, show, table
from olsim.study.summary import Summary
from olsim.study.sweep_table import CONDITIONS_SHOWN, legend, measures_of, share_of_runs

_GRAMMARS_SHOWN = 3
_PREDICTORS_SHOWN = 3
_COLUMN_WIDTH = 23
"""Room for an interval, or for the name of a measure."""


def show_summaries(summaries: Sequence[Summary]) -> None:
    shown = summaries[:CONDITIONS_SHOWN]
    measures = measures_of(shown)
    across = max(console().width // _COLUMN_WIDTH - 1, 2)
    for first in range(0, len(shown), across):
        some = shown[first : first + across]
        rows = [[name, *map(measure, some)] for name, measure in measures.items()]
        show(table(["", *(summary.label for summary in some)], rows), "")
    if others := len(summaries) - len(shown):
        show(f"Left out: {others:,} more conditions; see --json, or olsim query outcomes.")
    show(legend(shown), "")
    _show_grammars(shown)
    _show_predictors(shown)


def _show_grammars(summaries: Sequence[Summary]) -> None:
    rows = [
        [summary.label, share_of_runs(runs, summary), hierarchy]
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

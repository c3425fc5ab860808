"""Observed beside predicted shares, for the runs that end with ranking values or weights."""

from math import inf
from typing import NamedTuple

from olsim.report.comparison import Comparison, Trace, hears_the_scenario
from olsim.report.tables import more
from olsim.study.wording import percent

_FORMS = 40


class Share(NamedTuple):
    form: str
    observed: str
    predicted: str
    off: bool
    """Whether the two are further apart than the run's tolerance."""


class ShareTable(NamedTuple):
    label: str
    run_id: int
    rows: list[Share]
    left_out: list[str]


def share_tables(comparison: Comparison) -> list[ShareTable]:
    """But for a learner of a later generation, whose data were not the scenario's."""
    return [
        _table(comparison, trace)
        for trace in comparison.traces
        if trace.states[-1].values and hears_the_scenario(trace.trajectory)
    ]


def _table(comparison: Comparison, trace: Trace) -> ShareTable:
    run = trace.trajectory.run
    state = trace.states[-1]
    shares = comparison.shares(trace.trajectory, _FORMS)
    shown = percent if shares.exact(state.grammar) else "≈{:.0%}".format
    tolerance = inf if run["tolerance"] is None else run["tolerance"]
    rows = [
        Share(
            datum.label, percent(observed), shown(predicted), abs(predicted - observed) > tolerance
        )
        for datum, observed, predicted in zip(
            shares.data, shares.observed, shares.predicted(state).tolist(), strict=True
        )
    ]
    return ShareTable(trace.label, run["run_id"], rows, more(shares.left_out, "rarer form"))

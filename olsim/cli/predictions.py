"""Observed beside predicted shares, and the tableaux behind them."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from olsim.api.predict import Predictions
from olsim.api.tableau import Evaluation
from olsim.cli.output import show, table
from olsim.study.wording import counted

Row = dict[str, Any]

_HEARD_SHOWN = 12
_TESTS_SHOWN = 100
_VISIBLE = 0.0005
"""A smaller share would show as 0.0%."""


def show_predictions(found: Predictions, *, whole: bool) -> None:
    """Unless `whole`, only the heard inputs that fit worst, and only outputs that occur."""
    inputs = [list(rows) for _, rows in groupby(found.predictions, itemgetter("input"))]
    heard = [rows for rows in inputs if rows[0]["observed"] is not None]
    unheard = [rows for rows in inputs if rows[0]["observed"] is None]
    if not whole and len(heard) > _HEARD_SHOWN:
        _show_worst(heard)
    elif heard:
        _show_shares(heard, ("observed", "predicted"), whole)
    if found.log_likelihood is not None:
        show(f"Log-likelihood of the data: {found.log_likelihood:z.3f}", "")
    elif heard:
        show("There is no log-likelihood, as some of the data have no measurable chance.", "")
    if unheard:
        show(f"Not heard: {counted(len(unheard), 'input')}")
        _show_shares(unheard if whole else unheard[:_TESTS_SHOWN], ("predicted",), whole)
    if not whole and len(unheard) > _TESTS_SHOWN:
        show(f"These are the first {_TESTS_SHOWN}; --all shows the rest.")
    if found.evaluations:
        show(f"Shares are estimated from {found.evaluations:,} evaluations of each input.", "")


def show_tableau(evaluation: Evaluation) -> None:
    """A bar stands before each stratum but the first. Values, if any, are under the names."""
    names = [name for stratum in evaluation.hierarchy for name in stratum]
    firsts = {stratum[0] for stratum in evaluation.hierarchy[1:] if not evaluation.values}
    header = [f"/{evaluation.input}/"]
    for name in names:
        heading = f"| {name}" if name in firsts else name
        header.append(f"{name}\n{evaluation.values[name]:.2f}" if evaluation.values else heading)
    rows = []
    for candidate, marks in evaluation.violations.items():
        row = [f"☞ {candidate}" if candidate in evaluation.optima else f"  {candidate}"]
        row += [f"{marks[name]:g}" if marks[name] else "" for name in names]
        if evaluation.harmonies:
            row.append(f"{evaluation.harmonies[candidate]:z.2f}")
        rows.append([*row, f"{evaluation.predicted[candidate]:.1%}"])
    last = ["harmony", "share"] if evaluation.harmonies else ["share"]
    show(table([*header, *last], rows), "")


def _show_worst(heard: list[list[Row]]) -> None:
    wrong = sorted((rows for rows in heard if _distance(rows) >= _VISIBLE), key=_distance)
    if not wrong:
        show(f"It gives the observed outputs for all {len(heard):,} inputs that were heard.")
        return
    worst = wrong[::-1][:_HEARD_SHOWN]
    show(f"Of {len(heard):,} inputs heard, the {len(worst)} that it fits worst; --all shows all.")
    _show_shares(worst, ("observed", "predicted"), whole=False)


def _show_shares(inputs: Sequence[list[Row]], columns: Sequence[str], whole: bool) -> None:
    lines = []
    for rows in inputs:
        shown = [row for row in rows if whole or row["observed"] or row["predicted"] >= _VISIBLE]
        for i, row in enumerate(shown):
            shares = [f"{row[column]:6.1%}" for column in columns]
            lines.append(["" if i else row["input"], row["output"], *shares])
    show(table(["input", "output", *columns], lines), "")


def _distance(rows: list[Row]) -> float:
    return float(sum(max(row["observed"] - row["predicted"], 0) for row in rows))

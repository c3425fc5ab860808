"""Each figure by its name, and the part of a log that it is drawn from."""

from collections.abc import Callable
from typing import Any

from olsim.log.connection import Connection
from olsim.ot.errors import OlsimError, unknown
from olsim.report.comparison import Comparison
from olsim.report.contents import Contents, Row, runs_of
from olsim.report.exploration import StateGraph
from olsim.report.figures import (
    canvas,
    curves,
    forms,
    generations,
    hasse,
    languages,
    states,
    strata,
    sweeps,
)
from olsim.report.figures.canvas import Figure
from olsim.report.notation import written_in
from olsim.study.findings import Findings
from olsim.study.generations import Generations

Subject = Comparison | Findings | Generations | StateGraph

_FIGURES: dict[type[Subject], dict[str, Callable[[Any], Figure]]] = {
    Comparison: {
        "strata": strata.strata,
        "values": curves.values,
        "r": curves.r_over_time,
        "hasse": hasse.hasse,
        "curves": curves.run_curves,
        "forms": forms.of_runs,
    },
    Findings: {
        "curves": curves.sweep_curves,
        "forms": forms.of_sweep,
        "outcomes": sweeps.outcomes,
        "languages": languages.languages,
        "distributions": sweeps.distributions,
        "order": sweeps.order,
    },
    Generations: {"generations": generations.shares},
    StateGraph: {"states": states.states},
}
KINDS = tuple(dict.fromkeys(kind for figures in _FIGURES.values() for kind in figures))

_NEEDS = {
    Comparison: "single runs: make some with olsim run, or pick any, a sweep's too, with --run",
    Findings: "a sweep: make one with olsim sweep, or pick one with --experiment",
    Generations: "generations: make some with olsim evolve, or pick them with --experiment",
    StateGraph: "an exploration: make one with olsim explore, or pick one with --exploration",
}
_SUBJECTS: dict[str, type[Subject]] = {"run": Comparison, "sweep": Findings, "evolve": Generations}
"""What each kind of experiment is read as."""


def figure(kind: str, subject: Subject) -> Figure:
    """To be called inside `canvas.styled`."""
    return _FIGURES[type(subject)][kind](subject)


def draw(kind: str, log: Connection, contents: Contents) -> Figure:
    """From the runs that were picked, or else from the latest of the contents that suits it."""
    if kind not in KINDS:
        raise OlsimError(unknown("figure", kind, KINDS))
    subject, notation = _subject(kind, log, contents)
    with canvas.styled(), written_in(notation):
        return figure(kind, subject)


def _subject(kind: str, log: Connection, contents: Contents) -> tuple[Subject, str]:
    suited = [subject for subject, figures in _FIGURES.items() if kind in figures]
    if StateGraph in suited and contents.explorations:
        row = contents.explorations[-1]
        return StateGraph(log, row), row["notation"]
    if Comparison in suited and contents.runs:
        if kind == "hasse" and len(contents.runs) > 1:
            raise OlsimError("a Hasse diagram is of one run; give --run once")
        return Comparison(log, contents.run_ids), contents.notation_of_runs
    for row in reversed(contents.experiments):
        if row["finished_runs"] and _SUBJECTS.get(row["kind"]) in suited:
            return _experiment(log, row), row["notation"]
    raise OlsimError(f"the figure '{kind}' needs {_NEEDS[suited[0]]}")


def _experiment(log: Connection, row: Row) -> Subject:
    if row["kind"] == "run":
        return Comparison(log, runs_of(log, row))
    if row["kind"] == "evolve":
        return Generations(log, row["experiment_id"])
    return Findings(log, row["experiment_id"])

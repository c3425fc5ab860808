"""Each figure by its name, and the part of a log that it is drawn from."""

from collections.abc import Callable

from olsim.log.connection import Connection
from olsim.ot.errors import OlsimError, unknown
from olsim.report.comparison import Comparison
from olsim.report.contents import Contents, runs_of
from olsim.report.exploration import Exploration
from olsim.report.figures import canvas, curves, hasse, states, strata, sweeps
from olsim.report.figures.canvas import Figure
from olsim.study.findings import Findings

_OF_RUNS: dict[str, Callable[[Comparison], Figure]] = {
    "strata": lambda runs: strata.strata(runs.traces),
    "values": lambda runs: curves.values(runs.traces),
    "r": lambda runs: curves.r_over_time(runs.traces),
    "hasse": lambda runs: hasse.hasse(max(runs.traces, key=lambda t: bool(hasse.basis_of(t)))),
    "curves": curves.run_curves,
}
_OF_SWEEPS: dict[str, Callable[[Findings], Figure]] = {
    "curves": curves.sweep_curves,
    "outcomes": sweeps.outcomes,
    "languages": sweeps.languages,
    "distributions": sweeps.distributions,
    "order": sweeps.order,
}
KINDS = tuple(dict.fromkeys([*_OF_RUNS, *_OF_SWEEPS, "states"]))


def draw(kind: str, log: Connection, contents: Contents) -> Figure:
    """From the runs that were picked, or else from the latest of the contents that suits it."""
    if kind not in KINDS:
        raise OlsimError(unknown("figure", kind, KINDS))
    with canvas.styled():
        if kind == "states" and contents.explorations:
            return states.states(Exploration(log, contents.explorations[-1]))
        if kind in _OF_RUNS and contents.runs:
            if kind == "hasse" and len(contents.runs) > 1:
                raise OlsimError("a Hasse diagram is of one run; give --run once")
            return _OF_RUNS[kind](Comparison(log, contents.runs))
        for row in reversed(contents.experiments):
            if not row["finished_runs"]:
                continue
            if kind in _OF_SWEEPS and row["kind"] == "sweep":
                return _OF_SWEEPS[kind](Findings(log, row["experiment_id"]))
            if kind in _OF_RUNS and row["kind"] == "run":
                return _OF_RUNS[kind](Comparison(log, runs_of(log, row)))
    raise OlsimError(f"the figure '{kind}' {_needs(kind)}")


def _needs(kind: str) -> str:
    if kind == "states":
        return "needs an exploration: make one with olsim explore, or pick one with --exploration"
    if kind in _OF_RUNS:
        return "needs single runs: make some with olsim run, or pick any, a sweep's too, with --run"
    return "needs a sweep: make one with olsim sweep, or pick one with --experiment"

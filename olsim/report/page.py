"""The replay page: one file, with a section for each experiment and exploration."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from olsim import __version__
from olsim.experiment.stored import read_scenario
from olsim.log.connection import Connection
from olsim.ot.errors import OlsimError
from olsim.report import markup, sentences
from olsim.report.comparison import Comparison
from olsim.report.contents import Contents, Row, runs_of
from olsim.report.exploration import Exploration
from olsim.report.figures import canvas, curves, hasse, states, strata, sweeps
from olsim.report.player import player
from olsim.study.findings import Findings
from olsim.study.headlines import caveats, headline
from olsim.study.wording import counted, unfinished

LATEST = {"run": 20, "sweep": 6, "exploration": 8}
"""How many of each kind a page shows, unless they are picked by number."""
BUDGET, _LEAST_SHARE = 1_200_000, 250_000
"""Characters of timelines: shared among a page's sections, and the least that one is given."""

_EXAMPLES, _SIDE_BY_SIDE = 8, 16


class Plate(NamedTuple):
    """A figure on the page or, if it cannot be drawn, the reason."""

    name: str
    svg: Markup | None
    problem: str | None = None


@dataclass
class Section:
    kind: str
    id: str
    name: str
    title: str
    finding: str
    warning: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    """What the template of this kind needs."""


def page(log: Connection, contents: Contents) -> str:
    rows = {"run": contents.of_kind("run"), "sweep": contents.of_kind("sweep")}
    shown, left_out = dict[str, list[Row]](), list[str]()
    for kind, found in [*rows.items(), ("exploration", contents.explorations)]:
        shown[kind] = found if contents.picked else found[-LATEST[kind] :]
        if missing := len(found) - len(shown[kind]):
            left_out.append(counted(missing, "earlier " + kind.replace("run", "run experiment")))
    if not (count := bool(contents.runs) + sum(map(len, shown.values()))):
        raise OlsimError("the log holds nothing yet; fill it with olsim run, sweep or explore")
    if len(contents.runs) > _SIDE_BY_SIDE:
        raise OlsimError(f"at most {_SIDE_BY_SIDE} runs can be picked to stand side by side")
    budget = max(BUDGET // count, _LEAST_SHARE)
    experiments = sorted(shown["run"] + shown["sweep"], key=lambda row: row["experiment_id"])
    with canvas.styled():
        sections = [_picked(log, contents.runs, budget)] if contents.runs else []
        sections += [_experiment(log, row, budget) for row in experiments]
        sections += [_exploration(Exploration(log, row)) for row in shown["exploration"]]
    template = markup.environment().get_template("page.html")
    return template.render(sections=sections, left_out=left_out, version=__version__)


def _picked(log: Connection, run_ids: list[int], budget: int) -> Section:
    comparison = Comparison(log, run_ids)
    name = f"Run{'s' * (len(run_ids) > 1)} {', '.join(map(str, run_ids))}"
    title = ", ".join(dict.fromkeys(run["scenario"] for run in comparison.runs))
    details = _runs("runs", comparison, budget) | {"about": ""}
    return Section("run", "runs", name, title, sentences.of_runs(comparison), details=details)


def _experiment(log: Connection, row: Row, budget: int) -> Section:
    id, name = f"experiment-{row['experiment_id']}", f"Experiment {row['experiment_id']}"
    warning = unfinished(row["finished_runs"], row["planned_runs"])
    section = partial(Section, id=id, name=name, title=row["title"], warning=warning)
    if not row["finished_runs"]:
        return section("empty", finding="It was stopped before any run had finished.")
    if row["kind"] == "run":
        comparison = Comparison(log, runs_of(log, row))
        about = read_scenario(log, comparison.runs[0]["condition_id"]).about
        details = _runs(id, comparison, budget) | {"about": about}
        return section("run", finding=sentences.of_runs(comparison), details=details)
    sweep = Findings(log, row["experiment_id"])
    return section("sweep", finding=headline(sweep), details=_sweep(id, sweep, budget))


def _runs(id: str, comparison: Comparison, budget: int) -> dict[str, Any]:
    plates = list(_run_plates(comparison))
    return {"runs": comparison.runs, "player": player(id, comparison, budget), "plates": plates}


def _run_plates(comparison: Comparison) -> Iterator[Plate]:
    traces = comparison.traces
    for trace in traces:
        if trace.states[-1].values:
            yield _plate(f"The ranking values of {trace.label}", partial(curves.values, [trace]))
        else:
            yield _plate(f"The strata of {trace.label}", partial(strata.strata, [trace]))
    if any(trace.trajectory.con.faithfulness for trace in traces):
        yield _plate("The r-measure", partial(curves.r_over_time, traces))
    yield _plate("Learning curves", partial(curves.run_curves, comparison))
    for trace in traces:
        if trace.states[-1].ercs and trace.states[-1].halted != "inconsistent":
            yield _plate(f"The Hasse diagram of {trace.label}", partial(hasse.hasse, trace))


def _sweep(id: str, sweep: Findings, budget: int) -> dict[str, Any]:
    figures: Sequence[tuple[str, Callable[[Findings], canvas.Figure], bool]] = [
        ("Outcomes", sweeps.outcomes, True),
        ("Outcomes by language", sweeps.languages, len(sweep.languages) > 1),
        ("Distributions", sweeps.distributions, True),
        ("Learning curves", curves.sweep_curves, True),
        ("Order sensitivity", sweeps.order, sweep.has_orders),
    ]
    groups, left_out = sweep.examples(_EXAMPLES)
    examples: list[dict[str, Any]] = []
    share = budget // len(groups)
    for (condition, result), run_ids in groups.items():
        example: dict[str, Any] = {"learner": condition.learner, "result": result}
        try:
            comparison = Comparison(sweep.log, run_ids)
        except OlsimError as error:  # a summary-only run needs its learner, which may be gone
            example["problem"] = str(error)
        else:
            example["player"] = player(f"{id}-example-{len(examples) + 1}", comparison, share)
        examples.append(example)
    return {
        "sweep": sweep,
        "by_language": sweep.results(lambda ending: (ending.language, ending.key)),
        "caveats": caveats(sweep.conditions.values()),
        "plates": [_plate(name, partial(draw, sweep)) for name, draw, wanted in figures if wanted],
        "examples": examples,
        "examples_left_out": left_out,
    }


def _exploration(exploration: Exploration) -> Section:
    row, plate = exploration.row, _plate("The state graph", partial(states.states, exploration))
    return Section(
        "exploration",
        f"exploration-{exploration.id}",
        f"Exploration {exploration.id}",
        row["title"],
        sentences.of_exploration(row),
        details={"exploration": exploration, "plates": [plate]},
    )


def _plate(name: str, draw: Callable[[], canvas.Figure]) -> Plate:
    try:
        return Plate(name, Markup(draw().element()))
    except OlsimError as error:
        return Plate(name, None, str(error))

"""What the page shows of some runs, a sweep, some generations or an exploration."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from olsim.log.connection import Connection, records
from olsim.ot.errors import OlsimError
from olsim.report import markup, probes, sentences
from olsim.report.commands import Commands, Pick
from olsim.report.comparison import Comparison, Trace
from olsim.report.contents import Row, runs_of
from olsim.report.exploration import StateGraph
from olsim.report.figures import catalogue
from olsim.report.player import Player, player
from olsim.report.shares import share_tables
from olsim.study import generations
from olsim.study.examples import Example, examples
from olsim.study.findings import Findings
from olsim.study.headlines import caveats, headline
from olsim.study.languages import Languages, by_language, hardest_first, rankings

_EXAMPLES = 8
_BRIEF_EXAMPLES = 2
_LANGUAGES = 150
_ORDERS = 12
_GENERATIONS = 12
_LANGUAGES_DESCRIBED = 20


class Body(NamedTuple):
    finding: str
    html: Markup


class Plate(NamedTuple):
    """A figure, and the command that draws it for a paper."""

    name: str
    file: str
    command: str
    svg: Markup | None = None
    problem: str | None = None
    """Why it cannot be drawn."""


class _Wanted(NamedTuple):
    name: str
    kind: str
    pick: Pick
    subject: catalogue.Subject


class _Replay(NamedTuple):
    example: Example
    player: Player | None
    problem: str | None = None


@dataclass(frozen=True)
class Sections:
    log: Connection
    commands: Commands
    budget: int
    """The characters of timelines that a section may have."""
    brief: bool
    """Whether a section has only its first figure and its rarest examples, being one of many."""

    def runs(self, id: str, run_ids: list[int]) -> Body:
        comparison = Comparison(self.log, run_ids)
        abouts = {comparison.scenario(trajectory).about for trajectory in comparison.trajectories}
        return self._body(
            "runs",
            sentences.of_runs(comparison),
            self._plates(id, _figures_of_runs(comparison)),
            runs=comparison.runs,
            about=abouts.pop() if len(abouts) == 1 else "",
            player=player(id, comparison, self.budget),
            shares=share_tables(comparison),
        )

    def sweep(self, id: str, row: Row) -> Body:
        sweep = Findings(self.log, row["experiment_id"])
        languages = by_language(sweep) if len(sweep.languages) > 1 else {}
        hardest = hardest_first(languages)[:_LANGUAGES]
        chosen, left_out = examples(sweep, languages, _BRIEF_EXAMPLES if self.brief else _EXAMPLES)
        replays = [
            self._replay(f"{id}-example-{number}", example, self.budget // len(chosen))
            for number, example in enumerate(chosen, 1)
        ]
        players = [replay.player for replay in replays if replay.player]
        has_forms = probes.has_forms(self.log, sweep.id)
        return self._body(
            "sweep",
            headline(sweep),
            self._plates(id, _figures_of_sweep(sweep, languages, has_forms=has_forms)),
            sweep=sweep,
            caveats=caveats(sweep.conditions.values()),
            languages={name: languages[name] for name in hardest},
            rankings=rankings(sweep, hardest) if hardest else {},
            orders=self._orders(sweep) if has_forms and not languages else [],
            replays=replays,
            replayed={lane.run["run_id"]: each.id for each in players for lane in each.lanes},
            examples_left_out=left_out,
        )

    def generations(self, id: str, row: Row) -> Body:
        found = generations.Generations(self.log, row["experiment_id"])
        shares = _Wanted(
            "Each language’s share", "generations", Pick("experiment", [found.id]), found
        )
        return self._body(
            "generations",
            generations.headline(found.lineages),
            self._plates(id, [shares]),
            lineages=[
                (lineage, generations.some_of(lineage.generations, _GENERATIONS))
                for lineage in found.lineages
            ],
            changes=found.changes(_LANGUAGES_DESCRIBED),
            last_run=runs_of(self.log, row)[-1],
        )

    def exploration(self, id: str, row: Row) -> Body:
        found = StateGraph(self.log, row)
        graph = _Wanted("The graph of grammars", "states", Pick("exploration", [found.id]), found)
        plates = self._plates(id, [graph])
        return self._body("exploration", sentences.of_exploration(row), plates, id=id, found=found)

    def _body(self, kind: str, finding: str, plates: list[Plate], **details: Any) -> Body:
        html = markup.macro(
            f"{kind}.html", "body", commands=self.commands, plates=plates, **details
        )
        return Body(finding, html)

    def _replay(self, id: str, example: Example, budget: int) -> _Replay:
        try:
            comparison = Comparison(self.log, example.run_ids)
        except OlsimError as error:  # a summary-only run needs its learner, which may be gone
            return _Replay(example, None, str(error))
        return _Replay(example, player(id, comparison, budget))

    def _orders(self, sweep: Findings) -> list[Row]:
        """Each condition's commonest orders of acquisition."""
        sql = """FROM order_frequencies WHERE experiment_id = ? AND acquired IS NOT NULL
            QUALIFY ? >= row_number()
                OVER (PARTITION BY condition_id ORDER BY runs DESC, example_run)
            ORDER BY condition_id, runs DESC, example_run"""
        return records(self.log, sql, sweep.id, max(_ORDERS // len(sweep.conditions), 1))

    def _plates(self, id: str, figures: Iterable[_Wanted]) -> list[Plate]:
        plates: list[Plate] = []
        for name, kind, pick, subject in figures:
            plate = Plate(name, f"{kind}-{pick.name}", self.commands.plot(kind, pick))
            if not (self.brief and plates):
                try:
                    figure = catalogue.figure(kind, subject)
                    plate = plate._replace(svg=Markup(figure.element(f"{id} {plate.file}")))
                except OlsimError as error:
                    plate = plate._replace(problem=str(error))
            plates.append(plate)
        return plates


def _figures_of_runs(comparison: Comparison) -> Iterator[_Wanted]:
    def of_one(name: str, kind: str, trace: Trace) -> _Wanted:
        run_id = trace.trajectory.run["run_id"]
        return _Wanted(
            f"{name} of {trace.label}", kind, Pick("run", [run_id]), comparison.only(trace)
        )

    traces = comparison.traces
    every = Pick("run", [run["run_id"] for run in comparison.runs])
    for trace in traces:
        if trace.states[-1].values:
            yield of_one("The values", "values", trace)
            yield of_one("The forms", "forms", trace)
        else:
            yield of_one("The strata", "strata", trace)
    if any(trace.trajectory.con.faithfulness and not trace.states[-1].values for trace in traces):
        yield _Wanted("The r-measure", "r", every, comparison)
    yield _Wanted("Learning curves", "curves", every, comparison)
    for trace in traces:
        if trace.states[-1].ercs and trace.states[-1].halted != "inconsistent":
            yield of_one("The Hasse diagram", "hasse", trace)


def _figures_of_sweep(
    sweep: Findings, languages: Languages, *, has_forms: bool
) -> Iterator[_Wanted]:
    figures = [
        ("Outcomes", "outcomes", True),
        ("Outcomes and effort by language", "languages", bool(languages)),
        ("Each form’s learning curve", "forms", has_forms and not languages),
        ("Learning curves", "curves", True),
        ("Distributions", "distributions", True),
        ("Order sensitivity", "order", sweep.has_orders),
    ]
    pick = Pick("experiment", [sweep.id])
    return (_Wanted(name, kind, pick, sweep) for name, kind, suits in figures if suits)

"""The replay page: one file, with a section for each experiment and exploration."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from markupsafe import Markup

from olsim import __version__
from olsim.log.connection import Connection
from olsim.ot.errors import OlsimError
from olsim.report import markup, setups
from olsim.report.commands import Commands
from olsim.report.contents import Contents, Row, runs_of
from olsim.report.figures import canvas
from olsim.report.notation import spelled, written_in
from olsim.report.sections import Body, Sections
from olsim.report.setups import Setup
from olsim.study.wording import unfinished

MAX_SECTIONS = 30
"""Of experiments, and of explorations. Earlier ones are only listed, unless picked by number."""
FEW_SECTIONS = 3
"""A page with more shows one at a time and, unless they were picked, each in brief."""
BUDGET = 1_200_000
"""Characters of timelines, shared among a page's sections."""

_LEAST_SHARE = 100_000
_SIDE_BY_SIDE = 16
_NEVER_BEGAN = Body("It was stopped before any run had finished.", Markup())


@dataclass
class Entry:
    """An item of the contents."""

    id: str
    name: str
    kind: str
    title: str
    notation: str
    make: Callable[[Sections], Body] | None
    """None if it is only listed."""
    setup: Setup = field(default_factory=lambda: Setup(None, None, {}))
    own_page: str | None = None
    """The command that gives it a page to itself."""
    warning: str | None = None
    remedy: str | None = None
    distinctions: list[str] = field(default_factory=list)
    """The settings that tell it from others with its title."""
    body: Body | None = None


def page(log: Connection, contents: Contents, commands: Commands) -> str:
    entries = list(_entries(log, contents, commands))
    if not entries:
        raise OlsimError("the log holds nothing yet; fill it with olsim run, sweep or explore")
    titled = [((entry.kind, entry.title), entry.setup) for entry in entries]
    for entry, keys in zip(entries, setups.distinctions(titled), strict=True):
        entry.distinctions = keys
    count = sum(entry.make is not None for entry in entries)
    many = count > FEW_SECTIONS
    brief = many and not contents.picked
    sections = Sections(log, commands, max(BUDGET // count, _LEAST_SHARE), brief)
    with canvas.styled():
        for entry in entries:
            entry.body = _body(entry, sections)
    template = markup.environment().get_template("page.html")
    return template.render(entries=entries, paged=many, brief=brief, version=__version__)


def _body(entry: Entry, sections: Sections) -> Body | None:
    if entry.make is None:
        return None
    with written_in(entry.notation):
        finding, html = entry.make(sections)
        return Body(spelled(finding), html)


def _entries(log: Connection, contents: Contents, commands: Commands) -> Iterator[Entry]:
    if contents.runs:
        yield _picked_runs(contents)
    described = setups.of_experiments(log, contents.experiments)
    experiments = [
        _experiment(log, row, described[row["experiment_id"]], commands)
        for row in contents.experiments
    ]
    explorations = [_exploration(row, commands) for row in contents.explorations]
    if not contents.picked:
        for earlier in experiments[:-MAX_SECTIONS] + explorations[:-MAX_SECTIONS]:
            earlier.make = None
    yield from experiments + explorations


def _picked_runs(contents: Contents) -> Entry:
    run_ids = contents.run_ids
    if len(run_ids) > _SIDE_BY_SIDE:
        raise OlsimError(f"at most {_SIDE_BY_SIDE} runs can be picked to stand side by side")
    noun = "Runs" if len(run_ids) > 1 else "Run"
    return Entry(
        "runs",
        f"{noun} {', '.join(map(str, run_ids))}",
        "runs",
        ", ".join(dict.fromkeys(run["title"] for run in contents.runs)),
        contents.notation_of_runs,
        partial(Sections.runs, id="runs", run_ids=run_ids),
    )


def _experiment(log: Connection, row: Row, setup: Setup, commands: Commands) -> Entry:
    number = row["experiment_id"]
    id = f"experiment-{number}"

    def make(sections: Sections) -> Body:
        if not row["finished_runs"]:
            return _NEVER_BEGAN
        if row["kind"] == "run":
            return sections.runs(id, runs_of(log, row))
        if row["kind"] == "evolve":
            return sections.generations(id, row)
        return sections.sweep(id, row)

    return Entry(
        id,
        f"Experiment {number}",
        row["kind"],
        row["title"],
        row["notation"],
        make,
        setup,
        own_page=commands.report("experiment", number),
        warning=unfinished(row["finished_runs"], row["planned_runs"]),
        remedy=commands.resume(row["kind"], number) if row["kind"] != "run" else None,
    )


def _exploration(row: Row, commands: Commands) -> Entry:
    number = row["exploration_id"]
    id = f"exploration-{number}"
    return Entry(
        id,
        f"Exploration {number}",
        "explore",
        row["title"],
        row["notation"],
        partial(Sections.exploration, id=id, row=row),
        setups.of_exploration(row),
        own_page=commands.report("exploration", number),
    )

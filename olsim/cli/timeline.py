"""Learners side by side, step by step."""

from collections.abc import Iterator, Sequence
from math import ceil

from rich.text import Text

from olsim.cli.output import console, show, table
from olsim.learners.events.lexical import Aligned, Recorded
from olsim.learners.events.ranking import Erred, Revised, Started, Stored
from olsim.log.trajectory import Trajectory
from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.hierarchy import Hierarchy, moved, r_measure
from olsim.study.verdict import eventful
from olsim.study.wording import counted

_FIRST_STEPS = 14
_LAST_STEPS = 6
_EVENTS = 8
"""How many lines of a step are shown."""
_NARROWEST_COLUMN = 19
_MARGIN = 20
"""The width of the columns for the step and the form."""


def show_timeline(trajectories: Sequence[Trajectory], *, whole: bool) -> None:
    """Learners that heard different data, or that do not fit across, get tables of their own."""
    across = max(1, (console().width - _MARGIN) // _NARROWEST_COLUMN)
    groups: dict[tuple[str, ...], list[Trajectory]] = {}
    for trajectory in trajectories:
        groups.setdefault(tuple(trajectory.forms), []).append(trajectory)
    for group in groups.values():
        tables = ceil(len(group) / across)
        size = ceil(len(group) / tables)
        for i in range(0, len(group), size):
            _show_table(group[i : i + size], whole)


def show_hierarchy(hierarchy: Hierarchy, con: Con, lowered: int = 0) -> Text:
    """With faithfulness in italics, what just moved underlined, and the r-measure."""
    text = Text(con.show_hierarchy(hierarchy), "bold")
    end = 0
    for c in (c for stratum in hierarchy for c in members(stratum)):
        start = text.plain.index(con.names[c], end)
        end = start + len(con.names[c])
        if con.faithfulness >> c & 1:
            text.stylize("italic", start, end)
        if lowered >> c & 1:
            text.stylize("underline", start, end)
    return text.append(f"  r={r_measure(hierarchy, con.faithfulness)}", "not bold dim")


def event_lines(trajectory: Trajectory, number: int, *, whole: bool) -> Iterator[Text]:
    """What happened at a step. The order of weights decides nothing, so it is not shown."""
    con = trajectory.con
    events = list(trajectory.step(number).events)
    if isinstance(trajectory.blank.grammar, Weighted):
        events = [event for event in events if not isinstance(event, Started | Revised)]
    lines: list[Text] = []
    errors = {event.erc for event in events if isinstance(event, Erred)}
    for event in events:
        if isinstance(event, Started):
            lines.append(show_hierarchy(event.hierarchy, con))
        elif not (isinstance(event, Stored) and event.erc in errors):  # the error says it all
            lines.append(Text(event.describe(con), "red" if isinstance(event, Erred) else ""))
        if isinstance(event, Revised):
            lines.append(show_hierarchy(event.after, con, moved(event.before, event.after)))
    if not whole and len(lines) > _EVENTS + 1:
        half = _EVENTS // 2
        lines[half:-half] = [Text(f"… {len(lines) - _EVENTS:,} more", "dim")]
    return iter(lines)


def _show_table(group: Sequence[Trajectory], whole: bool) -> None:
    numbers = sorted({n for t in group for n in (*eventful(t), t.last)})
    if not whole:  # a batch learner's listening is not worth a row a word
        numbers = [n for n in numbers if not all(_only_records(t, n) for t in group)]
    rows = [_row(group, n, whole) for n in (numbers if whole else numbers[:_FIRST_STEPS])]
    if not whole:
        rest = numbers[_FIRST_STEPS:]
        if len(rest) > _LAST_STEPS + 1:
            skipped = (
                f"{counted(len(rest) - _LAST_STEPS, 'more step')} with events; --all shows them"
            )
            rows.append([Text("…"), Text(""), Text(skipped, "dim")])
            rest = rest[-_LAST_STEPS:]
        rows += [_row(group, n, whole) for n in rest]
    header = ["step", "heard", *(f"{t.run['learner']} (run {t.run['run_id']})" for t in group)]
    made = table(header, rows, lines=True)
    made.columns[0].no_wrap = True
    show(made, "")


def _only_records(trajectory: Trajectory, number: int) -> bool:
    if number >= trajectory.last:
        return False
    kinds = {type(event) for event in trajectory.step(number).events}
    return Recorded in kinds and kinds <= {Recorded, Aligned}


def _row(group: Sequence[Trajectory], number: int, whole: bool) -> list[Text]:
    heard = Text()
    for trajectory in group:
        if number <= trajectory.last and trajectory.step(number).form:
            heard = _heard(trajectory, number)
    return [Text(str(number)), heard, *(_cell(trajectory, number, whole) for trajectory in group)]


def _heard(trajectory: Trajectory, number: int) -> Text:
    step = trajectory.step(number)
    heard = Text(step.form or "")
    if len(trajectory.speakers) > 1:
        heard.append(f"\n({step.speaker})", "dim")
    return heard


def _cell(trajectory: Trajectory, number: int, whole: bool) -> Text:
    if number > trajectory.last:
        return Text()
    lines = list(event_lines(trajectory, number, whole=whole))
    if number == trajectory.last:
        lines.append(Text(f"■ {trajectory.run['outcome']}", "bold"))
    return Text("\n").join(lines) if lines else Text("ok", "dim")

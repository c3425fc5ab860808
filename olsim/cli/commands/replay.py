import sys
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from olsim.cli import options
from olsim.cli.output import show, show_json, spell_as, table

if TYPE_CHECKING:
    from olsim.log.trajectory import Trajectory


def command(
    run_id: options.RunId,
    at: Annotated[int | None, Option(help="The step to stop after; 0 is the start.")] = None,
    verify: Annotated[
        bool, Option("--verify", help="Run the learner again, and compare it with the log.")
    ] = False,
    step: Annotated[bool, Option("--step", help="Walk through the run, from --at or 0.")] = False,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Show what a learner knew at any step, from the log alone."""
    from olsim.api.results import Snapshot
    from olsim.experiment.rebuilding import read_trajectory
    from olsim.log.connection import open_log

    with open_log(db) as log:
        trajectory = read_trajectory(log, run_id)
        spell_as(trajectory.con.notation, trajectory.con.names)
        difference = None
        if verify:
            from olsim.experiment.verifying import first_difference

            difference = first_difference(log, run_id)
    if json:
        verified = {"verified": not difference, "difference": difference} if verify else {}
        show_json(Snapshot.of(trajectory, at).as_dict() | verified)
    elif step:
        _walk(trajectory, at or 0)
    else:
        _show(trajectory, trajectory.last if at is None else at)
    if difference:
        print(f"olsim: run {run_id} differs from its log. {difference}", file=sys.stderr)
        raise Exit(1)
    if verify and not json:
        show("Verified: running the learner again gives what the log has.")


def _show(trajectory: "Trajectory", at: int) -> None:
    from rich.text import Text

    from olsim.api.results import Snapshot
    from olsim.cli.timeline import event_lines, show_hierarchy
    from olsim.ot.erc import Erc
    from olsim.ot.grammars.weighted import Weighted
    from olsim.study.verdict import verdict

    state = Snapshot.of(trajectory, at)
    step = trajectory.step(at)
    run = trajectory.run
    con = trajectory.con
    title = f"Run {run['run_id']}, {run['learner']} on {run['scenario']}"
    show(Text(f"{title}: step {at} of {trajectory.last}", "bold"))
    if step.form:
        show(f"Hears {step.form} from {step.speaker}, at time {step.time:g}")
    if at:
        show(*(Text("  ") + line for line in event_lines(trajectory, at, whole=True)))
    grammar = trajectory.blank.grammar
    if not isinstance(grammar, Weighted):
        show(Text("Hierarchy: ") + show_hierarchy(tuple(map(con.mask, state.hierarchy)), con))
    ercs = [
        (con.show_erc(Erc(con.mask(e["w"]), con.mask(e["l"]))), e["source"] or "")
        for e in state.ercs
    ]
    for header, rows in (
        (("stored ERC", "from"), ercs),
        (("morpheme", ", ".join(trajectory.features) or "entry"), list(state.lexicon.items())),
    ):
        if rows:
            show("", table(header, rows))
    if state.values:
        from olsim.report.tables import name_of_values

        values = [(name, f"{value:.2f}") for name, value in state.values.items()]
        show("", table(("constraint", name_of_values(grammar)), values))
    if at == trajectory.last:
        show("", verdict(trajectory))


def _walk(trajectory: "Trajectory", at: int) -> None:
    from olsim.learners.events.ranking import Revised

    revisions = trajectory.having(Revised)
    while True:
        _show(trajectory, at)
        try:
            answer = input("\n[Enter] next, [b]ack, next [r]evision, a step's number, [q]uit: ")
        except EOFError:
            return
        match answer.strip().lower():
            case "q":
                return
            case "" if at == trajectory.last:
                return
            case "":
                at += 1
            case "b":
                at = max(at - 1, 0)
            case "r":
                at = next((n for n in revisions if n > at), trajectory.last)
            case number if number.isdecimal():
                at = min(int(number), trajectory.last)
        show("")

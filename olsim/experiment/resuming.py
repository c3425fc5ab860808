"""Finding the sweep to resume, and making sure that the rest of it would match the start."""

from olsim import __version__
from olsim.experiment.description import db_option
from olsim.experiment.rebuilding import rebuild
from olsim.experiment.stored import read_plan
from olsim.formats.files import StrPath
from olsim.log.connection import open_log
from olsim.log.reader import read_outline
from olsim.log.sql import Connection, records, value
from olsim.ot.errors import OlsimError
from olsim.sim.sweep.plan import Plan

_RUNS_CHECKED = 10
_NOUNS = {"sweep": "sweep", "evolve": "evolution"}


def to_carry_out(
    db: StrPath,
    kind: str,
    wanted: Plan | None,
    *,
    resume: bool,
    experiment: int | None,
    has_settings: bool,
) -> tuple[int | None, Plan]:
    """The experiment to resume, if any, and its plan. `wanted` is None if no scenario was given."""
    noun = _NOUNS[kind]
    if experiment is not None and not resume:
        raise OlsimError(f"--experiment says which {noun} to resume, so it needs --resume")
    if wanted is not None and experiment is not None:
        raise OlsimError(f"name the {noun} to resume by its scenario or by its number, not both")
    if wanted is None and not resume:
        raise OlsimError(f"give a scenario to {kind}, or --resume")
    if wanted is None and has_settings:
        raise OlsimError(
            f"a resumed {noun} keeps its settings; leave them out, or give all of them"
        )
    if wanted is not None and not resume:
        return None, wanted
    return _resumable(db, kind, wanted or experiment)


def _resumable(db: StrPath, kind: str, wanted: Plan | int | None) -> tuple[int, Plan]:
    """The latest with this plan, or the one of this number, or the latest unfinished one."""
    with open_log(db) as log:
        classes = wanted.classes if isinstance(wanted, Plan) else None
        experiment_id = _find(log, db, kind, wanted)
        plan = read_plan(log, experiment_id, classes)
        sql = "SELECT versions ->> 'olsim' FROM experiments WHERE experiment_id = ?"
        if value(log, sql, experiment_id) != __version__:
            _check_finished_runs(log, experiment_id, plan)
    return experiment_id, plan


def _find(log: Connection, db: StrPath, kind: str, wanted: Plan | int | None) -> int:
    noun = _NOUNS[kind]
    sweeps = records(
        log,
        """SELECT e.*, fingerprint FROM experiments AS e JOIN log_experiments USING (experiment_id)
        WHERE e.kind = ? ORDER BY experiment_id DESC""",
        kind,
    )
    unfinished = [sweep for sweep in sweeps if not sweep["complete"]]
    if isinstance(wanted, Plan):
        matches = [s for s in unfinished + sweeps if s["fingerprint"] == wanted.fingerprint]
        problem = f"no {noun} in the log has these settings, so there is nothing to resume"
    elif wanted is None:
        matches = unfinished
        problem = "there is nothing to resume"
    else:
        matches = [sweep for sweep in sweeps if sweep["experiment_id"] == wanted]
        problem = f"the log has no {noun} numbered {wanted}"
    if matches:
        return int(matches[0]["experiment_id"])
    if not unfinished:
        raise OlsimError(f"{problem}; the log has no unfinished {noun}")
    lines = [
        f"  olsim {kind} --resume --experiment {sweep['experiment_id']}{db_option(db)}  # "
        f"{sweep['finished_runs']:,} of {sweep['planned_runs']:,} runs of "
        f"{sweep['call'] or sweep['scenario']}"
        for sweep in unfinished
    ]
    raise OlsimError("\n".join([f"{problem}. These can be resumed:", *lines]))


def _check_finished_runs(log: Connection, experiment_id: int, plan: Plan) -> None:
    """Another release began the sweep. See that this one makes the same runs, on a few of them."""
    firsts = log.execute(
        """SELECT condition_id - (SELECT min(condition_id) FROM log_conditions
                                  WHERE experiment_id = $1), min(run_id)
        FROM log_runs JOIN log_conditions USING (condition_id) WHERE experiment_id = $1
        GROUP BY condition_id ORDER BY condition_id""",
        [experiment_id],
    ).fetchall()
    for number, run_id in firsts[:: len(firsts) // _RUNS_CHECKED + 1]:
        try:
            rebuild(log, read_outline(log, run_id), plan.conditions[number])
        except OlsimError as error:
            raise OlsimError(f"experiment {experiment_id} cannot be resumed, as {error}") from None

"""What some runs or an exploration found, in a sentence or two."""

from collections import defaultdict

from olsim.log.connection import records
from olsim.report.comparison import Comparison
from olsim.report.contents import Row
from olsim.study.headlines import did
from olsim.study.summary import OVERGENERATES
from olsim.study.verdict import verdict
from olsim.study.wording import counted, listed, percent


def of_runs(comparison: Comparison) -> str:
    """The verdict on the run that fared worst, and a word on the others."""
    results = _results(comparison)
    worst = min(
        range(len(results)), key=lambda i: (results[i] == "converged", results[i] == OVERGENERATES)
    )
    if len(results) > 1 and results[worst] == "converged":
        effort = zip(comparison.labels, comparison.runs, strict=True)
        each = [f"{label} {_effort(run)}" for label, run in effort]
        return f"Every learner converged: {listed(each)}."
    others = defaultdict(list)
    for i, run in enumerate(comparison.runs):
        if i != worst:
            how = did(results[i], has_target=run["same_mapping"] is not None)
            others[how].append(comparison.labels[i])
    said = verdict(comparison.trajectories[worst])
    if rest := "; ".join(f"{listed(labels)} {how}" for how, labels in others.items()):
        said += f" {rest}."
    return said


def _effort(run: Row) -> str:
    if run["tolerance"] is None:
        return f"after {counted(run['revisions'], 'revision')}"
    return f"from about step {run['settled_at']:,}"


def _results(comparison: Comparison) -> list[str]:
    run_ids = [run["run_id"] for run in comparison.runs]
    sql = (
        f"SELECT run_id, result FROM measurements WHERE run_id IN ({', '.join(map(str, run_ids))})"
    )
    found = {row["run_id"]: row["result"] for row in records(comparison.log, sql)}
    return [found[run_id] for run_id in run_ids]


def of_exploration(row: Row) -> str:
    states = counted(row["states"], "state")
    chance = percent(row["p_converge"])
    said = f"In {row['data_order']} order, {row['learner']} can reach {states}"
    if row["budget"]:
        said += f" in {counted(row['budget'], 'form')}"
    extra = ""
    if row["p_overgenerate"]:
        extra = (
            f" It converges and overgenerates with probability {percent(row['p_overgenerate'])}."
        )
    if not row["traps"]:
        return f"{said}. None is a trap: it converges with probability {chance}.{extra}"
    data = {True: " only, though the data are consistent", False: ": the data are inconsistent"}
    return (
        f"{said}, and can no longer converge from {row['traps']:,} of them. It converges with "
        f"probability {chance}{data.get(row['data_consistent'], '')}.{extra}"
    )

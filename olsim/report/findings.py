"""What a run, a sweep or an exploration found, in a sentence or two."""

from collections import Counter, defaultdict

from olsim.report.comparison import Comparison
from olsim.report.contents import Row
from olsim.report.sweep import OVERGENERATES, Sweep, result_of
from olsim.study.verdict import counted, listed, verdict

_DID = {
    "converged": "converged",
    OVERGENERATES: "converged on a grammar that overgenerates",
    "cycled": "cycled",
    "inconsistent": "found the data inconsistent",
    "failed": "failed",
    "exhausted": "had not converged when the budget ran out",
}
_FATES_TOLD = 4


def percent(share: float) -> str:
    """Never rounded to 0% or 100% unless it is that."""
    if 1e-12 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{round(100 * share, 1):g}%"


def of_runs(comparison: Comparison) -> str:
    """The verdict on the run that fared worst, and a word on the others."""
    results = list(map(result_of, comparison.runs))
    worst = min(
        range(len(results)), key=lambda i: (results[i] == "converged", results[i] == OVERGENERATES)
    )
    if len(results) > 1 and results[worst] == "converged":
        effort = zip(comparison.labels, comparison.runs, strict=True)
        each = [f"{label} after {counted(run['revisions'], 'revision')}" for label, run in effort]
        return f"Every learner converged: {listed(each)}."
    others = defaultdict(list)
    for i, (label, result) in enumerate(zip(comparison.labels, results, strict=True)):
        if i != worst:
            others[result].append(label)
    rest = "; ".join(f"{listed(labels)} {_DID[result]}" for result, labels in others.items())
    return verdict(comparison.trajectories[worst]) + f" {rest}." * bool(rest)


def of_sweep(sweep: Sweep) -> str:
    """The commonest way in which each learner went wrong, if it ever did."""
    fared = defaultdict(list)
    for learner, results in sweep.results(lambda cell: cell.learner).items():
        fared[_fared(results)].append(learner)
    told = sorted(fared, key=lambda how: how == "converged in every run")
    clauses = [f"{listed(fared[how])} {how}" for how in told[:_FATES_TOLD]]
    if others := [learner for how in told[_FATES_TOLD:] for learner in fared[how]]:
        clauses.append(f"{listed(others)} fared otherwise")
    scope = f"Over {len(sweep.languages):,} languages, " * (len(sweep.languages) > 1)
    return f"{scope}{'; '.join(clauses)}."


def _fared(results: Counter[str]) -> str:
    faults = [(result, runs) for result, runs in results.most_common() if result != "converged"]
    (result, runs), *rarer = faults or results.most_common()
    if runs == (total := results.total()):
        return f"{_DID[result]} in every run"
    said = f"{_DID[result]} in {runs:,} of {total:,} runs ({percent(runs / total)})"
    return said + f", and went wrong otherwise in {sum(n for _, n in rarer):,}" * bool(rarer)


def of_exploration(row: Row) -> str:
    states, chance = counted(row["states"], "state"), percent(row["p_converge"])
    said = f"In {row['data_order']} order, {row['learner']} can reach {states}"
    if not row["traps"]:
        return f"{said}. None is a trap: it converges with probability {chance}."
    data = {True: " only, though the data are consistent", False: ": the data are inconsistent"}
    return (
        f"{said}, and can no longer converge from {row['traps']:,} of them. It converges with "
        f"probability {chance}{data.get(row['data_consistent'], '')}."
    )


def unfinished(experiment: Row) -> str | None:
    done, planned = experiment["finished_runs"], experiment["planned_runs"]
    return None if experiment["complete"] else f"Unfinished: {done:,} of {counted(planned, 'run')}"

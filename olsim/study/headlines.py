"""What a sweep found, and how far its numbers can be trusted, in a sentence or two."""

from collections import Counter, defaultdict
from collections.abc import Collection

from olsim.study.estimate import ConditionKey
from olsim.study.findings import Findings
from olsim.study.summary import OVERGENERATES, Summary
from olsim.study.wording import lacking, listed, percent, span

_FATES_TOLD = 6
_ALL_WELL = "converged in every run"
_DID = {
    "inconsistent": "found the data inconsistent",
    "exhausted": "had not converged when the budget ran out",
}


def did(result: str, *, has_target: bool) -> str:
    """What a learner with this result did."""
    if result == OVERGENERATES:
        return f"converged on a grammar that admits forms {lacking(has_target=has_target)}"
    return _DID.get(result, result)


def headline(findings: Findings) -> str:
    """For each condition, the commonest of the ways in which the sweep's runs went wrong."""
    results = findings.results(lambda ending: ending.key)
    by_learner = findings.results(lambda ending: ending.learner)
    fared = defaultdict(list)
    for key, summary in findings.conditions.items():
        fared[_fared(summary, results[key], by_learner[key.learner])].append(_named(key))
    told = sorted(fared, key=lambda how: how == _ALL_WELL)
    clauses = [f"{listed(fared[how])} {how}" for how in told[:_FATES_TOLD]]
    if others := [name for how in told[_FATES_TOLD:] for name in fared[how]]:
        clauses.append(f"{listed(others)} fared otherwise")
    said = "; ".join(clauses) + "."
    if len(findings.languages) > 1:
        said = f"Over {len(findings.languages):,} languages, {said}"
    return f"So far: {said}" if findings.unfinished else said


def caveats(summaries: Collection[Summary]) -> list[str]:
    """What a reader must know of a table of these conditions."""
    statuses = {summary.status for summary in summaries}
    exact = [summary.label for summary in summaries if summary.exact]
    said = []
    if "unfinished" in statuses:
        said.append("The sweep is unfinished: these are counts so far, and have no intervals.")
    elif exact:
        whose = f" of {listed(exact)}" if "sampled" in statuses else ""
        said.append(f"The shares{whose} are exact: every order was run, and nothing was drawn.")
    if "sampled" in statuses:
        said.append("Intervals are 95%.")
        if any(summary.languages > 1 for summary in summaries):
            said.append("Languages share their orders, so each order counts as one draw.")
    if any(summary.overgenerating is None for summary in summaries):
        said.append("Overgeneration is not measured where there is no unheard input to test.")
    if any(s.overgenerating is not None and s.same_mapping is None for s in summaries):
        said.append("The data are a sample: to overgenerate is to admit a form that was not heard.")
    distributions = [s.estimates for s in summaries if "distance" in s.estimates]
    if distributions or not all(summary.r_measure for summary in summaries):
        said.append("Grammars with ranking values or weights are told apart only by their order.")
    if any("log_likelihood" not in estimates for estimates in distributions):
        said.append("There is no mean log-likelihood where some run gives a datum no chance.")
    return said


def _named(key: ConditionKey) -> str:
    return f"{key.learner} ({key.varied})" if key.varied else key.learner


def _fared(summary: Summary, results: Counter[str], elsewhere: Counter[str]) -> str:
    """If nothing went wrong here, it tells of what did for this learner with other values."""
    faults = _faults(results) or _faults(elsewhere)[:1]
    if not faults:
        return _ALL_WELL
    result, *rarer = faults
    share = summary.estimates.get("overgenerates" if result == OVERGENERATES else result)
    if share is None:
        return _ALL_WELL
    figures = percent(share.mean)
    if interval := span(share):
        figures += f"; 95% interval {interval}"
    verb = did(result, has_target=summary.same_mapping is not None)
    said = f"{verb} in {results[result]:,} of {summary.runs:,} runs ({figures})"
    if rarer:
        said += f", and went wrong otherwise in {sum(results[fault] for fault in rarer):,}"
    return said


def _faults(results: Counter[str]) -> list[str]:
    return [result for result, _ in results.most_common() if result != "converged"]

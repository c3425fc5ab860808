"""A condition's measures from its Markov chains, where those are small enough to solve."""

from collections.abc import Sequence

from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import r_measure
from olsim.scenario.condition import Condition
from olsim.sim.explore.exploration import Exploration
from olsim.sim.explore.explorer import explore
from olsim.study.estimate import Estimate

_STATES_IN_ALL = 20_000
_STATES_IN_A_LANGUAGE = 1_000
_DECIMALS = 9
"""The rest is the solver's rounding error."""


def default_states(languages: int) -> int:
    """A limit for each language that keeps a condition to some seconds."""
    return min(_STATES_IN_A_LANGUAGE, _STATES_IN_ALL // languages)


def exact_measures(languages: Sequence[Condition], most_states: int) -> dict[str, Estimate]:
    """Named as in the view `measurements`. Empty if some language has too many states."""
    if not most_states:
        return {}
    # The language with most forms is the likeliest to be too large, so it is tried first.
    largest_first = sorted(languages, key=lambda language: -len(language.community.meant))
    try:
        found = [explore(each, budgeted=True, most_states=most_states) for each in largest_first]
    except TooLargeError:
        return {}
    means = _means(found, languages[0].learner.con.faithfulness)
    return {measure: Estimate.known(round(mean, _DECIMALS)) for measure, mean in means.items()}


def _means(explorations: Sequence[Exploration], faithfulness: int) -> dict[str, float]:
    count = len(explorations)
    means = {
        outcome: sum(each.outcomes.get(outcome, 0) for each in explorations) / count
        for outcome in ("converged", "exhausted")
    }
    lax = [each.p_overgenerate for each in explorations if each.p_overgenerate is not None]
    if lax:
        means["overgenerates"] = sum(lax) / len(lax)
    ends = [end for each in explorations for end in each.states if end.outcome == "converged"]
    values: dict[str, Sequence[int | None]] = {
        "r_at_convergence": [r_measure(end.hierarchy, faithfulness) for end in ends],
        "overgenerated_at_convergence": [end.overgenerated for end in ends],
    }
    for measure, theirs in values.items():
        taken = [(x, end.probability) for x, end in zip(theirs, ends, strict=True) if x is not None]
        if total := sum(probability for _, probability in taken):
            means[measure] = sum(x * probability for x, probability in taken) / total
    return means

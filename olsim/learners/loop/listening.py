"""Hearing one form: whether the learner errs, and how it parses what it heard.

A listener returns the heard parse; the loser, or NONE if there is no error; and whether the parse
is one that the learner may learn from. It evaluates with the function `choose` that it is given.
"""

from collections.abc import Callable
from math import exp

from olsim.learners.loop.arrays import (
    CANDIDATES,
    CONTENDERS,
    EIP,
    NONE,
    PARSES,
    RRIP,
    Forms,
    Settings,
    Work,
)
from olsim.learners.loop.noise import add_noise, next_word, unit
from olsim.ot.compiled import kernel
from olsim.ot.grammars.evaluation import cheapest, drawn, most_harmonic, rules_out, weigh
from olsim.ot.grammars.weighted import LARGEST_EXPONENT
from olsim.ot.values import Floats, enforce_values

Heard = tuple[int, int, bool]
Chooser = Callable[[Forms, Settings, Work, Floats, int, int, bool], int]
"""Gives the best of the first `count` candidates alive, or with `sampling` a MaxEnt draw."""

EIP_TRIES = 1000


@kernel
def listen_strictly(
    choose: Chooser, forms: Forms, settings: Settings, work: Work, values: Floats, form: int
) -> Heard:
    """With no noise: the loser is the most harmonic rival that the hierarchy does not rule out."""
    parse = choose(forms, settings, work, values, form, _enter(forms, work, form, PARSES), False)
    count = 0
    for rival in range(forms.spans[form, CANDIDATES, 0], forms.spans[form, CANDIDATES, 1]):
        if rival == parse:
            continue
        beaten = rules_out(forms.marks, work.order, work.levels, parse, rival, settings.pooled)
        if not beaten and not _is_parse(forms, form, rival):
            work.alive[count] = rival
            count += 1
    loser = choose(forms, settings, work, values, form, count, False) if count else NONE
    return parse, loser, True


@kernel
def listen_by_producing(
    choose: Chooser, forms: Forms, settings: Settings, work: Work, values: Floats, form: int
) -> Heard:
    """The loser is the learner's own output, if that sounds different from what it heard.

    The heard parse is then found as in Jarosz (2013). If `eip` gives up, `rip` names the error.
    """
    count = _enter(forms, work, form, CONTENDERS)
    own = choose(forms, settings, work, work.disharmonies, form, count, settings.maxent)
    if _is_parse(forms, form, own):
        return own, NONE, True
    if not forms.hidden[form]:
        return int(forms.lists[forms.spans[form, PARSES, 0]]), own, True

    exactly = settings.parsing == EIP and settings.maxent and settings.noise == 0
    tries = EIP_TRIES if settings.parsing == EIP and not exactly else 0
    for attempt in range(tries + 1):
        trying = attempt < tries
        disharmonies = work.disharmonies
        if trying or settings.parsing == RRIP:
            add_noise(values, settings.noise, work.stream, work.fresh)
            disharmonies = work.fresh
        count = _enter(forms, work, form, CONTENDERS if trying else PARSES)
        sampling = settings.maxent if trying else exactly
        parse = choose(forms, settings, work, disharmonies, form, count, sampling)
        if _is_parse(forms, form, parse):
            break
    return parse, own, trying or tries == 0


@kernel
def choose_by_rank(
    forms: Forms,
    settings: Settings,
    work: Work,
    disharmonies: Floats,
    form: int,
    count: int,
    sampling: bool,
) -> int:
    """Of candidates that tie, the first that was heard, or else the first."""
    if settings.fixed_in_evaluations:
        enforce_values(disharmonies, settings.fixed, work.margins, True)
    count = most_harmonic(forms.marks, disharmonies, work.alive, count, work.costs)
    if count > 1:
        for i in range(count):
            if _is_parse(forms, form, int(work.alive[i])):
                return int(work.alive[i])
    return int(work.alive[0])


@kernel
def choose_by_weight(
    forms: Forms,
    settings: Settings,
    work: Work,
    disharmonies: Floats,
    form: int,
    count: int,
    sampling: bool,
) -> int:
    """Of candidates that tie, any."""
    for c in range(len(disharmonies)):
        if settings.exponential:
            work.weights[c] = exp(min(disharmonies[c], LARGEST_EXPONENT))
        else:
            work.weights[c] = max(disharmonies[c], settings.least_weight)
    first = forms.spans[form, CANDIDATES, 0]
    candidates = forms.spans[form, CANDIDATES, 1] - first
    weigh(forms.marks, work.weights, first, candidates, work.costs)
    if count < candidates:
        for i in range(count):
            work.costs[i] = work.costs[work.alive[i] - first]
    uniform = unit(next_word(work.stream))
    if sampling:
        return int(work.alive[drawn(count, work.costs, uniform)])
    tied = cheapest(work.alive, count, work.costs)
    return int(work.alive[int(uniform * tied)])


@kernel
def _enter(forms: Forms, work: Work, form: int, among: int) -> int:
    """Start a contest among one of a form's lists of candidates, and say how many there are."""
    start = max(forms.spans[form, among, 0], 0)
    count: int = forms.spans[form, among, 1] - start
    for i in range(count):
        work.alive[i] = forms.lists[start + i]
    return count


@kernel
def _is_parse(forms: Forms, form: int, candidate: int) -> bool:
    for i in range(forms.spans[form, PARSES, 0], forms.spans[form, PARSES, 1]):
        if forms.lists[i] == candidate:
            return True
    return False

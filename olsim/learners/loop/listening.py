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
from olsim.ot.grammars.evaluation import (
    cheapest,
    drawn,
    most_harmonic,
    rules_out,
    weigh,
    weigh_each,
)
from olsim.ot.grammars.weighted import LARGEST_EXPONENT
from olsim.ot.values import Floats, enforce_values

Heard = tuple[int, int, bool]
Chooser = Callable[[Forms, Settings, Work, Floats, int, int, int, bool], int]
"""Gives the best of the first `count` candidates alive, which are from the form's list `among`.
With `sampling` it draws one, as in MaxEnt."""

EIP_TRIES = 1000


@kernel
def listen_strictly(
    choose: Chooser, forms: Forms, settings: Settings, work: Work, values: Floats, form: int
) -> Heard:
    """With no noise: the loser is the most harmonic rival that the hierarchy does not rule out."""
    count = _enter(forms, work, form, PARSES)
    parse = choose(forms, settings, work, values, form, PARSES, count, False)
    count = 0
    for rival in range(forms.spans[form, CANDIDATES, 0], forms.spans[form, CANDIDATES, 1]):
        if rival == parse:
            continue
        beaten = rules_out(forms.marks, work.order, work.levels, parse, rival, settings.pooled)
        if not beaten and not _is_parse(forms, form, rival):
            work.alive[count] = rival
            count += 1
    loser = choose(forms, settings, work, values, form, CANDIDATES, count, False) if count else NONE
    return parse, loser, True


@kernel
def listen_by_producing(
    choose: Chooser, forms: Forms, settings: Settings, work: Work, values: Floats, form: int
) -> Heard:
    """The loser is the learner's own output, if that sounds different from what it heard.

    The heard parse is then found as in Jarosz (2013). If `eip` gives up, `rip` names the error.
    """
    count = _enter(forms, work, form, CONTENDERS)
    own = choose(forms, settings, work, work.disharmonies, form, CONTENDERS, count, settings.maxent)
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
        among = CONTENDERS if trying else PARSES
        count = _enter(forms, work, form, among)
        sampling = settings.maxent if trying else exactly
        parse = choose(forms, settings, work, disharmonies, form, among, count, sampling)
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
    among: int,
    count: int,
    sampling: bool,
) -> int:
    """Of candidates that tie, the first that was heard, or else the first."""
    if settings.fixed_in_evaluations and settings.noise > 0:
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
    among: int,
    count: int,
    sampling: bool,
) -> int:
    """Of candidates that tie, any."""
    weightless = False
    for c in range(len(disharmonies)):
        if settings.exponential:
            work.weights[c] = exp(min(disharmonies[c], LARGEST_EXPONENT))
        else:
            work.weights[c] = max(disharmonies[c], settings.least_weight)
        weightless |= work.weights[c] == 0
    if among == CONTENDERS:
        weigh(forms.marks, work.weights, forms.spans[form, CONTENDERS, 0], count, work.costs)
    else:
        weigh_each(forms.marks, work.weights, work.alive, count, work.costs)
    uniform = unit(next_word(work.stream))
    if sampling:
        return int(work.alive[drawn(count, work.costs, uniform)])

    count = tied = cheapest(work.alive, count, work.costs)
    if weightless and among == CONTENDERS:
        for i in range(tied):
            for j in range(forms.bounded[work.alive[i], 0], forms.bounded[work.alive[i], 1]):
                work.alive[count] = forms.lists[j]
                count += 1
    if count > tied:
        weigh_each(forms.marks, work.weights, work.alive, count, work.costs)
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

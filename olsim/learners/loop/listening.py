"""Hearing one form: whether the learner errs, and how it parses what it heard.

A listener returns the heard parse; the loser, or NONE if there is no error; and whether the parse
is one that the learner may learn from.
"""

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

EIP_TRIES = 1000


@kernel
def listen_strictly(
    forms: Forms, settings: Settings, work: Work, values: Floats, form: int
) -> Heard:
    """With no noise: the loser is the most harmonic rival that the hierarchy does not rule out."""
    count = _enter(forms, work, form, PARSES)
    most_harmonic(forms.marks, values, work.alive, count, work.costs)
    parse = int(work.alive[0])
    count = 0
    for rival in range(forms.spans[form, CANDIDATES, 0], forms.spans[form, CANDIDATES, 1]):
        if rival == parse:
            continue
        beaten = rules_out(forms.marks, work.order, work.levels, parse, rival, settings.pooled)
        if not beaten and not _is_parse(forms, form, rival):
            work.alive[count] = rival
            count += 1
    if count == 0:
        return parse, NONE, True
    most_harmonic(forms.marks, values, work.alive, count, work.costs)
    return parse, int(work.alive[0]), True


@kernel
def listen_by_producing(
    forms: Forms, settings: Settings, work: Work, values: Floats, form: int
) -> Heard:
    """The loser is the learner's own output, if that sounds different from what it heard.

    The heard parse is then found as in Jarosz (2013).
    """
    own = _produce(forms, settings, work, work.disharmonies, form, CONTENDERS, settings.maxent)
    if _is_parse(forms, form, own):
        return own, NONE, True
    if not forms.hidden[form]:
        return int(forms.lists[forms.spans[form, PARSES, 0]]), own, True

    expected = settings.parsing == EIP
    exactly = expected and settings.maxent and settings.noise == 0
    if expected and not exactly:
        for _ in range(EIP_TRIES):
            add_noise(values, settings.noise, work.stream, work.fresh)
            parse = _produce(forms, settings, work, work.fresh, form, CONTENDERS, settings.maxent)
            if _is_parse(forms, form, parse):
                return parse, own, True
    disharmonies = work.disharmonies
    if settings.parsing == RRIP:
        add_noise(values, settings.noise, work.stream, work.fresh)
        disharmonies = work.fresh
    parse = _produce(forms, settings, work, disharmonies, form, PARSES, exactly)
    return parse, own, exactly or not expected


@kernel
def _produce(
    forms: Forms,
    settings: Settings,
    work: Work,
    disharmonies: Floats,
    form: int,
    among: int,
    sampling: bool,
) -> int:
    """The best of a form's contenders or parses or, with `sampling`, one drawn as in MaxEnt."""
    count = _enter(forms, work, form, among)
    if not settings.weighted:
        if settings.fixed_in_evaluations:
            enforce_values(disharmonies, settings.fixed, work.margins, True)
        count = most_harmonic(forms.marks, disharmonies, work.alive, count, work.costs)
        if count > 1:  # no ranking tells these apart, so any that was heard will do
            for i in range(count):
                if _is_parse(forms, form, work.alive[i]):
                    return int(work.alive[i])
        return int(work.alive[0])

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
    found = False
    for i in range(forms.spans[form, PARSES, 0], forms.spans[form, PARSES, 1]):
        found |= forms.lists[i] == candidate
    return found

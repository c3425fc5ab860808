"""The loop itself: some runs each hear some forms, and a learner's rule acts on each error."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from olsim.learners.chance import DRAWS_IN_A_STEP
from olsim.learners.loop.arrays import NONE, Forms, Settings, Work
from olsim.learners.loop.listening import Chooser, Heard, listen_strictly
from olsim.learners.loop.noise import BLOCK, Words, fill_block, word
from olsim.learners.loop.shifting import plasticity_at
from olsim.ot.compiled import Routine, kernel
from olsim.ot.values import Floats, Levels, stratify_values

Listener = Callable[[Chooser, Forms, Settings, Work, Floats, int], Heard]
Rule = Callable[[Settings, Work, Floats, float], None]
"""Changes the values after an error, whose margins are in the work, given the plasticity."""

QUIET, UNPARSED, UPDATED, REVISED = range(4)
"""What a step comes to: no error; an error and no more; an update; one that changes the order."""


class Listeners(NamedTuple):
    """All but `wanted` have a row for each run."""

    heard: NDArray[np.int32]
    """A form for each step."""
    values: Floats
    """The first values, which the loop turns into the last."""
    noise_keys: Words
    sample_keys: Words
    wanted: NDArray[np.int64]
    """Columns of `heard`, in order."""
    snapshots: Floats
    """Set to the values after each of the wanted steps."""
    resting: NDArray[np.bool_]
    """Set to whether, at the end, a strict learner is right on all the forms that are meant."""


class Record(NamedTuple):
    """The first four have a row for each run and a column for each step."""

    results: NDArray[np.int8]
    parses: NDArray[np.int32]
    losers: NDArray[np.int32]
    grammars: NDArray[np.int32]
    """The row of `values` and `levels` that holds after the step."""
    values: Floats
    """For each run, its first values and those after each update. With no rows, none are kept."""
    levels: Levels

    @classmethod
    def of(cls, runs: int, steps: int, width: int, *, values: bool, levels: bool) -> Self:
        room = runs * (steps + 1)
        return cls(
            np.empty((runs, steps), np.int8),
            np.empty((runs, steps), np.int32),
            np.empty((runs, steps), np.int32),
            np.empty((runs, steps), np.int32),
            np.empty((room if values else 0, width)),
            np.empty((room if levels else 0, width), np.int16),
        )


class Memo(NamedTuple):
    """For each form, the latest grammar that was strictly right on it, and its parse then."""

    grammar: NDArray[np.int64]
    parse: NDArray[np.int64]

    @classmethod
    def of(cls, forms: int) -> Self:
        return cls(np.full(forms, NONE), np.full(forms, NONE))


@cache
def loop_of(listen: Listener, choose: Chooser, rule: Rule) -> Routine:
    strict = listen is listen_strictly

    @kernel
    def hear(
        forms: Forms,
        settings: Settings,
        work: Work,
        memo: Memo,
        runs: Listeners,
        first_step: int,
        meant: int,
        record: Record,
    ) -> int:
        """Returns how many grammars it met. All but the first `meant` forms are slips."""
        values = work.values
        steps = runs.heard.shape[1]
        grammar = -1
        for run in range(len(runs.heard)):
            for c in range(len(values)):
                values[c] = runs.values[run, c]
            grammar += 1
            _note(work, record, grammar)
            taken = 0

            for column in range(steps):
                step = first_step + column
                form = runs.heard[run, column]
                if not strict and settings.noise > 0 and (column == 0 or step % BLOCK == 0):
                    last = first_step + steps - 1
                    fill_block(runs.noise_keys, run, step, last, settings.noise, work.noise)
                if memo.grammar[form] == grammar:
                    parse, loser, parsed = memo.parse[form], NONE, True
                else:
                    for c in range(len(values)):
                        work.disharmonies[c] = values[c] + work.noise[step % BLOCK, c]
                    work.stream[0] = word(runs.sample_keys[run], step * DRAWS_IN_A_STEP)
                    work.stream[1] = 0
                    parse, loser, parsed = listen(choose, forms, settings, work, values, form)

                result = QUIET if loser == NONE else UNPARSED
                if loser != NONE and parsed:
                    for c in range(len(values)):
                        work.margins[c] = forms.marks[c, loser] - forms.marks[c, parse]
                    rule(settings, work, values, plasticity_at(settings, step))
                    grammar += 1
                    result = REVISED if _note(work, record, grammar) else UPDATED
                elif strict:
                    memo.grammar[form] = grammar
                    memo.parse[form] = parse
                record.results[run, column] = result
                record.parses[run, column] = parse
                record.losers[run, column] = loser
                record.grammars[run, column] = grammar
                if taken < len(runs.wanted) and column == runs.wanted[taken]:
                    for c in range(len(values)):
                        runs.snapshots[run, taken, c] = values[c]
                    taken += 1

            resting = strict
            if strict:
                for form in range(meant):
                    if resting and memo.grammar[form] != grammar:
                        resting = listen(choose, forms, settings, work, values, form)[1] == NONE
            runs.resting[run] = resting
            for c in range(len(values)):
                runs.values[run, c] = values[c]
        return grammar + 1

    return Routine(hear)


@kernel
def _note(work: Work, record: Record, grammar: int) -> bool:
    """Record new values, and say whether their order is new too."""
    revised = stratify_values(work.values, work.order, work.levels)
    if len(record.values):
        for c in range(len(work.values)):
            record.values[grammar, c] = work.values[c]
    if len(record.levels):
        for c in range(len(work.levels)):
            record.levels[grammar, c] = work.levels[c]
    return revised

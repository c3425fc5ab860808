from typing import get_args

from olsim.learners.gradual import Gradual
from olsim.learners.loop.arrays import Settings, Work
from olsim.learners.loop.shifting import shift
from olsim.ot.compiled import kernel
from olsim.ot.grammars.strategies import Strategy
from olsim.ot.values import Floats


class Gla(Gradual):
    """The Gradual Learning Algorithm, with the symmetric rule: every W goes up, every L down.

    From Boersma (1997), as Praat's "symmetric all" has it, in Stochastic OT or under any other of
    Praat's decision strategies. Plasticity has no noise of its own. In OT without evaluation
    noise, equal values form a stratum under the scenario's tie policy.
    """

    strategies = get_args(Strategy)

    @staticmethod
    @kernel
    def rule(settings: Settings, work: Work, values: Floats, plasticity: float) -> None:
        for c in range(len(values)):
            work.moves[c] = (work.margins[c] > 0) - (work.margins[c] < 0)
        shift(settings, work, values, plasticity)

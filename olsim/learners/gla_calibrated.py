from olsim.learners.gla import Gla
from olsim.learners.loop.arrays import Settings, Work
from olsim.learners.loop.shifting import shift
from olsim.ot.compiled import kernel
from olsim.ot.values import Floats, highest_w


class CalibratedGla(Gla):
    """The GLA with Magri's calibrated rule, which converges where the symmetric one need not.

    From Magri (2012). Each undominated L goes down by one plasticity, and each W goes up by the
    number of those over one more than the number of Ws. The proof is for ranking without noise;
    here an L is undominated if no W outranks it in the noisy evaluation that erred.
    """

    strategies = ("OptimalityTheory",)

    @staticmethod
    @kernel
    def rule(settings: Settings, work: Work, values: Floats, plasticity: float) -> None:
        pivot = highest_w(work.disharmonies, work.margins)
        ws = demoted = 0
        for c in range(len(values)):
            undominated = work.margins[c] < 0 and work.disharmonies[c] >= pivot
            work.moves[c] = -1.0 if undominated else 0.0
            demoted += undominated
            ws += work.margins[c] > 0
        for c in range(len(values)):
            if work.margins[c] > 0:
                work.moves[c] = demoted / (ws + 1)
        shift(settings, work, values, plasticity)

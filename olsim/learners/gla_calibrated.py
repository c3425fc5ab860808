from olsim.learners.gla import Gla
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, offenders


class CalibratedGla(Gla):
    """The GLA with Magri's calibrated rule, which converges where the symmetric one need not.

    From Magri (2012). Each undominated L goes down by one plasticity, and each W goes up by the
    number of those over one more than the number of Ws. The proof is for ranking without noise;
    here an L is undominated if no W outranks it in the noisy evaluation that erred.
    """

    def shifts(self, erc: Erc, ranking: Hierarchy) -> tuple[float, int]:
        demoted = offenders(ranking, erc)
        return demoted.bit_count() / (erc.w.bit_count() + 1), demoted

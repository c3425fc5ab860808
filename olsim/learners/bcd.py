from olsim.learners.chance import Chance
from olsim.learners.mrcd import Mrcd
from olsim.ot.hierarchy import Hierarchy, r_measure
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.rcd import Bias


class Bcd(Mrcd):
    """Biased Constraint Demotion: MRCD that keeps faithfulness as low as it can at every step.

    From Prince & Tesar (1999, 5.2). Where no set of faithfulness constraints frees a markedness
    constraint, their search does not end; this one places all that are active, as OTSoft does.
    Of several readings it takes the one that gives the highest r-measure.
    """

    def bias(self, chance: Chance) -> Bias:
        return bcd(self.con, lambda tied: chance.pick("the next stratum", tied, self.con.show))

    def merit(self, hierarchy: Hierarchy) -> int:
        return r_measure(hierarchy, self.con.faithfulness)

from collections.abc import Sequence
from typing import ClassVar

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.ot.hierarchy import demote, enforce


class ConstraintDemotion(ErrorDriven):
    """Online Constraint Demotion: each offending L joins the stratum below the highest W.

    From Tesar & Smolensky (1998), as described by Prince & Tesar (1999, 4.4 and Appendix 1).
    It demotes once per presentation, where the original repeats until the form is right. Of
    several readings it takes the first. Fixed rankings are restored by further demotion.
    """

    apart: ClassVar[bool] = False

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        demoted = demote(state.hierarchy, errors[0].erc, apart=self.apart)
        after = enforce(demoted, self.con.fixed, apart=self.apart)
        return revision(state.hierarchy, after, errors[0].pair)

from typing import ClassVar

from olsim.learners.loop.arrays import Settings, Work
from olsim.learners.loop.learner import RuleDriven
from olsim.ot.compiled import kernel
from olsim.ot.values import Floats, demote_values, enforce_values


class ConstraintDemotion(RuleDriven):
    """Online Constraint Demotion: each offending L joins the stratum below the highest W.

    From Tesar & Smolensky (1998), as described by Prince & Tesar (1999, 4.4 and Appendix 1).
    It demotes once per presentation, where the original repeats until the form is right. Of
    several readings it takes the first. Fixed rankings are restored by further demotion.
    """

    apart: ClassVar[bool] = False

    @staticmethod
    @kernel
    def rule(settings: Settings, work: Work, values: Floats, plasticity: float) -> None:
        demote_values(values, work.margins, settings.apart)
        enforce_values(values, settings.fixed, work.margins, settings.apart)

    def _settings(self) -> Settings:
        return super()._settings()._replace(apart=self.apart)

from olsim.learners.cd import ConstraintDemotion


class Broihier(ConstraintDemotion):
    """Constraint Demotion into a new stratum, which can cycle on consistent data.

    From Broihier (1995), as described by Prince & Tesar (1999, Appendix 1). Constraints that one
    error demotes share their new stratum, a case that the description does not cover.
    """

    apart = True

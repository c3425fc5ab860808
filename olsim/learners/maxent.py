from olsim.learners.gradual import Plasticity
from olsim.learners.hg_gla import HgGla
from olsim.learners.options import Amount


class Maxent(HgGla):
    """The same update in a MaxEnt grammar, where it is stochastic gradient ascent on likelihood.

    From Jäger (2007). No weight goes below 0, and there is no prior. Its outputs vary without
    noise, so by default it has none.
    """

    strategies = ("MaximumEntropy", "ExponentialMaximumEntropy")
    first_weight = 0.0

    class Options(HgGla.Options):
        evaluation_noise: Amount = 0.0
        plasticity: Plasticity = (0.1, 0.1, 0.1, 0.01)
        """A step of 0.1 moves a chance by up to 0.05, too much to settle on the data's."""

    options: Options

"""How good a learner's grammar is, as the log keeps it."""

from typing import NamedTuple

from olsim.ot.hierarchy import Hierarchy


class HeldOut(NamedTuple):
    input: str
    outputs: tuple[str, ...]
    """With no noise. There are several if they tie, and none if a morpheme was never heard."""
    right: bool | None
    """None if the right output is not known."""


class UnderlyingForm(NamedTuple):
    morpheme: str
    form: str


class Share(NamedTuple):
    """A datum's share of its input."""

    observed: float
    predicted: float


class Score(NamedTuple):
    hierarchy: Hierarchy
    lexicon: str | None
    accuracy: float
    """The share of the data that the grammar is right on, each datum counted once. If it is
    judged by its distribution, the accuracy of that, as in `Fit`."""
    reproduces_data: bool
    """Whether, with no noise, it is right on every datum."""
    admitted: int | None = None
    """How many overt forms the grammar gives over the whole rich base, if there is one."""
    overgenerated: int | None = None
    """How many of those the target does not have or, with no target, the data never show.
    None if there is no input to test."""
    extra_forms: tuple[str, ...] | None = None
    same_inventory: bool | None = None
    same_mapping: bool | None = None
    """None with no target."""
    values: tuple[float, ...] | None = None
    distance: float | None = None
    """As in `Fit`, for a grammar that is judged by its distribution."""
    log_likelihood: float | None = None
    underlying: tuple[UnderlyingForm, ...] | None = None
    """The lexicon, with the defaults for any features that are unset."""
    test_accuracy: float | None = None
    """Like `accuracy`, on the test items that have an answer or a star. None if there are none."""
    tested: tuple[HeldOut, ...] | None = None
    """The first few test items, any that are wrong before the others."""
    speaks: str | None = None
    """For an agent of evolve, the name of its language."""
    right_on: tuple[bool, ...] | None = None
    """For each datum, whether it is right with no noise. None unless `probe_every` is set."""
    shares: tuple[Share, ...] | None = None
    """Likewise for each datum, if the grammar is judged by its distribution."""

"""Everything that a learner can do. A learner's state is the fold of its events."""

from olsim.learners.events import hypotheses, lexical, memory, ranking, stochastic
from olsim.learners.events.base import Event, fold

__all__ = ["EVENTS", "Event", "fold"]

EVENTS: tuple[type[Event], ...] = tuple(
    kind
    for module in (ranking, lexical, stochastic, hypotheses, memory)
    for kind in Event.__subclasses__()
    if kind.__module__ == module.__name__
)

"""The one way in which chance reaches a learner."""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from operator import add
from typing import TypeVar

from olsim.learners.events import Event
from olsim.learners.events.ranking import Chose
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import Hierarchy, by_value

T = TypeVar("T")

ALTERNATIVES_LOGGED = 64
DRAWS_IN_A_STEP = 1 << 24
"""Each step has this many numbers for its draws, so that no two steps share one."""


class Chance:
    """Takes the first of every choice and adds no noise. Subclasses draw at random.

    A step may call `pick`, `uniform`, `noise` and `ranking` any number of times, and the results
    are independent. Only a pick is logged, and only picks can be explored.
    """

    step = 0
    """The number of the presentation. Only a learner that is `continuous` may look at it."""
    sampled = False
    """Whether this step has drawn anything but picks. Such a step is never cached."""
    choices = 0
    """How many picks among several options this step has made."""

    def __init__(self) -> None:
        self._events: list[Event] = []

    def pick(
        self,
        question: str,
        options: Sequence[T],
        show: Callable[[T], str] = str,
        weights: Iterable[float] | None = None,
    ) -> T:
        """One of the options, in proportion to any weights. A real choice is logged as `Chose`."""
        chances: tuple[float, ...] = ()
        if weights is not None:
            options, chances = _possible(question, options, list(weights))
        if len(options) == 1:
            return options[0]
        chosen = self.choose(len(options), chances, self.choices)
        answer = show(options[chosen])
        listed = tuple(map(show, options[:ALTERNATIVES_LOGGED]))
        self._events.append(Chose(question, answer, listed, chosen, len(options), chances))
        self.choices += 1
        return options[chosen]

    def uniform(self) -> float:
        """A number from 0 up to 1."""
        return 0.0

    def noise(self, count: int, deviation: float) -> Sequence[float] | None:
        """Some normal deviates with a mean of 0, or None if there is no noise."""
        return None

    def ranking(self, values: Sequence[float], deviation: float) -> Hierarchy | None:
        """The total ranking of values with normal noise on each, or None if there is no noise."""
        noise = self.noise(len(values), deviation)
        return None if noise is None else by_value(list(map(add, values, noise)))

    def bits(self) -> int:
        """Sixty-four random bits, to seed the draws of a kernel."""
        return 0

    def choose(self, count: int, chances: Sequence[float], earlier: int) -> int:
        """The number of an option. With no `chances`, all are equally likely."""
        return self.draw_weighted(chances, earlier) if chances else self.draw(count, earlier)

    def draw(self, count: int, earlier: int) -> int:
        """A number below `count`, given how many choices this step has already made."""
        return 0

    def draw_weighted(self, chances: Sequence[float], earlier: int) -> int:
        return 0

    def begin(self) -> None:
        """Start a step afresh, before the learner is called."""
        self.sampled = False
        self.choices = 0
        self._events = []

    def collect(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """Run a learner's generator, and return its events with its choices in their places."""
        collected = self._events
        for event in events:
            collected.append(event)  # not extend: `pick` appends while this loop runs
        self._events = []
        self.choices = 0
        return tuple(collected)


def _possible(
    question: str, options: Sequence[T], weights: list[float]
) -> tuple[list[T], tuple[float, ...]]:
    """The options that have some weight, and the chance of each."""
    total = sum(weights)
    if len(weights) != len(options) or not 0 < total < inf or min(weights) < 0:
        raise OlsimError(
            f"the pick of {question} needs a weight for each of its {len(options)} options, "
            f"none below 0 and some above, but has {weights}"
        )
    kept = [i for i, weight in enumerate(weights) if weight > 0]
    return [options[i] for i in kept], tuple(float(weights[i] / total) for i in kept)

"""The one way in which chance reaches a learner."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from olsim.learners.events import Event
from olsim.learners.events.ranking import Chose

T = TypeVar("T")

ALTERNATIVES_LOGGED = 64


class Chance:
    """Takes the first of every choice and adds no noise. Subclasses draw at random."""

    step = 0
    """The number of the presentation. Only gradual learners may look at it."""

    def __init__(self) -> None:
        self._events: list[Event] = []

    def draw(self, count: int, earlier: int) -> int:
        """A number below `count`, given how many draws this step has already made."""
        return 0

    def ranking(self, values: tuple[float, ...], deviation: float) -> Sequence[int] | None:
        """The total ranking of values with normal noise on each, or None if there is no noise."""
        return None

    @property
    def choices(self) -> int:
        """How many this step has made."""
        return sum(isinstance(event, Chose) for event in self._events)

    def pick(self, question: str, options: Sequence[T], show: Callable[[T], str]) -> T:
        """One of the options, all equally likely. A real choice is logged as `Chose`."""
        if len(options) == 1:
            return options[0]
        chosen = self.draw(len(options), self.choices)
        listed = tuple(map(show, options[:ALTERNATIVES_LOGGED]))
        self._events.append(Chose(question, show(options[chosen]), listed, chosen, len(options)))
        return options[chosen]

    def collect(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """Run a learner's generator, and return its events with its choices in their places."""
        self._events = collected = []
        for event in events:
            collected.append(event)  # not extend: `pick` appends while this loop runs
        return tuple(collected)

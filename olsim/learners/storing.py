from abc import abstractmethod
from collections.abc import Sequence

from olsim.learners.base import Events
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, ErrorDriven, table_of
from olsim.learners.events.ranking import Contradicted, Failed, Revised, Stored
from olsim.learners.state import State
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.rcd import minimal_conflict


class Storing(ErrorDriven):
    """A learner that stores each error's ERC and ranks again, until the form is right."""

    stores = True

    @abstractmethod
    def rerank(self, state: State, erc: Erc, chance: Chance) -> Hierarchy | None:
        """The hierarchy to take on adding an ERC to the store, or None if none fits them all."""

    @abstractmethod
    def best_reading(self, state: State, errors: Sequence[Error]) -> Error:
        """The one to learn from, of the errors of an ambiguous datum."""

    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        error: Error | None = errors[0] if len(errors) == 1 else self.best_reading(state, errors)
        while error:
            stored = Stored(error.erc, error.pair, guessed=len(datum.readings) > 1)
            yield stored
            hierarchy = self.rerank(state, error.erc, chance)
            state = stored.apply(state)
            if hierarchy is None:
                yield self.halt(state)
                return
            if hierarchy != state.hierarchy:
                revised = Revised(state.hierarchy, hierarchy, error.pair)
                yield revised
                state = revised.apply(state)
            if error := self.error(state, error.reading, datum.parses):
                yield error.event

    def halt(self, state: State) -> Contradicted | Failed:
        """The event for an inconsistent store."""
        certain = table_of(state.ercs - state.store.guesses, self.con)
        if rows := minimal_conflict(certain, self.con):
            return Contradicted(tuple(certain.ercs[row] for row in rows))
        return Failed("the readings that it chose for ambiguous data contradict each other")

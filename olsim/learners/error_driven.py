"""Error detection: the tie policies, the choice of a loser, and Robust Interpretive Parsing."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import ClassVar, Literal, NamedTuple

from olsim.learners.base import Events, Learner
from olsim.learners.chance import Chance
from olsim.learners.events.ranking import Erred, Parsed
from olsim.learners.screen import Screen
from olsim.learners.state import State
from olsim.ot.bits import each, lowest
from olsim.ot.con import Con
from olsim.ot.data import Datum
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import OlsimError
from olsim.ot.grammars.strata import Stratified
from olsim.ot.ranking.rcd import entails
from olsim.ot.readings import Mapping, Reading
from olsim.ot.universe import Universe


class Error(NamedTuple):
    """A winner-loser pair that the learner's grammar does not get right."""

    reading: Reading
    loser: int
    erc: Erc
    pair: str
    event: Erred
    disharmonies: tuple[float, ...] = ()
    """If the evaluation that erred was not by the hierarchy, the values that it used."""

    @staticmethod
    @lru_cache(maxsize=1 << 14)
    def of(reading: Reading, loser: int) -> "Error":
        erc = reading.against(loser)
        pair = reading.pair(loser)
        if isinstance(reading, Mapping):
            event = Erred(reading.input, reading.candidate, reading.tableau.candidates[loser], erc)
        else:
            event = Erred(pair, None, None, erc)
        return Error(reading, loser, erc, pair, event)


class ErrorDriven(Learner):
    """A learner that changes only when it errs. Subclasses say how, in `revise`."""

    stores: ClassVar[bool] = False
    """Whether it keeps ERCs, which the `consistency` tie policy needs."""

    class Options(Learner.Options):
        ties: Literal["conflict", "pool", "consistency"] = "conflict"
        parsing: Literal["rip", "readings"] = "rip"

    options: Options

    def __init__(self, universe: Universe, options: Options | None = None) -> None:
        super().__init__(universe, options)
        if self.options.ties == "consistency" and not self.stores:
            raise OlsimError("it stores no ERCs, so ties must be 'conflict' or 'pool'")

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        ignored = super().ignored(data)
        if not any(datum.hidden for datum in data):
            ignored["parsing"] = "no form has hidden structure"
        return ignored

    def blank(self) -> State:
        return State(Stratified(pooled=self.options.ties == "pool"))

    def screen(self, data: Sequence[Datum]) -> Screen | None:
        own = type(self)
        if own.step is not ErrorDriven.step or own.error is not ErrorDriven.error:
            return None
        if self.options.ties == "consistency" or all(datum.hidden for datum in data):
            return None
        return Screen(data, len(self.con))  # what is right under every refinement is right pooled

    @abstractmethod
    def revise(self, state: State, datum: Datum, errors: Sequence[Error], chance: Chance) -> Events:
        """Respond to a datum that is wrong in every reading. There is one error for each."""

    def step(self, state: State, datum: Datum, chance: Chance) -> Events:
        readings = datum.readings
        if datum.hidden and self.options.parsing != "readings":
            readings = (interpret(datum, state.hierarchy),)
            yield Parsed(readings[0].candidate)
        errors = []
        for reading in readings:
            error = self.error(state, reading, datum.parses)
            if not error:
                return
            errors.append(error)
        for error in errors:
            yield error.event
        yield from self.revise(state, datum, errors, chance)

    def error(self, state: State, reading: Reading, excused: int = 0) -> Error | None:
        """The most harmonic rival that the tie policy counts as an error, the earliest on a tie.

        The `excused` candidates sound like the winner, so producing one is no error.
        """
        ties = self.options.ties
        if ties == "consistency":
            known = table_of(state.ercs, self.con) + self.con.fixed_table
            ercs = reading.ercs.ercs
            rivals = sum(1 << x for x in each(reading.contests) if not entails(known, ercs[x]))
        else:
            rivals = reading.rivals(state.hierarchy, ties == "pool")
        if rivals := rivals & ~excused:
            return Error.of(reading, reading.strongest(state.hierarchy, rivals))
        return None


def interpret(datum: Datum, hierarchy: Iterable[int]) -> Mapping:
    """Robust Interpretive Parsing (Tesar & Smolensky 1998): the overt form's best parse."""
    tableau = datum.mappings[0].tableau
    return Mapping(tableau, lowest(tableau.most_harmonic(hierarchy, datum.parses)))


@lru_cache(maxsize=256)
def table_of(store: frozenset[Erc], con: Con) -> ErcTable:
    """A store as a table, in an order that does not depend on how the store came about."""
    return ErcTable.of(sorted(store), len(con))

from collections.abc import Sequence

from olsim.learners.base import Events, revision
from olsim.learners.chance import Chance
from olsim.learners.error_driven import Error, interpret, table_of
from olsim.learners.events.hypotheses import Branch, Branched
from olsim.learners.events.ranking import Contradicted
from olsim.learners.mrcd import Mrcd
from olsim.learners.state import State, Store
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.errors import TooLargeError
from olsim.ot.grammars.strata import Stratified
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.rcd import minimal_conflict
from olsim.ot.readings import Reading

MAX_HYPOTHESES = 20_000


class Idl(Mrcd):
    """The Inconsistency Detection Learner: one MRCD store for each viable combination of parses.

    From Tesar (2004). A hypothesis that errs on a form branches into one for each parse, and
    those that turn inconsistent are dropped. Hypotheses with the same store are merged. The
    learner's hierarchy and ERCs are those of its oldest hypothesis.
    """

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        return super().ignored(data) | {"parsing": "every parse is tried"}

    def step(self, state: State, datum: Datum, chance: Chance) -> Events:
        stores = state.store.hypotheses or (frozenset(),)
        found = [self._error(store, datum) for store in stores]
        errors = {i: error for i, error in enumerate(found) if error}
        if not errors:
            return
        first = next(iter(errors.values()))
        yield first.event
        known = {store for i, store in enumerate(stores) if i not in errors}
        branches = []
        dead = []
        for i in errors:
            for reading in datum.readings:
                store = self._learn(stores[i], reading)
                if self._ranked(store) is None:
                    dead.append(store)
                elif store not in known:
                    known.add(store)
                    learned = tuple(sorted(store - stores[i]))
                    branches.append(Branch(i, reading.candidate, learned))
            if len(known) > MAX_HYPOTHESES:
                raise TooLargeError(f"idl needs over {MAX_HYPOTHESES:,} hypotheses, its limit")
        if not known:
            last = table_of(dead[0], self.con)
            yield Contradicted(tuple(last.ercs[row] for row in minimal_conflict(last, self.con)))
            return
        branched = Branched(tuple(errors), tuple(branches), len(dead), len(known))
        yield branched
        oldest = self._ranked(branched.apply(state).ercs)
        assert oldest
        yield from revision(state.hierarchy, oldest, first.pair)

    def _ranked(self, store: frozenset[Erc]) -> Hierarchy | None:
        return self.rank(store, Chance())

    def _error(self, store: frozenset[Erc], datum: Datum) -> Error | None:
        state = State(Stratified(self._ranked(store) or ()), Store(store))
        readings = (interpret(datum, state.hierarchy),) if datum.hidden else datum.readings
        errors = [self.error(state, reading, datum.parses) for reading in readings]
        return errors[0] if all(errors) else None

    def _learn(self, store: frozenset[Erc], reading: Reading) -> frozenset[Erc]:
        """MRCD, until this reading wins or the store is inconsistent."""
        while ranked := self._ranked(store):
            error = self.error(State(Stratified(ranked), Store(store)), reading)
            if not error:
                break
            store |= {error.erc}
        return store

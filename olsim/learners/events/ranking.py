"""The events of learning a ranking."""

from msgspec.structs import replace

from olsim.learners.events.base import Event
from olsim.learners.state import State, Store
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, moved


class Started(Event, frozen=True):
    hierarchy: Hierarchy

    def apply(self, state: State) -> State:
        return replace(state, grammar=state.grammar.with_hierarchy(self.hierarchy))

    def describe(self, con: Con) -> str:
        return f"starts from {con.show_hierarchy(self.hierarchy)}"


class Parsed(Event, frozen=True):
    """The learner gave an overt form a full structure."""

    parse: str

    def describe(self, con: Con) -> str:
        return f"parses it as {self.parse}"


class Erred(Event, frozen=True):
    """The learner's grammar does not rule out `loser`. For a bare ERC, `input` is its label."""

    input: str
    winner: str | None
    loser: str | None
    erc: Erc

    def describe(self, con: Con) -> str:
        error = f"error ({self.loser})" if self.loser else "error"
        if not self.erc.w:
            return f"{error}: no constraint prefers the winner"
        return f"{error}: needs {con.show_erc(self.erc)}"


class Stored(Event, frozen=True):
    """An ERC entered the store. `source` names its winner-loser pair, or what else gave it."""

    erc: Erc
    source: str
    guessed: bool = False

    def apply(self, state: State) -> State:
        ercs, guesses, hypotheses = state.store
        if self.guessed:
            guesses |= {self.erc}
        return replace(state, store=Store(ercs | {self.erc}, guesses, hypotheses))

    def describe(self, con: Con) -> str:
        return f"stores {con.show_erc(self.erc)}"


class Dropped(Event, frozen=True):
    """An ERC left the store."""

    erc: Erc

    def apply(self, state: State) -> State:
        ercs, guesses, hypotheses = state.store
        return replace(state, store=Store(ercs - {self.erc}, guesses - {self.erc}, hypotheses))

    def describe(self, con: Con) -> str:
        return f"drops {con.show_erc(self.erc)}"


class Revised(Event, frozen=True):
    """The hierarchy changed: `before` and `after` always differ."""

    before: Hierarchy
    after: Hierarchy
    cause: str

    def apply(self, state: State) -> State:
        return replace(state, grammar=state.grammar.with_hierarchy(self.after))

    def describe(self, con: Con) -> str:
        down = moved(self.before, self.after)
        return f"demotes {con.show(down)}" if down else "merges strata"


class Chose(Event, frozen=True):
    """A random choice: number `chosen`, from 0, of `count`. Only the first few are listed."""

    question: str
    answer: str
    alternatives: tuple[str, ...]
    chosen: int
    count: int
    chances: tuple[float, ...] = ()
    """That of every alternative, unless all were equally likely."""

    def describe(self, con: Con) -> str:
        drawn = f"draws one of {self.count} for {self.question}: {self.answer}"
        return f"{drawn} (chance {self.chances[self.chosen]:.3g})" if self.chances else drawn


class Contradicted(Event, frozen=True):
    """The data contradict each other: no ranking meets these ERCs, though any fewer can be met."""

    ercs: tuple[Erc, ...]

    def apply(self, state: State) -> State:
        return replace(state, halted="inconsistent")

    def describe(self, con: Con) -> str:
        return "no ranking meets all of: " + "; ".join(map(con.show_erc, self.ercs))


class Failed(Event, frozen=True):
    """The learner stopped with a grammar that is wrong on its data."""

    reason: str

    def apply(self, state: State) -> State:
        return replace(state, halted="failed")

    def describe(self, con: Con) -> str:
        return self.reason


class Noted(Event, frozen=True):
    """Something that the user should know, which changes nothing."""

    note: str

    def describe(self, con: Con) -> str:
        return self.note

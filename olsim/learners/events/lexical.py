"""The events of learning a lexicon."""

from typing import ClassVar, Literal, NamedTuple

from msgspec.structs import replace

from olsim.learners.events.base import Event
from olsim.learners.lexicon import UNSET, Inference, Slot
from olsim.learners.state import State
from olsim.ot.con import Con
from olsim.ot.data import Word
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy

Phase = Literal["phonotactics", "initial lexicon", "defaults", "induction", "best grammar"]
Reason = Literal[
    "non-alternation", "contrast", "default", "search", "repair", "single form", "fewest features"
]
Ground = Literal["phonotactics", "lexicon", "matched", "mismatched"]


class Recorded(Event, frozen=True):
    """A new word. Each unit of its morphemes has this many `features`, or none until `Aligned`."""

    word: Word
    features: int

    def apply(self, state: State) -> State:
        return replace(state, lexicon=state.lexicon.with_word(self.word, self.features))

    def describe(self, con: Con) -> str:
        return "records the word"


class Aligned(Event, frozen=True):
    """A morpheme's allomorphs were lined up, which gave it a new `entry` with nothing set.

    It has this many `units`, in which this many `features` alternate.
    """

    morpheme: str
    entry: str
    units: int
    features: int

    def apply(self, state: State) -> State:
        return replace(state, lexicon=state.lexicon.with_blank(self.morpheme, self.entry))

    def describe(self, con: Con) -> str:
        return f"enters {self.morpheme} as {self.entry}"


class Began(Event, frozen=True):
    opens_step: ClassVar[bool] = True
    phase: Phase

    def describe(self, con: Con) -> str:
        return f"turns to {self.phase}"


class Mapped(Event, frozen=True):
    """The ERCs that are stored next are those of this word, with this input.

    The input is the output itself in phonotactics, and otherwise from the lexicon, with any unset
    features `matched` or `mismatched` to the output.
    """

    word: str
    spoken: str
    input: str
    ground: Ground

    def describe(self, con: Con) -> str:
        input = "its own input" if self.ground == "phonotactics" else self.input
        return f"derives {self.spoken} from {input}"


class Tested(Event, frozen=True):
    """Local lexica were tested against a contrast pair or one word, and the stored ERCs.

    A local lexicon is written as a sign for each of the `unset` features. An `exhaustive` test
    tries them all, and lists only the consistent ones. `words` has the words' labels, and `spoken`
    their outputs alone, such as "pa.sá ~ tá.sa".
    """

    opens_step: ClassVar[bool] = True
    words: tuple[str, ...]
    spoken: str
    unset: tuple[Slot, ...]
    consistent: tuple[str, ...]
    inconsistent: tuple[str, ...] = ()
    exhaustive: bool = True

    @property
    def count(self) -> int:
        listed = len(self.consistent) + len(self.inconsistent)
        return 1 << len(self.unset) if self.exhaustive else listed

    def describe(self, con: Con) -> str:
        verdict = f"{len(self.consistent)} of {self.count} local lexica fit"
        return f"tests {self.spoken}: {verdict}"


class Assigned(Event, frozen=True):
    """A feature was set to "+" or "-", which made the morpheme's whole entry `entry`.

    `source` names the words that set it.
    """

    slot: Slot
    value: str
    reason: Reason
    source: str
    entry: str

    def apply(self, state: State) -> State:
        return replace(state, lexicon=state.lexicon.with_setting(self.slot, self.value, self.entry))

    def describe(self, con: Con) -> str:
        setting = f"sets {self.slot} to {self.value} ({self.reason})"
        return f"{setting}: {self.entry}" if self.entry.startswith("/") else setting


class Retracted(Event, frozen=True):
    """A feature that had this `value` is unset again, which leaves the morpheme as `entry`."""

    slot: Slot
    value: str
    cause: str
    entry: str

    def apply(self, state: State) -> State:
        return replace(state, lexicon=state.lexicon.with_setting(self.slot, UNSET, self.entry))

    def describe(self, con: Con) -> str:
        return f"retracts {self.slot} ({self.cause})"


class Joinand(NamedTuple):
    """A consistent local lexicon, written as in `Tested`, and what it needs beyond the store."""

    lexicon: str
    ercs: tuple[Erc, ...]


class Joined(Event, frozen=True):
    """`ercs` is the join of the `inputs`, each taken with the store, which did not entail `added`.

    A local lexicon is left out if it needs all that another does, for it cannot change the join.
    """

    words: tuple[str, ...]
    spoken: str
    inputs: tuple[Joinand, ...]
    ercs: tuple[Erc, ...]
    added: tuple[Erc, ...]

    def describe(self, con: Con) -> str:
        sets = "sets" if len(self.inputs) > 1 else "set"
        return f"joins {len(self.inputs)} {sets} of ERCs: {len(self.added) or 'nothing'} new"


class Relied(Event, frozen=True):
    """What was just concluded rests on provisional settings."""

    inference: Inference

    def apply(self, state: State) -> State:
        return replace(state, lexicon=state.lexicon.with_inference(self.inference))

    def describe(self, con: Con) -> str:
        count = len(self.inference.premises)
        settings = "setting" if count == 1 else "settings"
        return f"relies on {count or 'no'} provisional {settings}"


class Withdrew(Event, frozen=True):
    """An inference no longer stands. `Retracted` and `Dropped` then undo what it concluded."""

    inference: Inference

    def apply(self, state: State) -> State:
        return replace(state, lexicon=state.lexicon.without_inference(self.inference))

    def describe(self, con: Con) -> str:
        return "withdraws an inference"


class Supposed(Event, frozen=True):
    """A search tries a value, as its choice number `depth`, with this many `grammars` in view."""

    opens_step: ClassVar[bool] = True
    slot: Slot
    value: str
    depth: int
    grammars: int

    def describe(self, con: Con) -> str:
        return f"supposes that {self.slot} is {self.value}"


class Fitted(Event, frozen=True):
    """A search found a grammar that gives every word from the present lexicon.

    It has this many forms in its `inventory`, and this many words in its `paradigm`. Neither is
    measured where the rich base cannot be listed.
    """

    hierarchy: Hierarchy
    inventory: int | None
    paradigm: int | None

    def describe(self, con: Con) -> str:
        found = f"finds that {con.show_hierarchy(self.hierarchy)} fits"
        return found if self.inventory is None else f"{found}, with {self.inventory} forms"

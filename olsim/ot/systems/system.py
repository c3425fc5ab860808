"""Feature systems: morphemes made of feature bundles, and a Gen that changes feature values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from olsim.ot.bits import lowest
from olsim.ot.data import Datum, Mapping, Word
from olsim.ot.errors import OlsimError, TooLargeError, unknown
from olsim.ot.gen import Candidates, Gen
from olsim.ot.systems.features import Input, Shape, Units, length_of, morphs
from olsim.ot.systems.frames import Frame, Outputs
from olsim.ot.systems.functions import Function
from olsim.ot.systems.paradigms import distinct_words
from olsim.ot.systems.segments.constraints import Constraint, Transducer
from olsim.ot.systems.segments.costs import Costs
from olsim.ot.systems.segments.forms import sources
from olsim.ot.systems.segments.machine import Alphabet, Machine
from olsim.ot.systems.segments.operations import Operations
from olsim.ot.systems.segments.search import Search, most_tied
from olsim.ot.systems.spelling import Spelling
from olsim.ot.tableau import Tableau

MAX_LISTED_VALUES = 16
"""Of features, in a word whose candidates are all listed."""
MAX_LISTED_CANDIDATES = 5_000_000


class System(Gen):
    """A small system lists every candidate of every input. A larger one has no listed rich base,
    and finds an input's contenders as a system over segments does.

    No candidate changes the features in `keep`, or has a mark from one of the `conditions`.
    """

    kind = "features"
    unlisted = (
        f"the rich base is listed only if no word has over {MAX_LISTED_VALUES} feature values and "
        f"there are at most {MAX_LISTED_CANDIDATES:,} candidates in all, which is the limit; "
        "give 'inputs', or use fewer features or shorter words"
    )

    def __init__(
        self,
        spelling: Spelling,
        words: Iterable[Sequence[str]],
        constraints: Sequence[Constraint | Function],
        *,
        keep: int = 0,
        conditions: Sequence[Transducer] = (),
        candidates: Candidates | None = None,
    ) -> None:
        self.spelling = spelling
        self.features = spelling.features
        self.constraints = constraints
        self.keep = keep
        self.conditions = tuple(conditions)
        self.shapes: list[Shape] = [
            tuple(zip(categories, lengths, strict=True))
            for categories in dict.fromkeys(map(tuple, words))
            for lengths in product(*(spelling.categories[c].lengths for c in categories))
        ]
        self.stand_in: list[Input] = []
        self._shared: dict[Input, Frame] = {}
        self._searched: dict[Input, Frame] = {}
        self._names: dict[Frame, list[str]] = {}
        self._tableaux: dict[Input, Tableau] = {}
        self._losing: dict[tuple[Input, Units], Mapping | None] = {}
        self.listable = self._list_outputs()
        self.candidates = candidates or ("all" if self.listable else "contenders")
        if not self._lists_all and any(isinstance(c, Function) for c in constraints):
            raise TooLargeError(f"a function needs every candidate listed, and {self.unlisted}")

    def rich_base(self) -> Iterator[Input]:
        """Every input that has a candidate, or none if there are too many to list."""
        for shape in self.shapes if self.listable else ():
            for units in product(range(1 << len(self.features)), repeat=length_of(shape)):
                if self._kept(shape, units) in self._shared:
                    yield Input(shape, units)

    @cached_property
    def inputs(self) -> list[Input]:
        """The rich base, or the part that stands for it."""
        return self.stand_in or list(self.rich_base())

    @cached_property
    def settled(self) -> frozenset[str] | None:
        return frozenset(self.name(*input) for input in self.stand_in) or None

    @cached_property
    def tableaux(self) -> tuple[Tableau, ...]:
        """One for each of `inputs`."""
        return tuple(self.tableau(*input) for input in self.inputs)

    def base(self) -> tuple[Tableau, ...]:
        return self.tableaux

    def specimens(self) -> tuple[Tableau, ...]:
        if self._lists_all:
            return tuple(self.tableau(*input) for input in self.rich_base())
        edits = self._machine.single_edits(self.spelling.categories)
        return (Costs(len(self.constraints)).tableau(edits),)

    def named(self, input: str) -> Tableau:
        return self.tableau(*self.read_input(input))

    def own_input(self, form: str) -> Datum:
        try:
            shape, units = self.read_input(form)
        except OlsimError as error:
            raise OlsimError(f"no input is spelled like this output: {error}") from None
        identity = self.mapping(shape, units, units)
        if identity is None:
            raise OlsimError(f"{form} does not meet Gen's conditions")
        return Datum.of(identity.tableau, identity.candidate, identity.candidate)

    def hear(self, input: str, form: str) -> Datum:
        shape, units = self.read_input(input)
        if form not in self.tableau(shape, units).parses:
            for output in self.spelling.read(shape, form):
                if mapping := self.mapping(shape, units, output):
                    return Datum.of(mapping.tableau, mapping.candidate)
        return super().hear(input, form)

    def read_input(self, text: str) -> Input:
        """By its name, or else as any one word that the text can be read as."""
        name = text.strip().strip("/")
        if name in self._by_name:
            return self._by_name[name]
        readings = [
            Input(shape, units)
            for shape in self.shapes
            for units in self.spelling.read_word(shape, name.partition(" (")[0])
        ]
        named = [input for input in readings if self.name(*input) == name] or readings
        if len(named) > 1:
            names = " or ".join(self.name(*input) for input in named)
            raise OlsimError(f"{text} can be read as {names}; write one of those")
        if not named or self._frame(*named[0]) is None:
            examples = self._by_name or [self.name(s, (0,) * length_of(s)) for s in self.shapes]
            raise OlsimError(unknown("input", text, examples))
        return named[0]

    def has_candidates(self, shape: Shape, units: Units) -> bool:
        return self._frame(shape, units) is not None

    def outputs(self, shape: Shape, units: Units) -> Outputs:
        """The candidates of an input, a row of units for each."""
        return self._required_frame(shape, units).outputs

    def tableau(self, shape: Shape, units: Units) -> Tableau:
        input = Input(shape, units)
        if input not in self._tableaux:
            self._tableaux[input] = self._tabulate(self._required_frame(shape, units), units)
        return self._tableaux[input]

    def mapping(self, shape: Shape, input: Units, output: Units) -> Mapping | None:
        """None if Gen does not offer this output for this input.

        An output that is not among an input's contenders comes in a tableau of its own.
        """
        frame = self._frame(shape, input)
        if frame is None:
            return None
        if output in frame.rows:
            return Mapping(self.tableau(shape, input), frame.rows[output])
        if self.candidates == "all" or self._kept(shape, input) != self._kept(shape, output):
            return None
        key = Input(shape, input), output
        if key not in self._losing:
            self._losing[key] = self._losing_mapping(frame, input, output)
        return self._losing[key]

    def name(self, shape: Shape, units: Units) -> str:
        """A form's name, which no other form of the system has."""
        name = self.spelling.word(shape, units)
        if self._homographs:
            return f"{name} ({' '.join(f'{category}{length}' for category, length in shape)})"
        return name

    def paradigm(self, winners: Sequence[int]) -> list[Word]:
        """A language's words, with one morpheme for each distinct behaviour."""
        outputs = {
            input: tuple(self.outputs(*input)[lowest(best)].tolist())
            for input, best in zip(self.inputs, winners, strict=True)
        }
        return [Word.of(*parts) for parts in distinct_words(outputs, self.spelling)]

    @property
    def _lists_all(self) -> bool:
        return self.listable and self.candidates == "all"

    def _list_outputs(self) -> bool:
        """Make the frames that inputs share, if the whole system is small enough."""
        width = len(self.features)
        if max(map(length_of, self.shapes)) * width > MAX_LISTED_VALUES:
            return False
        groups: dict[Input, list[Units]] = defaultdict(list)
        size = 0
        for shape in self.shapes:
            length = length_of(shape)
            outputs = self._meeting(shape, np.indices((1 << width,) * length).reshape(length, -1).T)
            size += len(outputs) << length * (width - self.keep.bit_count())
            if size > MAX_LISTED_CANDIDATES:
                return False
            for output in map(tuple, outputs.tolist()):
                groups[self._kept(shape, output)].append(output)
        for kept, group in groups.items():
            self._shared[kept] = Frame(kept.shape, np.array(group), self.constraints)
        return True

    def _meeting(self, shape: Shape, outputs: Outputs) -> Outputs:
        """Those that meet Gen's conditions."""
        frame = Frame(shape, outputs, ())
        marks = sum(map(frame.marks, self.conditions), np.zeros(len(outputs), np.int64))
        return outputs[np.flatnonzero(marks == 0)]

    def _kept(self, shape: Shape, units: Units) -> Input:
        """What a form has in common with all its candidates."""
        return Input(shape, tuple([unit & self.keep for unit in units]) if self.keep else ())

    def _frame(self, shape: Shape, units: Units) -> Frame | None:
        if self._lists_all:
            return self._shared.get(self._kept(shape, units))
        input = Input(shape, units)
        if input not in self._searched:
            try:
                found = self._search.candidates(sources(morphs(shape, units)))
            except TooLargeError as error:
                raise TooLargeError(f"/{self.name(shape, units)}/ has {error}") from None
            outputs = sorted(list(map(ord, text)) for texts in found.values() for text in texts)
            if not outputs:
                return None
            self._searched[input] = Frame(shape, np.array(outputs), self.constraints)
        return self._searched[input]

    def _required_frame(self, shape: Shape, units: Units) -> Frame:
        frame = self._frame(shape, units)
        if frame is None:
            raise OlsimError(f"no candidate of /{self.name(shape, units)}/ meets Gen's conditions")
        return frame

    def _losing_mapping(self, frame: Frame, input: Units, output: Units) -> Mapping | None:
        if not len(self._meeting(frame.shape, np.array([output]))):
            return None
        extended = Frame(frame.shape, np.vstack([frame.outputs, output]), self.constraints)
        return Mapping(self._tabulate(extended, input), len(frame.outputs))

    def _tabulate(self, frame: Frame, input: Units) -> Tableau:
        if frame not in self._names:
            self._names[frame] = [self.name(frame.shape, output) for output in frame.rows]
        return Tableau(self.name(frame.shape, input), self._names[frame], frame.violations(input))

    @cached_property
    def _search(self) -> Search:
        keep = Costs(len(self.constraints)).keeping(self.candidates)
        return Search(self._machine, keep, most_tied(self.candidates))

    @cached_property
    def _machine(self) -> Machine:
        """It spells each unit as the character with that number."""
        units = range(1 << len(self.features))

        def variants(unit: int) -> Units:
            return tuple(other for other in units if not (other ^ unit) & self.keep)

        constraints = [c for c in self.constraints if not isinstance(c, Function)]
        alphabet = Alphabet(list(map(chr, units)), variants)
        return Machine(alphabet, Operations(conditions=self.conditions), constraints)

    @cached_property
    def _by_name(self) -> dict[str, Input]:
        return {self.name(*input): input for input in self.rich_base()}

    @cached_property
    def _homographs(self) -> bool:
        """Whether words of different shapes can be spelled alike."""
        if len(self.shapes) == 1:
            return False
        plainest = [Input(shape, (0,) * length_of(shape)) for shape in self.shapes]
        names = [self.spelling.word(*input) for input in list(self.rich_base()) or plainest]
        return len(set(names)) < len(names)

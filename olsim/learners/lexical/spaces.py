"""The lexical space of a system: its morphemes' possible forms, and the words that they give.

This is the one place where the lexicon learners tell feature systems from strings of segments.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import lru_cache
from itertools import combinations, islice
from typing import ClassVar, NamedTuple

from olsim.learners.lexical.alignment import cut
from olsim.learners.lexical.conditions import conditions_of
from olsim.learners.lexical.segment_skeleton import SegmentSkeleton
from olsim.learners.lexical.skeleton import FeatureSkeleton, Skeleton
from olsim.learners.lexicon import Entry, Lexicon
from olsim.ot.bits import each
from olsim.ot.con import Con
from olsim.ot.data import Word
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.readings import Mapping
from olsim.ot.systems.features import Shape, Units
from olsim.ot.systems.segments.forms import Input, Morph
from olsim.ot.systems.segments.reach import lacking_operations
from olsim.ot.systems.segments.system import SegmentSystem
from olsim.ot.systems.system import System
from olsim.ot.tableau import Tableau
from olsim.ot.universe import Universe

Parts = tuple[tuple[str, Units], ...]
"""An input: the category and the underlying form of each morpheme."""

_KEPT = 1 << 16


class Derivation(NamedTuple):
    """One correspondence between an input and a word."""

    mapping: Mapping
    rows: int
    """What it takes to beat the other outputs, as rows of `Conditions`."""
    twin: int | None
    """Another output with the same violations, which no ranking can make it beat."""


class Space(ABC):
    aligned: ClassVar[bool]
    """Whether a skeleton comes from the allomorphs heard, and so may change with a new word."""
    width: int
    """The features of each unit of a new entry. An aligned one has none until it alternates."""

    def __init__(self, con: Con) -> None:
        self.con = con
        self.conditions = conditions_of(con)
        self.derivations = lru_cache(_KEPT)(self._derivations)
        self.kinds: dict[Hashable, Hashable] = {}
        """What `pairs` has worked out of each word, which an online learner asks at every step."""
        self._skeletons = lru_cache(_KEPT)(self._skeleton)

    def skeleton(self, morpheme: str, entry: Entry) -> Skeleton:
        allomorphs = tuple([allomorph for allomorph, _ in entry.allomorphs])
        return self._skeletons(morpheme, entry.category, allomorphs)

    def form(self, morpheme: str, entry: Entry) -> Units:
        """An entry's underlying form, with the defaults for any features that are unset."""
        skeleton = self.skeleton(morpheme, entry)
        form = skeleton.form(skeleton.default(entry, *skeleton.read(entry)))
        assert form is not None, "a default is one of the options"
        return form

    def realigned(self, word: Word, before: Lexicon, after: Lexicon) -> list[str]:
        """The morphemes whose outlines changed when a word was heard."""
        return [
            name
            for name in dict.fromkeys(word.names)
            if name in before.entries
            and self.skeleton(name, before.entries[name]).outline
            != self.skeleton(name, after.entries[name]).outline
        ]

    def winning(self, parts: Parts, output: Units) -> list[Derivation]:
        """The derivations that some ranking makes beat every other output."""
        derivations = self.derivations(parts, output)
        return [d for d in derivations if d.twin is None and self.conditions.consistent(d.rows)]

    def gives(self, parts: Parts, output: Units, hierarchy: Hierarchy) -> bool:
        """Whether the output beats every other, under every refinement of the hierarchy."""
        derivations = self.derivations(parts, output)
        return any(d.twin is None and self.conditions.holds(d.rows, hierarchy) for d in derivations)

    @abstractmethod
    def tableau(self, parts: Parts) -> Tableau | None:
        """None if Gen has no candidate for the input."""

    @abstractmethod
    def readings(self, parts: Parts, output: Units) -> tuple[Mapping, ...]:
        """The output's candidates, even if they cannot win. Empty if Gen does not offer it."""

    @abstractmethod
    def allomorphs(self, parts: Parts, candidate: int) -> list[Units]:
        """A candidate of the input's tableau, cut into its morphemes."""

    @abstractmethod
    def spell_input(self, parts: Parts) -> str: ...

    @abstractmethod
    def spell_form(self, form: Units) -> str:
        """A whole underlying form, as a run reports it."""

    def spell_output(self, parts: Parts, tableau: Tableau, candidate: int) -> str:
        return tableau.overt[candidate]

    @abstractmethod
    def lacking(self, entry: Entry) -> str | None:
        """If Gen can make neither of two allomorphs from the other, what it would need."""

    @abstractmethod
    def _skeleton(
        self, morpheme: str, category: str, allomorphs: tuple[Units, ...]
    ) -> Skeleton: ...

    def _contenders(self, parts: Parts, output: Units) -> tuple[Mapping, ...]:
        """`readings`, less any that it would take extra work to add to the input's tableau."""
        return self.readings(parts, output)

    def _derivations(self, parts: Parts, output: Units) -> tuple[Derivation, ...]:
        return tuple(map(self._derivation, self._contenders(parts, output)))

    def _derivation(self, mapping: Mapping) -> Derivation:
        tableau, winner = mapping
        twins = [
            x for x in each(tableau.twins(winner)) if tableau.overt[x] != tableau.overt[winner]
        ]
        return Derivation(mapping, self.conditions.of(mapping), min(twins, default=None))


class FeatureSpace(Space):
    aligned = False

    def __init__(self, con: Con, system: System) -> None:
        super().__init__(con)
        self.system = system
        self.width = len(system.features)

    def tableau(self, parts: Parts) -> Tableau | None:
        shape, units = _flat(parts)
        return (
            self.system.tableau(shape, units) if self.system.has_candidates(shape, units) else None
        )

    def readings(self, parts: Parts, output: Units) -> tuple[Mapping, ...]:
        mapping = self.system.mapping(*_flat(parts), output)
        return (mapping,) if mapping else ()

    def allomorphs(self, parts: Parts, candidate: int) -> list[Units]:
        output = iter(self.system.outputs(*_flat(parts))[candidate].tolist())
        return [tuple(islice(output, len(form))) for _, form in parts]

    def spell_input(self, parts: Parts) -> str:
        shape, units = _flat(parts)
        return f"/{self.system.spelling.word(shape, units, units)}/"

    def spell_form(self, form: Units) -> str:
        return ".".join(map(self.system.features.values, form))

    def spell_output(self, parts: Parts, tableau: Tableau, candidate: int) -> str:
        shape, units = _flat(parts)
        output = tuple(self.system.outputs(shape, units)[candidate].tolist())
        return self.system.spelling.word(shape, output, units)

    def lacking(self, entry: Entry) -> str | None:
        changed = 0
        for sounds in zip(*(allomorph for allomorph, _ in entry.allomorphs), strict=True):
            for unit in sounds:
                changed |= unit ^ sounds[0]
        features = self.system.features
        kept = [f for f in features.names if changed & self.system.keep & features.bit(f)]
        return f"{' and '.join(kept)} would have to be left out of gen.keep" if kept else None

    def _skeleton(self, morpheme: str, category: str, allomorphs: tuple[Units, ...]) -> Skeleton:
        return FeatureSkeleton(morpheme, category, len(allomorphs[0]), self.system.features)


class SegmentSpace(Space):
    aligned = True
    width = 0

    def __init__(self, con: Con, system: SegmentSystem) -> None:
        super().__init__(con)
        self.system = system

    def tableau(self, parts: Parts) -> Tableau:
        return self.system.tableau_of(_input(parts))

    def readings(self, parts: Parts, output: Units) -> tuple[Mapping, ...]:
        return self.system.readings(_input(parts), output)

    def allomorphs(self, parts: Parts, candidate: int) -> list[Units]:
        inventory = self.system.inventory
        output = inventory.read(self.tableau(parts).overt[candidate])
        return cut([form for _, form in parts], output, inventory, self.system.operations.change)

    def spell_input(self, parts: Parts) -> str:
        return f"/{self.system.name(_input(parts))}/"

    def spell_form(self, form: Units) -> str:
        return self.system.inventory.spell(form) if form else ""

    def lacking(self, entry: Entry) -> str | None:
        inventory = self.system.inventory
        for (one, _), (other, _) in combinations(entry.allomorphs, 2):
            forth = lacking_operations(inventory, self.system.operations, one, other)
            back = lacking_operations(inventory, self.system.operations, other, one)
            if forth and back:
                first = inventory.spell(one)
                second = inventory.spell(other)
                return (
                    f"Gen can make neither {second} from /{first}/ ({'; '.join(forth)}) "
                    f"nor {first} from /{second}/ ({'; '.join(back)})"
                )
        return None

    def _skeleton(self, morpheme: str, category: str, allomorphs: tuple[Units, ...]) -> Skeleton:
        return SegmentSkeleton(morpheme, category, allomorphs, self.system)

    def _contenders(self, parts: Parts, output: Units) -> tuple[Mapping, ...]:
        tableau = self.tableau(parts)
        winners = tableau.parses.get(self.system.inventory.spell(output), ())
        return tuple([Mapping(tableau, winner) for winner in winners])


def space_of(universe: Universe) -> Space:
    system = universe.segments or universe.system
    if system is None:
        raise OlsimError("it learns underlying forms, so it needs a [system]")
    return lexical_space(universe.con, system)


@lru_cache(maxsize=4)
def lexical_space(con: Con, system: System | SegmentSystem) -> Space:
    """One for all the runs of a sweep."""
    return FeatureSpace(con, system) if isinstance(system, System) else SegmentSpace(con, system)


def _flat(parts: Parts) -> tuple[Shape, Units]:
    shape = tuple([(category, len(form)) for category, form in parts])
    return shape, tuple([unit for _, form in parts for unit in form])


def _input(parts: Parts) -> Input:
    return tuple([Morph(category, form) for category, form in parts])

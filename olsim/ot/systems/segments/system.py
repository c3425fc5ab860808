"""A system over segments. Gen is never listed: each input gets a tableau of its contenders."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from olsim.ot.con import Con
from olsim.ot.data import Datum, Mapping
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.gen import Candidates, Gen
from olsim.ot.systems.segments.base import Base
from olsim.ot.systems.segments.constraints import Constraint
from olsim.ot.systems.segments.costs import Costs
from olsim.ot.systems.segments.forms import (
    AFFIX,
    PREFIX,
    ROOT,
    SUFFIX,
    Input,
    Morph,
    joined,
    sided,
    sources,
)
from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.ot.systems.segments.machine import Alphabet, Machine
from olsim.ot.systems.segments.operations import Operations, Spells
from olsim.ot.systems.segments.reach import missing_operation
from olsim.ot.systems.segments.search import Search, most_tied
from olsim.ot.systems.segments.symbols import EMPTY, typed
from olsim.ot.tableau import Tableau

ROOT_SIGN = "√"


class _Candidate(NamedTuple):
    cost: int
    text: str
    """With dots between its syllables, if it has any."""


class SegmentSystem(Gen):
    kind = "segments"
    unlisted = "strings of segments have no end; give 'inputs', or a system.max_length"

    def __init__(
        self,
        con: Con,
        inventory: Inventory,
        operations: Operations,
        constraints: Sequence[Constraint],
        candidates: Candidates = "contenders",
    ) -> None:
        self.con = con
        self.inventory = inventory
        self.operations = operations
        self.constraints = tuple(constraints)
        self.candidates = candidates
        self.stand_in = Base()
        self._variants: dict[int, Segments] = {}
        self._costs = Costs(len(constraints))
        self._keep = self._costs.keeping(candidates)
        self._most_tied = most_tied(candidates)
        self._machine = Machine(Alphabet(inventory.pieces, self.variants), operations, constraints)
        self._search = Search(self._machine, self._keep, self._most_tied)
        self._tableaux: dict[Input, Tableau] = {}
        self._readings: dict[tuple[Input, Spells], tuple[Mapping, ...]] = {}

    def variants(self, segment: int) -> Segments:
        """A segment, and then the others that Gen can turn it into."""
        if segment not in self._variants:
            self._variants[segment] = self.inventory.variants(segment, self.operations.change)
        return self._variants[segment]

    def name(self, input: Input) -> str:
        """Such as "hɑnd-ən". The root is marked where it is not just the first morpheme."""
        parts = [self.inventory.spell(morph.segments) for morph in input]
        roots = [i for i, morph in enumerate(input) if morph.category == ROOT]
        if roots != [0]:
            for i in roots:
                parts[i] = ROOT_SIGN + parts[i]
        return "-".join(parts) or EMPTY

    def read_input(self, text: str) -> Input:
        """The inverse of `name`."""
        parts = [part.strip() for part in re.split("[-‐‑–+=]", typed(text))]
        if ROOT_SIGN not in text:
            parts[0] = ROOT_SIGN + parts[0]
        if len(parts) > 1:  # so that an error names the whole word
            self.inventory.read(text.replace(ROOT_SIGN, ""))
        morphs = [
            Morph(
                ROOT if part.startswith(ROOT_SIGN) else AFFIX,
                self.inventory.read(part.removeprefix(ROOT_SIGN)),
            )
            for part in parts
        ]
        return sided(tuple(morphs))

    def check_insertion(self) -> None:
        self._search.check_insertion()

    def base(self) -> tuple[Tableau, ...]:
        return tuple(map(self.tableau_of, self.stand_in.inputs))

    def specimens(self) -> tuple[Tableau, ...]:
        return (self._costs.tableau(self._machine.single_edits([ROOT, PREFIX, SUFFIX])),)

    @cached_property
    def counted(self) -> frozenset[str] | None:
        return None if self.stand_in.forms is None else self.settled

    @cached_property
    def settled(self) -> frozenset[str] | None:
        return frozenset(self.inventory.spell(joined(input)) for input in self.stand_in.inputs)

    def own_input(self, form: str) -> Datum:
        datum = self._hear(self.read_input(form), form)
        return replace(datum, label=datum.label.partition(" → ")[2])

    def hear(self, input: str, form: str) -> Datum:
        return self._hear(self.read_input(input), form)

    def _hear(self, input: Input, form: str) -> Datum:
        """Where Gen makes syllables, dots in the form say where they begin."""
        tableau = self.tableau_of(input)
        if " (" in form and form in tableau.candidates:
            return Datum.of(tableau, form)
        output = self.inventory.read(form.replace(ROOT_SIGN, ""))
        dotted = self.operations.syllables and "." in form
        readings = self.readings(input, output, self.syllable_starts(form) if dotted else None)
        if not readings:
            raise OlsimError(self.missing(input, output) or f"Gen has no syllables like {form}")
        name = readings[0].candidate
        overt = readings[0].tableau.overt[readings[0].winner]
        heard = name.partition(" (")[0] if dotted else overt
        return Datum(
            f"{tableau.label} → {heard}",
            readings,
            hidden=len(readings) > 1 or name != heard,
            input=tableau.input,
            output=overt,
        )

    def named(self, input: str) -> Tableau:
        return self.tableau_of(self.read_input(input))

    def tableau_of(self, input: Input) -> Tableau:
        input = sided(input)
        if input not in self._tableaux:
            candidates = self._found(self._search, input)
            if not candidates:
                raise OlsimError(f"no candidate of /{self.name(input)}/ meets Gen's conditions")
            self._tableaux[input] = self._tabulate(input, candidates)[0]
        return self._tableaux[input]

    def readings(
        self, input: Input, output: Segments, syllable_starts: frozenset[int] | None = None
    ) -> tuple[Mapping, ...]:
        """The correspondences with a heard output that no other bounds, if Gen has any.

        If the output cannot win, they come in a tableau of their own, beside the contenders.
        """
        tableau = self.tableau_of(input)
        parses = tableau.parses.get(self.inventory.spell(output), [])
        if syllable_starts is not None:
            names = tableau.candidates
            parses = [x for x in parses if self.syllable_starts(names[x]) == syllable_starts]
        if parses:
            return tuple(Mapping(tableau, parse) for parse in parses)
        key = input, Spells(output, syllable_starts)
        if key not in self._readings:
            self._readings[key] = self._losing_readings(*key)
        return self._readings[key]

    def syllable_starts(self, text: str) -> frozenset[int]:
        """Where the syllables of a form with dots begin."""
        syllables = text.partition(" (")[0].split(".")
        lengths = [len(self.inventory.read(syllable)) for syllable in syllables]
        return frozenset(accumulate(lengths[:-1], initial=0))

    def missing(self, input: Input, output: Segments) -> str | None:
        """If Gen cannot make this output from this input, a sentence that says what it lacks."""
        if self._found(self._search_for(Spells(output)), input):
            return None
        reason = missing_operation(self.inventory, self.operations, joined(input), output)
        return f"Gen cannot make {self.inventory.spell(output)} from /{self.name(input)}/: {reason}"

    def _losing_readings(self, input: Input, heard: Spells) -> tuple[Mapping, ...]:
        readings = self._found(self._search_for(heard), input)
        if not readings:
            return ()
        tableau, rows = self._tabulate(input, [*self._found(self._search, input), *readings])
        return tuple(Mapping(tableau, row) for row in sorted(map(rows.index, readings)))

    def _search_for(self, heard: Spells) -> Search:
        operations = self.operations._replace(conditions=(heard, *self.operations.conditions))
        machine = Machine(self._machine.alphabet, operations, self.constraints)
        return Search(machine, self._keep, self._most_tied)

    def _found(self, search: Search, input: Input) -> list[_Candidate]:
        try:
            found = search.candidates(sources(sided(input)))
        except TooLargeError as error:
            raise TooLargeError(f"/{self.name(input)}/ has {error}") from None
        join = self.inventory.join
        return [
            _Candidate(cost, join(text.removeprefix(".")))
            for cost, texts in found.items()
            for text in texts
        ]

    def _overt(self, text: str) -> str:
        return self.inventory.unsyllabified(text) if self.operations.syllables else text

    def _tabulate(
        self, input: Input, candidates: list[_Candidate]
    ) -> tuple[Tableau, list[_Candidate]]:
        """A tableau with the most faithful candidates first, and the order of its rows."""
        faithfulness = self._costs.fields(self.con.faithfulness)
        total = self._costs.total
        rows = sorted(set(candidates), key=lambda c: (total(c.cost & faithfulness), c.text, c.cost))
        violations = self._costs.unpack([row.cost for row in rows])
        names = [row.text for row in rows]
        overt = list(map(self._overt, names))
        if len(set(names)) < len(names):
            # One string by several correspondences: name each by the marks that set it apart.
            for text in [text for text, uses in Counter(names).items() if uses > 1]:
                alike = [i for i, row in enumerate(rows) if row.text == text]
                columns = np.flatnonzero(np.ptp(violations[alike], axis=0))
                for i in alike:
                    marks = [f"{self.con.names[c]} {violations[i, c]}" for c in columns]
                    names[i] = f"{text} ({', '.join(marks)})"
        return Tableau(self.name(input), names, violations, overt), rows

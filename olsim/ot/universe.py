"""What speakers and learners know in advance: Con and Gen."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, cast

from olsim.ot.bits import each
from olsim.ot.con import Con
from olsim.ot.gen import Gen, Listed
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.tableau import Tableau

if TYPE_CHECKING:
    from olsim.ot.systems.segments.system import SegmentSystem
    from olsim.ot.systems.system import System

Winners = tuple[int, ...]
"""A whole mapping: for each tableau of a universe, the set of candidates that win."""


class Universe:
    def __init__(self, con: Con, gen: Gen | Iterable[Tableau] = ()) -> None:
        self.con = con
        self.gen = gen if isinstance(gen, Gen) else Listed(gen)
        self.system = cast("System", gen) if self.gen.kind == "features" else None
        """Gen, if it is a feature system."""
        self.segments = cast("SegmentSystem", gen) if self.gen.kind == "segments" else None
        """Gen, if it is a system over segments."""

    @cached_property
    def tableaux(self) -> tuple[Tableau, ...]:
        """The rich base, or the part that stands for it. Empty if there is none to list.

        They are made on first use. A datum's tableau need not be among them.
        """
        return self.gen.base()

    def winners(self, hierarchy: Hierarchy, *, pooled: bool = False) -> Winners:
        return tuple([tableau.best(hierarchy, pooled) for tableau in self.tableaux])

    def inventory(self, winners: Winners) -> frozenset[str]:
        """The overt forms that some input maps to, of those that restrictiveness is measured on."""
        forms = []
        for tableau, best in zip(self.tableaux, winners, strict=True):
            if best.bit_count() > 1:
                forms += [tableau.overt[candidate] for candidate in each(best)]
            else:
                forms.append(tableau.overt[best.bit_length() - 1])
        return self.measured(forms)

    def measured(self, forms: Iterable[str]) -> frozenset[str]:
        """Those of these forms on which restrictiveness is measured."""
        counted = self.gen.counted
        return frozenset(forms) if counted is None else counted.intersection(forms)

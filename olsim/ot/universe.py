"""What speakers and learners know in advance: Con, and the candidates of every input."""

from dataclasses import dataclass
from functools import cached_property

from olsim.ot.bits import each
from olsim.ot.con import Con
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.systems.system import System
from olsim.ot.tableau import Tableau

Winners = tuple[int, ...]
"""A whole mapping: for each tableau of a universe, the set of candidates that win."""


@dataclass(frozen=True, eq=False)
class Universe:
    con: Con
    tableaux: tuple[Tableau, ...] = ()
    """The rich base, heard or not. Bare ERCs have no place in it."""
    system: System | None = None

    def winners(self, hierarchy: Hierarchy, *, pooled: bool = False) -> Winners:
        return tuple([tableau.best(hierarchy, pooled) for tableau in self.tableaux])

    def inventory(self, winners: Winners) -> frozenset[str]:
        """The overt forms that some input maps to."""
        forms = []
        for tableau, best in zip(self.tableaux, winners, strict=True):
            if best & best - 1:
                forms += [tableau.overt[candidate] for candidate in each(best)]
            else:
                forms.append(tableau.overt[best.bit_length() - 1])
        return frozenset(forms)

    @cached_property
    def own_inputs(self) -> dict[str, Tableau]:
        """For phonotactic learning: each form that is a candidate of an input spelled like it."""
        found = {}
        for tableau in self.tableaux:
            for form in tableau.parses:
                if form.strip("/[]|") == tableau.input.strip("/[]|"):
                    found[form] = tableau
        return found

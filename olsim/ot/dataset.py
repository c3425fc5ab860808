"""Tableaux with their observed outputs, and bare ERCs: what a data file holds."""

from dataclasses import dataclass

from olsim.ot.con import Con
from olsim.ot.data import Datum
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau


@dataclass(frozen=True)
class Dataset:
    con: Con
    tableaux: tuple[Tableau, ...] = ()
    """Their inputs are distinct."""
    observed: tuple[dict[str, float], ...] = ()
    """For each tableau, the positive frequency of each form heard. Empty for a test item."""
    values: tuple[float, ...] | None = None
    """Ranking values, if the file gives a grammar."""
    notes: tuple[str, ...] = ()
    """What the reader assumed, in sentences for the user."""
    ercs: tuple[BareErc, ...] = ()
    """Their labels are distinct."""

    def data(self) -> list[Datum]:
        """Each form that is heard, then each ERC."""
        heard = zip(self.tableaux, self.observed, strict=True)
        forms = [Datum.of(tableau, form) for tableau, observed in heard for form in observed]
        return [*forms, *map(Datum.of_erc, self.ercs)]

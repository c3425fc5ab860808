"""Tableaux with their observed outputs, and bare ERCs: what a data file holds."""

from dataclasses import dataclass, field, replace
from typing import Self

from olsim.ot.con import Con, Notation
from olsim.ot.data import Datum
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.strategies import Strategy, with_values
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau


@dataclass(frozen=True)
class Dataset:
    con: Con
    tableaux: tuple[Tableau, ...] = ()
    """Their inputs are distinct."""
    observed: tuple[dict[str, float], ...] = ()
    """For each tableau, the positive frequency of each form heard. Empty for a test item."""
    ercs: tuple[BareErc, ...] = ()
    """Their labels are distinct."""

    values: tuple[float, ...] | None = None
    """Ranking values or weights, if the file gives a grammar."""
    strategy: Strategy = "OptimalityTheory"
    """How the values decide."""
    plasticities: dict[str, float] = field(default_factory=dict)
    """The factor by which a constraint's learning is scaled, where that is not 1."""
    leak: float = 0.0

    abbreviations: dict[str, str] = field(default_factory=dict)
    """The short names of the constraints that have them."""
    notes: tuple[str, ...] = ()
    """What the reader assumed, in sentences for the user."""

    @property
    def notation(self) -> Notation:
        return self.con.notation

    def grammar(self, noise: float = 0.0) -> Grammar | None:
        """The one that the values give, if there are any."""
        return with_values(self.strategy, self.values, noise) if self.values else None

    def heard(self) -> list[tuple[Datum, float]]:
        """Each form that is heard, with its frequency."""
        return [
            (Datum.of(tableau, form), frequency)
            for tableau, forms in zip(self.tableaux, self.observed, strict=True)
            for form, frequency in forms.items()
        ]

    def data(self) -> list[Datum]:
        """Each form that is heard, then each ERC."""
        return [*(datum for datum, _ in self.heard()), *map(Datum.of_erc, self.ercs)]

    def over(self, con: Con) -> "Dataset":
        """The data and the fixed rankings, with the columns in the order of another Con's."""
        columns = list(map(self.con.index, con.names))

        def moved(erc: Erc) -> Erc:
            return Erc(con.mask(self.con.named(erc.w)), con.mask(self.con.named(erc.l)))

        return Dataset(
            replace(con, fixed=tuple(map(moved, self.con.fixed))),
            tuple(
                Tableau(t.input, t.candidates, t.violations[:, columns], t.overt)
                for t in self.tableaux
            ),
            self.observed,
            tuple(replace(bare, erc=moved(bare.erc)) for bare in self.ercs),
        )

    def varying(self) -> list[Tableau]:
        """The tableaux for which several forms are heard."""
        heard = zip(self.tableaux, self.observed, strict=True)
        return [tableau for tableau, forms in heard if len(forms) > 1]

    def most_frequent(self) -> Self:
        """With only the commonest form of each tableau."""
        observed = []
        for tableau, forms in zip(self.tableaux, self.observed, strict=True):
            highest = max(forms.values(), default=0)
            commonest = [form for form in forms if forms[form] == highest]
            if len(commonest) > 1:
                raise OlsimError(
                    f"for {tableau.label}, {commonest[0]} and {commonest[1]} are equally frequent; "
                    "raise the frequency of the one that should win"
                )
            observed.append(dict.fromkeys(commonest, highest))
        return replace(self, observed=tuple(observed))

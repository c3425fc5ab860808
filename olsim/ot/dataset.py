"""Tableaux with their observed outputs: what a data file holds."""

from dataclasses import dataclass

from olsim.ot.con import Con
from olsim.ot.tableau import Tableau


@dataclass(frozen=True)
class Dataset:
    """A bare ERC is a tableau too: `Tableau.of_erc`, observed as {"winner": 1}."""

    con: Con
    tableaux: tuple[Tableau, ...]
    """Their inputs are distinct."""
    observed: tuple[dict[str, float], ...]
    """For each tableau, the positive frequency of each form heard. Empty for a test item."""
    values: tuple[float, ...] | None = None
    """Ranking values, if the file gives a grammar."""
    notes: tuple[str, ...] = ()
    """What the reader assumed, in sentences for the user."""

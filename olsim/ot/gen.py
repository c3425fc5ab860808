"""Gen: the tableau of an input, made when it is asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, Literal, get_args

from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.grammars.weighted import MAXENT
from olsim.ot.tableau import Tableau

Candidates = Literal["contenders", "unbounded", "all"]
"""Which a tableau has: enough for any ranking, for any positive weights, or for MaxEnt."""

# HarmonicGrammar lets weights go below zero, where more marks are better.
_ALWAYS_ALL = (*MAXENT, "HarmonicGrammar")


class Gen(ABC):
    """Listed tableaux, feature systems and strings of segments all serve learners through this."""

    kind: ClassVar[Literal["listed", "features", "segments"]] = "listed"
    """Tells the subclasses apart without importing them."""

    candidates: Candidates = "all"

    unlisted = "a typology needs tableaux or a system, and bare ERCs have none"
    """What to tell someone who needs the base when there is none."""

    @abstractmethod
    def named(self, input: str) -> Tableau:
        """The tableau of an input as it is typed. Each input has one, which is made once."""

    @abstractmethod
    def own_input(self, form: str) -> Datum:
        """A bare overt form, taken as its own input, as in phonotactic learning."""

    @abstractmethod
    def base(self) -> tuple[Tableau, ...]:
        """The rich base, or the part that stands for it. Empty if there is none to list."""

    @cached_property
    def counted(self) -> frozenset[str] | None:
        """The forms on which restrictiveness is measured, if not on every output of the base."""
        return None

    @cached_property
    def settled(self) -> frozenset[str] | None:
        """If the base is only some of the inputs, the forms among them.

        Whether a language has any other form cannot be told from its mapping of the base.
        """
        return None

    def hear(self, input: str, form: str) -> Datum:
        return Datum.of(self.named(input), form)

    def specimens(self) -> tuple[Tableau, ...]:
        """Candidates that show which faithfulness constraints are special cases of others."""
        return self.base()

    def candidates_for(self, strategies: Iterable[str | None]) -> Candidates:
        """Its own, or more if a decision strategy could pick one that those leave out."""
        return max([self.candidates, *map(_needed_by, strategies)], key=get_args(Candidates).index)

    def require_candidates_for(self, strategy: str | None) -> None:
        needed = self.candidates_for([strategy])
        if needed == self.candidates:
            return
        if needed == "all":
            raise OlsimError(
                f"under {strategy} even a harmonically bounded candidate can be the output, so all "
                'must be listed: set system.candidates = "all" and, if Gen inserts, '
                "system.gen.most_inserted"
            )
        raise OlsimError(
            "weights can pick a candidate that no ranking picks, and these tableaux have only "
            'those that some ranking does: set system.candidates = "unbounded", or "all"'
        )


def _needed_by(strategy: str | None) -> Candidates:
    if strategy in (None, "OptimalityTheory"):
        return "contenders"
    return "all" if strategy in _ALWAYS_ALL else "unbounded"


class Listed(Gen):
    """Tableaux that someone has written out."""

    def __init__(self, tableaux: Iterable[Tableau]) -> None:
        self._tableaux = tuple(tableaux)

    def named(self, input: str) -> Tableau:
        tableau = self._by_input.get(input) or self._by_input.get(input.strip("/"))
        if tableau is None and not self._tableaux:
            raise OlsimError("this scenario has only ERCs, and no tableaux")
        if tableau is None:
            raise OlsimError(unknown("input", input, self._by_input))
        return tableau

    def own_input(self, form: str) -> Datum:
        if form not in self._own_inputs:
            problem = unknown("form", form, self._own_inputs)
            raise OlsimError(f"no input is spelled like this output: {problem}")
        return Datum.of(self._own_inputs[form], form, form)

    def base(self) -> tuple[Tableau, ...]:
        return self._tableaux

    @cached_property
    def _by_input(self) -> dict[str, Tableau]:
        return {tableau.input: tableau for tableau in self._tableaux}

    @cached_property
    def _own_inputs(self) -> dict[str, Tableau]:
        return {
            form: tableau
            for tableau in self._tableaux
            for form in tableau.parses
            if form.strip("/[]|") == tableau.input.strip("/[]|")
        }

"""A hierarchy as the API gives it. It stands alone so that `rank` need not load the simulator."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from olsim.ot.con import Con
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.stochastic import Stochastic
from olsim.ot.grammars.strata import Stratified
from olsim.ot.hierarchy import Hierarchy


class Strata(list[list[str]]):
    """A hierarchy: a list of strata, highest first, each a list of constraint names."""

    def __init__(
        self,
        strata: Iterable[list[str]] = (),
        faithfulness: Sequence[str] = (),
        notation: str = "plain",
    ) -> None:
        super().__init__(strata)
        self.faithfulness = faithfulness
        self.notation = notation

    @classmethod
    def of(cls, hierarchy: Hierarchy, con: Con) -> Self:
        return cls(con.strata(hierarchy), con.named(con.faithfulness), con.notation)

    def __str__(self) -> str:
        return " | ".join(", ".join(stratum) for stratum in self)

    def _repr_html_(self) -> str | None:
        if not self:
            return None
        from olsim.report import notebook, tables

        return notebook.html(("ladder", tables.ladder(*self.as_grammar())), notation=self.notation)

    def as_grammar(self, values: Mapping[str, float] | None = None) -> tuple[Con, Grammar]:
        """With the constraints that it ranks."""
        con = Con.of((name for stratum in self for name in stratum), self.faithfulness)
        if values:
            return con, Stochastic(tuple(values[name] for name in con.names))
        return con, Stratified(tuple(map(con.mask, self)))

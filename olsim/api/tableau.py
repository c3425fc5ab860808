from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from olsim.api.strata import Strata
from olsim.learners.error_driven import interpret
from olsim.ot.bits import each
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.stack import Stack
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.tableau import Tableau
from olsim.report import notebook, tableaux
from olsim.scenario import Scenario
from olsim.scenario.effects import refuse_learning_keys


@dataclass(frozen=True)
class Evaluation:
    """One input's candidates under a grammar. A notebook shows it as a tableau."""

    input: str
    hierarchy: Strata
    optima: list[str]
    """The candidates that win with no noise, under some refinement of the hierarchy."""
    predicted: dict[str, float]
    """Each candidate's share of the outputs."""
    violations: dict[str, dict[str, float]] = field(repr=False)
    """By candidate, then by constraint."""
    values: dict[str, float] = field(repr=False)
    """Ranking values or weights, if the grammar has them."""
    harmonies: dict[str, float] = field(repr=False)
    """By candidate, if the grammar has weights."""
    _grid: tableaux.Grid = field(repr=False, compare=False)
    _tableau: Tableau = field(repr=False, compare=False)
    _grammar: Grammar = field(repr=False, compare=False)
    _con: Con = field(repr=False, compare=False)

    @classmethod
    def of(
        cls,
        tableau: Tableau,
        grammar: Grammar,
        con: Con,
        heard: int | None = None,
        observed: Mapping[int, float] | None = None,
    ) -> Self:
        """`observed` has the shares of the candidates that were heard."""
        roles = {} if heard is None else {heard: tableaux.HEARD}
        contest = tableaux.Contest(Stack([tableau]), heard, roles, observed or {})
        names = tableau.candidates
        optima = grammar.optima(tableau)
        marks = [dict(zip(con.names, row, strict=True)) for row in tableau.violations.tolist()]
        harmonies = (-grammar.penalties(tableau)).tolist() if isinstance(grammar, Weighted) else []
        return cls(
            tableau.input,
            Strata.of(grammar.hierarchy, con),
            optima=[names[candidate] for candidate in each(optima)],
            predicted=dict(zip(names, grammar.distribution(tableau).tolist(), strict=True)),
            violations=dict(zip(names, marks, strict=True)),
            values=dict(zip(con.names, grammar.values, strict=False)),
            harmonies=dict(zip(names, harmonies, strict=False)),
            _grid=tableaux.violation_tableau(con, grammar, contest, notebook.ROWS),
            _tableau=tableau,
            _grammar=grammar,
            _con=con,
        )

    def latex(self, *others: Self) -> str:
        """A whole document with this tableau, and any `others` of the same grammar."""
        from olsim.formats.latex import violation_tableaux

        if any((other._grammar, other._con) != (self._grammar, self._con) for other in others):
            raise OlsimError("the tableaux of one document must be of one grammar")
        shown = tuple(each._tableau for each in (self, *others))
        unheard: tuple[dict[str, float], ...] = tuple({} for _ in shown)
        return violation_tableaux(Dataset(self._con, shown, unheard), self._grammar)

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def _repr_html_(self) -> str:
        return notebook.html(("grid", self._grid), notation=self.hierarchy.notation)


def tableau(
    scenario: object,
    input: str,
    hierarchy: str | Sequence[Sequence[str]] | None = None,
    *,
    heard: str | None = None,
    **keys: Any,
) -> Evaluation:
    """A scenario's tableau for an input, under a text such as "A >> B, C" or a run's hierarchy.

    Given the form that is `heard`, the table marks which constraints prefer it to each rival.
    `scenario` and `keys` are as for `run`.
    """
    loaded = Scenario.load(scenario, keys)
    refuse_learning_keys(loaded)
    universe = loaded.universe
    con = universe.con
    ranked = (
        con.parse_hierarchy(hierarchy)
        if isinstance(hierarchy, str)
        else con.ranked(hierarchy or ())
    )
    found = universe.gen.named(input)
    winner = None
    if heard is not None:
        found, winner = interpret(universe.gen.hear(input, heard), ranked)
    return Evaluation.of(found, Stratified(ranked), con, winner)

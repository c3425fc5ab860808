from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from olsim.api.results import Strata
from olsim.learners.error_driven import interpret
from olsim.ot.bits import each
from olsim.report import notebook, tables
from olsim.scenario import Scenario


@dataclass(frozen=True)
class Evaluation:
    """One input's candidates under a hierarchy. A notebook shows it as a tableau."""

    input: str
    hierarchy: Strata
    optima: list[str]
    """The candidates that win under some refinement of the hierarchy."""
    violations: dict[str, dict[str, float]] = field(repr=False)
    """By candidate, then by constraint."""
    _grid: tables.Grid = field(repr=False, compare=False)

    def _repr_html_(self) -> str:
        return notebook.html(("grid", self._grid))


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
    universe = Scenario.load(scenario, keys).universe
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
    optima = found.optima(ranked)
    rows = zip(found.candidates, found.violations.tolist(), strict=True)
    return Evaluation(
        found.input,
        Strata.of(ranked, con),
        optima=[found.candidates[x] for x in each(optima)],
        violations={name: dict(zip(con.names, row, strict=True)) for name, row in rows},
        _grid=tables.violation_tableau(
            con, ranked, found, winner, optima=optima, most=notebook.ROWS
        ),
    )

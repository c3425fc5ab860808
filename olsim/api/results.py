"""What the API returns: plain lists and dicts of names, with a little extra."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from olsim.learners.events.ranking import Stored
from olsim.log.trajectory import Trajectory

if TYPE_CHECKING:
    import pandas


class Strata(list[list[str]]):
    """A hierarchy: a list of strata, highest first, each a list of constraint names."""

    def __str__(self) -> str:
        return " | ".join(", ".join(stratum) for stratum in self)


class Entries(dict[str, str]):
    """A lexicon: each morpheme's feature values, such as "?-+", with "." between units."""


class Rows(list[dict[str, Any]]):
    """The result of a query: a list of rows, each a dict."""

    def __init__(self, columns: list[str], rows: list[tuple[Any, ...]]) -> None:
        super().__init__(dict(zip(columns, row, strict=True)) for row in rows)
        self.columns = columns

    def df(self) -> "pandas.DataFrame":
        """As a data frame, which needs pandas."""
        import pandas

        return pandas.DataFrame(self, columns=self.columns)


@dataclass(frozen=True)
class Run:
    """A finished run. The fields are those of the log's `runs` view."""

    run_id: int
    learner: str
    outcome: str
    revisions: int
    hierarchy: Strata
    r_measure: int
    forms: int
    errors: int
    seed: int
    accuracy: float
    data_consistent: bool | None
    conflict: list[str] | None
    overgenerated: int | None
    extra_forms: list[str] | None
    lexicon: str | None
    db: Path = field(repr=False, compare=False)

    @classmethod
    def of(cls, row: dict[str, Any], db: Path) -> Self:
        row = row | {"hierarchy": Strata(row["strata"]), "db": db}
        return cls(**{field.name: row[field.name] for field in fields(cls)})

    def as_dict(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.repr}


@dataclass(frozen=True)
class Snapshot:
    """What a learner knew after a step."""

    run_id: int
    step: int
    hierarchy: Strata
    ercs: list[dict[str, Any]]
    """In the order in which they were stored: `w`, `l` and `source` for each."""
    lexicon: Entries
    values: dict[str, float]
    """A gradual learner's ranking values."""

    @classmethod
    def of(cls, trajectory: Trajectory, at: int | None = None) -> Self:
        con, state = trajectory.con, trajectory.state(at)
        sources = {e.erc: e.source for e in trajectory.events(at) if isinstance(e, Stored)}
        ercs = [erc for erc in sources if erc in state.ercs] + sorted(state.ercs - sources.keys())
        return cls(
            trajectory.run["run_id"],
            trajectory.last if at is None else at,
            Strata(con.strata(state.hierarchy)),
            [{"w": con.named(e.w), "l": con.named(e.l), "source": sources.get(e)} for e in ercs],
            Entries(state.lexicon.table()),
            dict(zip(con.names, state.values, strict=False)),
        )

    def as_dict(self) -> dict[str, Any]:
        return dict(vars(self))

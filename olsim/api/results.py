"""What the API returns: plain lists and dicts of names, which a notebook shows as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from olsim.api.strata import Strata
from olsim.log.trajectory import Trajectory
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.report import notebook
from olsim.report.moments import store_of
from olsim.study.wording import cell_text

if TYPE_CHECKING:
    import pandas

    from olsim.report.tables import LexiconGrid


class Entries(dict[str, str]):
    """A lexicon: each morpheme's feature values, such as "?-.++", or segments, /hɑn{d,t}/."""

    def __init__(self, entries: Any = (), features: Sequence[str] = ()) -> None:
        super().__init__(entries)
        self.features = features

    def _repr_html_(self) -> str | None:
        return notebook.html(("lexicon", self._grid())) if self else None

    def _grid(self) -> "LexiconGrid":
        from olsim.report import tables

        shown = dict(islice(self.items(), notebook.ROWS))
        return tables.lexicon_grid(shown, self.features, shown, len(self))


class Rows(list[dict[str, Any]]):
    """The result of a query: a list of rows, each a dict."""

    def __init__(
        self, columns: list[str], rows: list[tuple[Any, ...]], notation: str = "plain"
    ) -> None:
        super().__init__(dict(zip(columns, row, strict=True)) for row in rows)
        self.columns = columns
        self.notation = notation

    def df(self) -> "pandas.DataFrame":
        """As a data frame, which needs pandas."""
        try:
            import pandas
        except ImportError:
            raise OlsimError("a data frame needs pandas: pip install pandas") from None
        return pandas.DataFrame(self, columns=self.columns)

    def latex(self) -> str:
        """As a whole document, with numbers rounded as they are on the screen."""
        from olsim.formats.latex import plain_table

        return plain_table(self.columns, [list(map(cell_text, row.values())) for row in self])

    def _repr_html_(self) -> str:
        from olsim.report import tables

        rows = [list(row.values()) for row in self[: notebook.ROWS]]
        more = tables.more(len(self) - len(rows), "more row")
        return notebook.html(("records", self.columns, rows, more), notation=self.notation)


@dataclass(frozen=True)
class Run:
    """A finished run. The fields are those of the log's `runs` view."""

    run_id: int
    learner: str
    outcome: str
    revisions: int
    hierarchy: Strata
    r_measure: int | None
    """None for weights, of which none dominates another."""
    forms: int
    errors: int
    seed: int
    accuracy: float
    data_consistent: bool | None
    conflict: list[str] | None
    overgenerated: int | None
    extra_forms: list[str] | None
    lexicon: str | None
    underlying: dict[str, str]
    """Each morpheme's form, with every feature filled in."""
    values: dict[str, float]
    """Ranking values or weights, if the grammar has them."""
    reproduces_data: bool
    log_likelihood: float | None
    settled_at: int | None
    notes: list[str]
    """What the learner remarked, and why it failed if it did, from the `notes` view."""
    test_accuracy: float | None
    tested: list[dict[str, Any]] | None
    """The first few test items, wrong ones first: `input`, `outputs` and `right`."""
    db: Path = field(repr=False, compare=False)

    @classmethod
    def of(cls, row: dict[str, Any], con: Con, db: Path) -> Self:
        strata = Strata(row["strata"], con.named(con.faithfulness), con.notation)
        row = row | {"hierarchy": strata, "db": db}
        row["notes"] = row.get("notes") or []
        row["underlying"] = row["underlying"] or {}
        row["values"] = dict(zip(con.names, row["values"] or (), strict=False))
        return cls(**{field.name: row[field.name] for field in fields(cls)})

    def as_dict(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.repr}

    def _repr_html_(self) -> str:
        return Runs([self])._repr_html_()


class Runs(list[Run]):
    """Runs, which a notebook shows as one table."""

    def __init__(self, runs: Iterable[Run] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(runs)
        self.notes = list(notes)
        """What was assumed in reading the data, and what in the scenario had no effect."""

    def _repr_html_(self) -> str:
        notation = self[0].hierarchy.notation if self else "plain"
        return notebook.html(("runs", self), notation=notation)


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
        con = trajectory.con
        state = trajectory.state(at)
        store = store_of(state, trajectory.events(at))
        return cls(
            trajectory.run["run_id"],
            trajectory.last if at is None else at,
            Strata.of(state.hierarchy, con),
            [{"w": con.named(e.w), "l": con.named(e.l), "source": store[e]} for e in store],
            Entries(state.lexicon.table(), trajectory.features),
            dict(zip(con.names, state.values, strict=False)),
        )

    def as_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def _repr_html_(self) -> str:
        from olsim.report import tableaux, tables

        con, grammar = self.hierarchy.as_grammar(self.values)
        parts: list[notebook.Part] = [("ladder", tables.ladder(con, grammar))]
        if store := {Erc(con.mask(e["w"]), con.mask(e["l"])): e["source"] for e in self.ercs}:
            ercs = tableaux.stored_ercs(con, grammar.hierarchy, store, most=notebook.ROWS)
            parts.append(("grid", ercs))
        if self.lexicon:
            parts.append(("lexicon", self.lexicon._grid()))
        return notebook.html(*parts, notation=self.hierarchy.notation)

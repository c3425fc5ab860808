"""A data file in a scenario.

The key `data` holds the dataset as it was read, and everything works from that. Only for the log,
which must need no other file, is it spelled out in the keys that a user could have typed.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from msgspec import Meta

from olsim.learners.options import TOP_VALUE, Value, for_each_constraint
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.grammars.strategies import Strategy
from olsim.ot.tableau import Tableau
from olsim.scenario.section import Section

LISTING_KEYS = ("constraints", "tableaux", "ercs")
NAMING_KEYS = ("abbreviations", "notation")
_SETTINGS = ("strategy", "plasticities", "leak", *NAMING_KEYS)


def dataset_in(top: Section) -> Dataset | None:
    data = top.table.get("data")
    return data if isinstance(data, Dataset) else None


def settings_of(dataset: Dataset) -> dict[str, Any]:
    """What a file says beside its data, as scenario keys. Defaults are left out."""
    blank = Dataset(replace(dataset.con, notation="plain"))
    stated = [key for key in _SETTINGS if getattr(dataset, key) != getattr(blank, key)]
    settings = {key: getattr(dataset, key) for key in stated}
    if dataset.values is not None:
        settings["values"] = dict(zip(dataset.con.names, dataset.values, strict=True))
    return settings


def read_settings(top: Section, con: Con) -> Dataset:
    """The inverse of `settings_of`: a dataset with a scenario's settings, and no data yet."""
    factors = _each_constraint(top, "plasticities", 1.0, con) or (1.0,) * len(con)
    abbreviations = top.section("abbreviations").only(*con.names)
    return Dataset(
        con,
        values=_each_constraint(top, "values", TOP_VALUE, con),
        strategy=top.get("strategy", Strategy, "OptimalityTheory"),
        plasticities={name: x for name, x in zip(con.names, factors, strict=True) if x != 1},
        leak=top.get("leak", Annotated[float, Meta(ge=0, le=1)], 0.0),
        abbreviations={name: abbreviations.get(name, str) for name in abbreviations.table},
        notes=tuple(top.strings("notes")),
    )


def _each_constraint(top: Section, key: str, default: float, con: Con) -> tuple[float, ...] | None:
    if key not in top:
        return None
    given = top.get(key, Value | dict[str, Value])
    with top.at(key):
        return for_each_constraint(key, given, default, con)


def spelled_out(table: Mapping[str, Any]) -> dict[str, Any]:
    """A scenario's keys, with plain data in place of any dataset."""
    document = dict(table)
    dataset = document.pop("data", None)
    if not isinstance(dataset, Dataset):
        return dict(table)
    con = dataset.con
    listing = {
        "constraints": list(con.names),
        "faithfulness": con.named(con.faithfulness),
        "ercs": {bare.label: con.cells(bare.erc) for bare in dataset.ercs},
        "tableaux": list(map(tableau_entry, dataset.tableaux, dataset.observed)),
    }
    added = document.get("fixed", [])
    fixed = [[con.named(erc.w), con.named(erc.l)] for erc in con.fixed]
    return listing | document | {"fixed": fixed + ([added] if isinstance(added, str) else added)}


def tableau_entry(tableau: Tableau, observed: dict[str, float]) -> dict[str, Any]:
    entry = {
        "input": tableau.input,
        "candidates": dict(zip(tableau.candidates, tableau.violations.tolist(), strict=True)),
        "frequencies": {form: float(frequency) for form, frequency in observed.items()},
    }
    if tableau.overt != tableau.candidates:
        entry["overt"] = dict(zip(tableau.candidates, tableau.overt, strict=True))
    return entry

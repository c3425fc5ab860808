"""The files of words that a scenario may name: `overt`, `inputs`, `test` and a feature chart."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from olsim import formats
from olsim.ot.errors import OlsimError
from olsim.scenario.data import spelled_out, tableau_entry

IPA = "ipa"
_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".ods")


def names_word_file(value: object) -> bool:
    """Whether `overt` is a file's name, and not one form."""
    if isinstance(value, str):
        return value.lower().endswith(_SUFFIXES)
    return isinstance(value, PathLike)


def with_chart(system: Mapping[str, Any], folder: Path, notes: list[str]) -> dict[str, Any]:
    """A [system] with its chart in place of the name of a file, or of rows or a data frame."""
    source = system.get("segments")
    if source is None or isinstance(source, Mapping):
        return dict(system)
    if isinstance(source, str) and source.casefold() == IPA:
        return {**system, "segments": IPA}
    if "features" in system:
        raise OlsimError("the chart names the features, so leave out 'features'")
    chart = formats.read_chart(folder / source if isinstance(source, str) else source, notes=notes)
    return {**system, **chart._asdict()}


def overt_in(file: Path, sheet: str | None, notes: list[str]) -> list[str] | dict[str, float]:
    """The words, with their counts unless those are all one."""
    counts = formats.read_word_list(file, sheet=sheet, notes=notes)
    return list(counts) if set(counts.values()) == {1} else counts


def with_tests(document: dict[str, Any], file: Path, notes: list[str]) -> dict[str, Any]:
    """A file of tableaux adds its own to a scenario that lists them, and they are the test."""
    lists_tableaux = "data" in document or "constraints" in document
    if not (lists_tableaux and formats.holds_tableaux(file)):
        items = formats.read_input_list(file, outputs="overt" not in document, notes=notes)
        return document | {"test": items}
    document = spelled_out(document)
    tests = formats.read_dataset(file)
    notes += tests.notes
    names = document["constraints"]
    if set(tests.con.names) != set(names):
        odd = ", ".join(sorted(set(tests.con.names).symmetric_difference(names)))
        raise OlsimError(f"{file} must have the scenario's constraints; only one of them has {odd}")
    order = list(map(tests.con.index, names))
    entries = list(map(tableau_entry, tests.tableaux, tests.observed))
    for entry in entries:
        rows = entry["candidates"].items()
        entry["candidates"] = {name: [marks[c] for c in order] for name, marks in rows}
    inputs = [tableau.input for tableau in tests.tableaux]
    given = document.get("tableaux", [])
    if shared := [entry["input"] for entry in given if entry.get("input") in inputs]:
        notes.append(f"{file} replaces the tableaux of {len(shared):,} inputs, which go unheard.")
    kept = [entry for entry in given if entry.get("input") not in shared]
    return document | {"tableaux": kept + entries, "test": inputs}

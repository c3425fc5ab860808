"""From a name, a file or data in memory to one document that needs no other file."""

import re
import shlex
import tomllib
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from olsim import bundled, formats
from olsim.formats.text import decoding, read_text
from olsim.ot.errors import OlsimError, unknown
from olsim.scenario.data import settings_of
from olsim.scenario.section import Section
from olsim.scenario.word_files import IPA, names_word_file, overt_in, with_chart, with_tests

Document = dict[str, Any]

MAX_SCENARIO_BYTES = 100_000_000

_QUOTED_LENGTH = 200
_RIVALS = {"target": "language", "language": "target", "initial": "values", "values": "initial"}
"""Keys that say the same in two ways, so that setting one takes the other out."""
_RIVALS_OF_A_STREAM = ("order", "budget", "stop_early")
"""A stream that is given to a scenario is heard whole and in order, whatever these said."""
_READING_KEYS = ("data", "sheet", "apriori", "distribution", "encoding")
_FILE_KEYS = ("system", "languages", "words", "paradigm", "test", "inputs")
"""Keys whose value may be the name of a file."""


def open_document(source: object, overrides: Mapping[str, Any]) -> tuple[str, Section]:
    """A scenario's name and its contents, with the files that it names read into it."""
    with decoding(Section(overrides, "").get("encoding", str, None)) as outer:
        name, folder, top = _open(source)
    top = override(top, overrides)
    with decoding(top.get("encoding", str, None)) as decoder:
        document = _inline(top, folder, decoder.notes)
    if document.pop("encoding", None) and not outer.files + decoder.files:
        raise top.error("this goes with a text file only", "encoding")
    if notes := [*outer.notes, *decoder.notes]:
        document["notes"] = [*notes, *replace(top, table=document).strings("notes")]
    return name, replace(top, table=document)


def _open(source: object) -> tuple[str, Path, Section]:
    """A scenario's name, the folder of the files that it names, and its keys."""
    if isinstance(source, Mapping):
        return "scenario", Path(), Section(source, "scenario")
    if not isinstance(source, str | PathLike):
        return "data", Path(), Section({"data": source}, "data")
    path = _locate(source)
    if path.suffix.lower() == ".toml":
        return path.stem, path.parent, _read_toml(path, str(source))
    return path.name, Path(), Section({"data": path}, str(source))


def override(top: Section, overrides: Mapping[str, Any]) -> Section:
    """Set keys. "speakers.adult.noise" reaches a speaker by its name or its number."""
    table = dict(top.table)
    for key, value in overrides.items():
        first, *rest = key.split(".")
        if first in _RIVALS and _RIVALS[first] not in overrides:
            table.pop(_RIVALS[first], None)
        if first == "stream":
            for rival in set(_RIVALS_OF_A_STREAM).difference(overrides):
                table.pop(rival, None)
        table[first] = _set(deepcopy(table.get(first, {})), rest, value, key) if rest else value
    changed = top.overridden | {key.split(".")[0] for key in overrides}
    return replace(top, table=table, overridden=changed)


def reads_a_file(key: str, value: object) -> bool:
    """Whether a setting bears on the files that are read into a document."""
    if key == "stream":
        return True
    if key == "overt":
        return names_word_file(value)
    if key == "system.segments":
        return value != IPA and not isinstance(value, Mapping)
    return key in _READING_KEYS or (key in _FILE_KEYS and isinstance(value, str | PathLike))


def _set(node: Any, path: list[str], value: object, key: str) -> Any:
    if not path:
        return value
    if isinstance(node, dict):
        node[path[0]] = _set(node.get(path[0], {}), path[1:], value, key)
    elif isinstance(node, list) and all(isinstance(item, dict) for item in node):
        places = {str(i + 1): i for i in range(len(node))}
        places |= {str(item["name"]): i for i, item in enumerate(node) if "name" in item}
        if path[0] not in places:
            raise OlsimError(f"{key}: {unknown('name', path[0], places)}")
        _set(node[places[path[0]]], path[1:], value, key)
    else:
        raise OlsimError(f"{key}: there is no table in which to set '{path[0]}'")
    return node


def _locate(source: str | PathLike[str]) -> Path:
    path = Path(source)
    known = bundled.scenarios()
    for candidate in (path, Path(f"{path}.toml"), known.get(str(source))):
        if candidate and candidate.is_file():
            return candidate
    if path.is_dir():
        raise OlsimError(f"{source} is a folder; give a file")
    if path.suffix or len(path.parts) > 1:
        raise OlsimError(f"{source}: no such file")
    raise OlsimError(unknown("scenario", str(source), known))


def _read_toml(path: Path, shown: str) -> Section:
    if path.stat().st_size > MAX_SCENARIO_BYTES:
        raise OlsimError(f"{shown}: a scenario may have at most {MAX_SCENARIO_BYTES:,} bytes")
    text = read_text(path)
    try:
        return Section(tomllib.loads(text), shown, text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        typed = text.split("\n")[int(line[1]) - 1] if line else text.strip().split("\n")[-1]
        raise OlsimError(f"{shown}: not valid TOML: {error}\n  {typed[:_QUOTED_LENGTH]}") from None
    except RecursionError:
        raise OlsimError(f"{shown}: not valid TOML: brackets are nested too deeply") from None


def _inline(top: Section, folder: Path, notes: list[str]) -> Document:
    """The keys, with each file in place of its name. What was assumed is added to `notes`."""
    document = dict(top.table)

    def path(key: str) -> Path | None:
        """Files that a scenario names are beside it. Those given as options are not."""
        value = document.pop(key, None)
        if value is None or isinstance(value, PathLike):
            return None if value is None else Path(value)
        return (Path() if key in top.overridden else folder) / str(top.get(key, str))

    def names_file(key: str) -> bool:
        return isinstance(document.get(key), str | PathLike)

    chart_folder = folder
    if names_file("system"):
        with top.at("system"):
            named = document["system"]
            beside = folder / named
            found = beside if beside.is_file() else _locate(named)
        chart_folder = found.parent
        document["system"] = _read_toml(found, str(named)).get("system", dict[str, Any])
    if isinstance(document.get("system"), Mapping):
        with replace(top, table=document).section("system").at("segments"):
            document["system"] = with_chart(document["system"], chart_folder, notes)
    if names_word_file(document.get("overt")) and (file := path("overt")):
        document["overt"] = overt_in(file, document.pop("sheet", None), notes)
    if names_file("inputs") and (file := path("inputs")):
        document["inputs"] = formats.read_input_list(file, outputs=False, notes=notes)
    if "stream" in document and not isinstance(document["stream"], Mapping):
        from olsim.scenario.stream import pack

        source = path("stream") if names_file("stream") else document["stream"]
        document["stream"] = pack(source, notes)
    if names_file("languages") and (file := path("languages")):
        document["languages"] = formats.read_languages(file)
    if names_file("words") and (file := path("words")):
        document["words"] = formats.read_word_table(
            file, sheet=document.pop("sheet", None), notes=notes
        )
    if "paradigm" in document:
        source = path("paradigm") if names_file("paradigm") else document["paradigm"]
        with top.at("paradigm"):
            table = formats.read_paradigm(source, sheet=document.pop("sheet", None))
        notes += table.notes
        document["paradigm"] = table.as_rows()
    if "data" in document:
        for key in ("constraints", "system", "generator", "tableaux"):
            if key in document:
                raise top.error(f"give either 'data' or '{key}', not both", key)
        source = path("data") if names_file("data") else document.pop("data")
        sheet = top.get("sheet", str, None)
        try:
            dataset = formats.read_dataset(
                source, sheet=sheet, apriori=path("apriori"), distribution=path("distribution")
            )
        except OlsimError:
            _refuse_bare_words(source, sheet)
            raise
        document.pop("sheet", None)
        notes += dataset.notes
        settings = settings_of(dataset)
        if "initial" in document:
            settings.pop("values", None)
        document = settings | document | {"data": dataset}
    if names_file("test") and (file := path("test")):
        document = with_tests(document, file, notes)
    for key in ("sheet", "apriori", "distribution"):
        if key in document:
            raise top.error("this goes with a data file only", key)
    return document


def _refuse_bare_words(source: object, sheet: str | None) -> None:
    """Words that are given as data have no constraints, so say how to get some."""
    what = {"paradigm": "a table of paradigms", "words": "a list of words"}
    kind = formats.kind_of(source, sheet)
    if kind not in what:
        return
    if isinstance(source, Path):
        name = str(source)
        how = shlex.join(["olsim", "new", source.stem, "--from", name])
    else:
        name = "this"
        how = 'olsim.new("name", table)'
    raise OlsimError(
        f"{name} looks like {what[kind]}, not tableaux, so it has no constraints. "
        f"To have some suggested: {how}"
    ) from None

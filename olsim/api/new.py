"""Writing a scenario to edit: a template, a copy, or one suggested by a table."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from olsim import bundled
from olsim.formats.files import StrPath, new_file, require_free, sparing_inputs
from olsim.formats.kinds import kind_of
from olsim.formats.text import decoding
from olsim.ot.errors import OlsimError, unknown
from olsim.suggest.work import DEFAULT_WORK, Effort, Progress


@dataclass(frozen=True)
class Draft:
    """A scenario that was written. What does not apply to its kind is empty."""

    path: Path
    kind: str
    """"template", "copy", "paradigm", "words" or "tableaux"."""
    table: Path | None = None
    """The table that was written beside it, if it needed one."""
    summary: str = ""
    affixes: dict[str, str] = field(default_factory=dict)
    alternations: list[str] = field(default_factory=list)
    gen: dict[str, Any] = field(default_factory=dict)
    constraints: dict[str, dict[str, Any]] = field(default_factory=dict)
    left_over: list[str] = field(default_factory=list)
    """The words that it does not explain, each with its morphemes' names."""
    work: int | None = None
    notes: list[str] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"path": str(self.path), "table": self.table and str(self.table)}


@sparing_inputs()
def new(
    name: StrPath,
    source: object = None,
    *,
    like: str | None = None,
    force: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    symbols: Mapping[str, str] | None = None,
    work: int | None = None,
    progress: Progress | None = None,
) -> Draft:
    """Write `name`.toml.

    With a `source`, which is a file, rows or a data frame of paradigms, words or tableaux, it is
    a scenario for those. `symbols` defines what is not IPA, and `work` bounds the search.
    """
    path = Path(name if str(name).lower().endswith(".toml") else f"{name}.toml")
    require_free(path, force=force)
    if source is None:
        given = {"sheet": sheet, "encoding": encoding, "symbol": symbols or None, "work": work}
        for option, value in given.items():
            if value is not None:
                raise OlsimError(f"--{option} goes with --from only")
        return _copy(path, like, force)
    if like is not None:
        raise OlsimError("give either --from or --like, not both")
    if work is not None and work < 1:
        raise OlsimError("--work must be at least 1")

    from olsim.suggest.drafting import Drafter

    with decoding(encoding):
        kind = kind_of(source, sheet)
    if work is not None and kind != "paradigm":
        raise OlsimError("--work bounds the search for a paradigm's analysis; this is no paradigm")
    if symbols and kind == "tableaux":
        raise OlsimError("--symbol defines a segment of words; these are tableaux")
    steps = Effort(work or DEFAULT_WORK, progress)
    with decoding(encoding) as decoder:
        text = Drafter(path, source, sheet, encoding, symbols or {}, force).draft(kind, steps)
    if text.table is not None:
        _write(text.table_path, text.table, force)
    _write(path, text.scenario, force)
    found = text.findings
    return Draft(
        path,
        kind,
        None if text.table is None else text.table_path,
        text.summary,
        found.affixes,
        found.alternations,
        found.gen,
        {constraint.name: constraint.definition for constraint in found.constraints},
        found.left_over,
        steps.done if kind == "paradigm" else None,
        [*decoder.notes, *text.notes],
    )


def _copy(path: Path, like: str | None, force: bool) -> Draft:
    known = bundled.scenarios()
    if like and like not in known:
        raise OlsimError(unknown("scenario", like, known))
    source = known[like] if like else files("olsim.cli") / "template.toml"
    _write(path, source.read_text("utf-8"), force)
    return Draft(path, "copy" if like else "template")


def _write(path: Path, text: str, force: bool) -> None:
    with new_file(path, force=force) as scratch:
        scratch.write_bytes(text.encode())

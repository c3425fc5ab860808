import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from olsim.cli import options
from olsim.cli.output import near, note, show, show_json

if TYPE_CHECKING:
    from olsim.api.new import Draft

_REPORTS = 10


def command(
    name: Annotated[str, Argument(help="The file to write; .toml is added if missing.")],
    source: Annotated[
        Path | None,
        Option("--from", help="Suggest it from a table of paradigms, words or tableaux."),
    ] = None,
    like: Annotated[str | None, Option(help="Start from a copy of this bundled scenario.")] = None,
    symbol: Annotated[
        list[str] | None,
        Option(help="A symbol that is not IPA, as in 'y=j' or 'Q=k +round'. May be repeated."),
    ] = None,
    work: Annotated[
        int | None, Option(help="The most steps in the search for a paradigm's analysis.")
    ] = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Write a commented scenario to edit, or suggest one for your words or tableaux."""
    from olsim.api.new import new

    draft = new(
        name,
        source,
        like=like,
        force=force,
        sheet=sheet,
        encoding=encoding,
        symbols=dict(map(_definition, symbol or [])),
        work=work,
        progress=_Progress(),
    )
    if json:
        show_json(draft.as_dict())
    else:
        note(draft.notes)
        _describe(draft)


def _definition(text: str) -> tuple[str, str]:
    from olsim.ot.errors import OlsimError

    symbol, equals, definition = text.partition("=")
    if not symbol.strip() or not equals:
        raise OlsimError(f"--symbol {text}: write a symbol and its sound, as in 'y=j'")
    return symbol.strip(), definition.strip()


class _Progress:
    """A line for each tenth of the bound. Most searches end before the first."""

    def __init__(self) -> None:
        self._reported = 0

    def __call__(self, done: int, bound: int) -> None:
        if _REPORTS * done // bound > self._reported:
            self._reported = _REPORTS * done // bound
            print(f"Searching: {done:,} of at most {bound:,} steps", file=sys.stderr)


def _describe(draft: "Draft") -> None:
    sections = {
        "Affixes": [f"{name}: {forms}" for name, forms in draft.affixes.items()],
        "Alternations": draft.alternations,
        "Suggested constraints": [", ".join(draft.constraints)] if draft.constraints else [],
        "Left over": [", ".join(draft.left_over)] if draft.left_over else [],
    }
    for heading, lines in sections.items():
        if lines:
            show(f"{heading}:", *(f"  {line}" for line in lines))
    if draft.summary:
        show(draft.summary)
    written = f"{draft.path} and {draft.table}" if draft.table else draft.path
    show(f"Wrote {written}. Edit it, then: olsim run {near(str(draft.path))}")

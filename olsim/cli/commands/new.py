from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from olsim.cli import options
from olsim.cli.output import show


def command(
    name: Annotated[str, Argument(help="The file to write; .toml is added if missing.")],
    like: Annotated[str | None, Option(help="Start from a copy of this bundled scenario.")] = None,
    force: options.Force = False,
) -> None:
    """Write a commented scenario to edit."""
    from olsim import bundled
    from olsim.formats.files import new_file
    from olsim.ot.errors import OlsimError, unknown

    known = bundled.scenarios()
    if like and like not in known:
        raise OlsimError(unknown("scenario", like, known))
    source = known[like] if like else files("olsim.cli") / "template.toml"
    path = Path(name if name.lower().endswith(".toml") else f"{name}.toml")
    with new_file(path, force=force) as scratch:
        scratch.write_bytes(source.read_bytes())
    show(f"Wrote {path}. Edit it, then: olsim run {path}")

"""The command line: argument parsing and printing only."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from olsim import __version__
from olsim.experiment.origin import typed
from olsim.formats.files import sparing_inputs
from olsim.ot.errors import OlsimError

COMMANDS = {
    "Learn from data": ("new", "run", "predict", "list"),
    "Experiment with learners": ("sweep", "explore", "evolve", "compare", "hunt"),
    "Analyse data with no learner": ("rank", "fit", "typology", "join"),
    "Look into the log": ("replay", "explain", "query", "repeat"),
    "Share results": ("report", "plot", "export"),
}
"""By what people come to do, as --help lists them."""

_BAD_INPUT = 2
_OBJECTS_BETWEEN_COLLECTIONS = 500_000
"""More than a short command makes. Looking for cycles among its imports only wastes time."""


def about(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Simulate online learning in Optimality Theory. Try: olsim run broihier-cycle"""
    if version:
        print(f"olsim {__version__}")


def application() -> typer.Typer:
    """Each module in `commands` gives the command of its name, as a function `command`."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(about)
    groups = {name: group for group, names in COMMANDS.items() for name in names}
    asked_for = groups.keys() & sys.argv[1:2]
    for name in asked_for or groups:  # loading the others would only slow the start
        module = import_module(f"olsim.cli.commands.{name}")
        app.command(name, rich_help_panel=groups[name])(module.command)
    return app


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python would look through everything once more as it exits
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.path.append(os.curdir)  # so that --learner module:Class finds a file in this folder
    try:
        with sparing_inputs(), typed(sys.argv[1:]):
            application()(prog_name="olsim")
    except OlsimError as error:
        print(f"olsim: {error}", file=sys.stderr)
        sys.exit(_BAD_INPUT)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"olsim: {place}{error.strerror or error}", file=sys.stderr)
        sys.exit(_BAD_INPUT)

"""The command line: argument parsing and printing only."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules
from typing import Annotated

import typer

from olsim import __version__
from olsim.cli import commands
from olsim.experiment.origin import typed
from olsim.formats.files import sparing_inputs
from olsim.ot.errors import OlsimError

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
    names = [module.name for module in iter_modules(commands.__path__)]
    for name in set(names) & set(sys.argv[1:2]) or names:
        app.command(name)(import_module(f"{commands.__name__}.{name}").command)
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

"""The page's tables, for a notebook."""

from typing import Any

from olsim.report.notation import written_in

ROWS = 60

Part = tuple[str, *tuple[Any, ...]]
"""A macro of `tables.html`, and its arguments."""


def html(*parts: Part, notation: str = "plain") -> str:
    """With the tables' styles, which reach nothing outside them."""
    from olsim.report.markup import macro  # every command loads this module, and few need Jinja

    with written_in(notation):
        tables = [macro("tables.html", *part) for part in parts]
    return str(macro("tables.html", "standalone", tables))

"""The page's tables, for a notebook."""

from typing import Any

ROWS = 60

Part = tuple[str, *tuple[Any, ...]]
"""A macro of `tables.html`, and its arguments."""


def html(*parts: Part) -> str:
    """With the tables' styles, which reach nothing outside them."""
    from olsim.report.markup import macro  # every command loads this module, and few need Jinja

    return str(macro("tables.html", "standalone", [macro("tables.html", *part) for part in parts]))

"""A scenario's `test`: inputs or forms that are scored and never heard."""

import re
from typing import NamedTuple

from olsim.scenario.section import Section

_ARROW = re.compile(r"\s*(?:→|(?<!\\)->)\s*")


class ListedTest(NamedTuple):
    input: str
    output: str | None
    """What it should give, if that is said."""


def listed_tests(top: Section) -> list[ListedTest]:
    """From a list of texts such as "bad" and "bad → bat", or a table of inputs and outputs."""
    given = top.get("test", list[str] | dict[str, str], [])
    if isinstance(given, dict):
        return [ListedTest(input, output or None) for input, output in given.items()]
    parts = [_ARROW.split(text.strip(), maxsplit=1) for text in dict.fromkeys(given)]
    return [ListedTest(input, output[0] if output else None) for input, *output in parts]

"""Errors that are the user's to fix, and so are shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

_LISTED = 12


class OlsimError(Exception):
    """Bad input. The message names the place and says what to do."""


class TooLargeError(OlsimError):
    """The input is past one of olsim's stated limits."""


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """A message for a mistyped name: the likeliest intended one, or else what there is."""
    names = list(known)
    folded = {name.casefold(): name for name in names}
    if close := get_close_matches(word.casefold(), folded, n=1):
        return f"unknown {what} '{word}'; did you mean '{folded[close[0]]}'?"
    more = ", ..." if len(names) > _LISTED else ""
    return f"unknown {what} '{word}'; expected one of: {', '.join(names[:_LISTED]) or '-'}{more}"

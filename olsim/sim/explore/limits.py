"""How much can be explored exactly."""

from olsim.ot.errors import TooLargeError

MAX_STATES = 25_000
MAX_NODES = 250_000
"""A node is a state at some point of a pass, or of the speakers' turns."""
MAX_TRANSITIONS = 3_000_000


def too_large() -> TooLargeError:
    return TooLargeError(
        f"this is too large to explore exactly: the limits are {MAX_STATES:,} states "
        f"({MAX_NODES:,} counting the position in a pass) and {MAX_TRANSITIONS:,} transitions; "
        "sample it with olsim sweep"
    )

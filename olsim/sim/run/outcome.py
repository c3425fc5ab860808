"""How a run can end."""

from enum import IntEnum


class Outcome(IntEnum):
    converged = 0
    cycled = 1
    inconsistent = 2
    failed = 3
    exhausted = 4

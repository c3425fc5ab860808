"""The probes that show the course of a gradual run."""

from typing import Any

import numpy as np

from olsim.log.connection import Connection
from olsim.log.sql import records

_STAGES = 6
_NOTHING_LEARNED_YET = 1 / 1000
"""After this share of a run, values have seldom moved enough to show."""


def stages(log: Connection, run_id: int) -> list[dict[str, Any]]:
    """The first and last probes, and a few that are evenly spaced among the others."""
    first, *probes = records(log, "FROM probes WHERE run_id = ? ORDER BY step, time", run_id)
    later = [p for p in probes if p["step"] > _NOTHING_LEARNED_YET * probes[-1]["step"]]
    places = np.linspace(len(later) - 1, 0, min(_STAGES - 1, len(later))).round().astype(int)
    return [first, *(later[place] for place in reversed(places))]

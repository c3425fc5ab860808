"""A long run, of which only some steps are read, so that memory does not grow with its errors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from olsim.learners.events import Event
from olsim.learners.events.ranking import Chose, Erred, Parsed, Revised
from olsim.learners.events.stochastic import Adjusted
from olsim.log.reader import event_tables, read_reactions, read_steps
from olsim.log.sql import Connection
from olsim.log.trajectory import Trajectory
from olsim.sim.run.chunk import Ints

READ_WHOLE = 2_000
"""A run with no more distinct reactions than this is read in one go."""

_OVERWRITING = (Revised, Adjusted)
"""Each of these leaves nothing of the one before it."""
_PASSING = (*_OVERWRITING, Erred, Parsed, Chose)


@dataclass(frozen=True)
class Excerpt(Trajectory):
    """It knows which steps have which events, but is right only about steps that it is `covering`.

    Every event whose effect lasts is here, as are those of the steps that it covers.
    """

    index: Mapping[type[Event], Ints] = field(default_factory=dict)
    """The reactions that have each kind of event."""

    def having(self, *kinds: type[Event]) -> list[int]:
        found = [ids for kind, ids in self.index.items() if issubclass(kind, kinds)]
        if not found:
            return []
        numbers: list[int] = np.isin(self.steps.reaction, np.hstack(found)).nonzero()[0].tolist()
        return numbers


def read_excerpt(connection: Connection, outline: Trajectory) -> Trajectory:
    """As `read_events`, but a run with many reactions comes as an `Excerpt`."""
    trajectory = read_steps(connection, outline)
    used = np.unique(trajectory.steps.reaction)
    if len(used) <= READ_WHOLE:
        return replace(trajectory, reactions=read_reactions(connection, used, outline.con))
    index = {}
    for table, kind in event_tables(connection).items():
        sql = f"SELECT reaction FROM {table} WHERE reaction BETWEEN {used[0]:d} AND {used[-1]:d}"
        index[kind] = np.asarray(connection.execute(sql).fetchnumpy()["reaction"], np.int64)
    lasting = np.hstack([ids for kind, ids in index.items() if kind not in _PASSING])
    reactions = read_reactions(connection, np.intersect1d(used, lasting), outline.con)
    return Excerpt(**vars(replace(trajectory, reactions=reactions)), index=index)


def covering(connection: Connection, trajectory: Trajectory, steps: Sequence[int]) -> Trajectory:
    """With the events of these steps, and all that the states before and after them rest on."""
    if not isinstance(trajectory, Excerpt):
        return trajectory
    needed = [np.array(steps)]
    for kind in _OVERWRITING:
        having = np.array([0, *trajectory.having(kind)])
        needed.append(having[np.maximum(having.searchsorted(steps) - 1, 0)])
    ids = np.unique(trajectory.steps.reaction[np.hstack(needed)])
    reactions = {**trajectory.reactions, **read_reactions(connection, ids, trajectory.con)}
    return replace(trajectory, reactions=reactions)

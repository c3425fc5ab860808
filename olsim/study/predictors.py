"""Which facts of the form "x is heard before y" best predict that a run goes wrong."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from olsim.experiment.stored import read_community
from olsim.log.connection import Connection, records
from olsim.scenario.condition import Community, Order
from olsim.sim.run.chunk import Ints
from olsim.sim.run.recital import speech_of
from olsim.sim.run.schedule import Schedule

_FAILURES = {"not converging": "NOT converged", "overgenerating": "overgenerates"}
_MOST_CONDITIONS = 3
_MOST_SHOWN = 5
_MOST_RUNS = 20_000
_MOST_FORMS = 500
_MOST_COMPARISONS = 100_000_000
_PASSES_SAMPLED = 8
_FALSE_ALARMS = 0.05
"""The chance that luck alone gives some pair of forms a correlation that is reported."""


@dataclass(frozen=True)
class Predictor:
    earlier: str
    later: str
    failure: str
    rate_if_so: float
    rate_if_not: float
    correlation: float
    runs: int
    """How many runs the figures rest on."""
    language: str | None
    varied: str | None


def predictors(connection: Connection, conditions: list[int], failure: str) -> list[Predictor]:
    """The strongest in the first few conditions, each of which has runs of both kinds."""
    found = [p for c in conditions[:_MOST_CONDITIONS] for p in _within(connection, c, failure)]
    return sorted(found, key=lambda predictor: -predictor.correlation)[:_MOST_SHOWN]


def _within(connection: Connection, condition_id: int, failure: str) -> Iterator[Predictor]:
    (logged,) = records(connection, "FROM log_conditions WHERE condition_id = ?", condition_id)
    community = read_community(connection, condition_id)
    labels = [datum.label for datum in community.meant]
    tokens = len(community.stream.data) if community.stream else 0
    if len(labels) > _MOST_FORMS or tokens > _MOST_FORMS:
        return
    # Not the first runs, for the first permutations all begin alike.
    runs = connection.execute(
        f"""SELECT run_index, status, {_FAILURES[failure]} AS failed FROM measurements
        WHERE condition_id = ? ORDER BY hash(run_index) LIMIT ?""",
        [condition_id, min(_MOST_RUNS, _MOST_COMPARISONS // len(labels) ** 2)],
    ).fetchnumpy()
    failed = np.asarray(runs["failed"], np.bool_)
    total = len(failed)
    bad = failed.sum()
    indices = np.asarray(runs["run_index"])
    heard = _first_heard(community, logged["data_order"], logged["seed"], indices)
    so = _precedences(heard)
    so_and_bad = _precedences(heard[:, failed])
    spread = np.sqrt(so * (total - so) * bad * (total - bad))
    phi = np.divide(total * so_and_bad - so * bad, spread, out=np.zeros_like(so), where=spread > 0)
    # Among many pairs some correlate by luck, unless nothing was left to it.
    exact = runs["status"][0] == "exact" and total == logged["planned_runs"]
    luck = 0 if exact else np.sqrt(2 * np.log(len(labels) ** 2 / _FALSE_ALARMS) / total)
    for pair in np.argsort(-phi, axis=None, kind="stable")[:_MOST_SHOWN]:
        x, y = divmod(pair, len(labels))
        if phi[x, y] > luck:
            yield Predictor(
                labels[x],
                labels[y],
                failure,
                rate_if_so=float(so_and_bad[x, y] / so[x, y]),
                rate_if_not=float((bad - so_and_bad[x, y]) / (total - so[x, y])),
                correlation=float(phi[x, y]),
                runs=total,
                language=logged["language"],
                varied=logged["varied"],
            )


def _precedences(heard: Ints) -> NDArray[np.float64]:
    """In how many runs the datum of each row is first heard before that of each column."""
    return np.array([(steps < heard).sum(axis=1) for steps in heard], float)


def _first_heard(community: Community, order: Order, seed: int, runs: Ints) -> Ints:
    """The step at which each datum (a row) is first heard in each run (a column)."""
    schedule = Schedule(community.voices)
    steps = 0
    for _ in range(_PASSES_SAMPLED if order == "sampled" else 1):
        steps = schedule.end_of_pass(steps + 1, _MOST_FORMS * _PASSES_SAMPLED)
    if community.stream:
        steps = len(community.stream.data)
    columns = np.arange(len(runs))
    data = speech_of(community, order, seed, schedule, runs).block(0, steps, columns)
    first = np.full((len(community.data), len(runs)), steps)
    for step in reversed(range(steps)):
        first[data[step], columns] = step
    return first[: len(community.meant)]

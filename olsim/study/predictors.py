"""Which facts of the form "x is heard before y" best predict that a run goes wrong."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from olsim.log.connection import Connection, records
from olsim.log.reader import read_community
from olsim.scenario.condition import Community, Order
from olsim.sim.run.chunk import Ints
from olsim.sim.run.schedule import Schedule
from olsim.sim.run.speech import Speech

_FAILURES = {"not converging": "outcome <> 'converged'", "overgenerating": "overgenerated > 0"}
_CONDITIONS, _SHOWN, _RUNS, _FORMS, _COMPARISONS = 3, 5, 20_000, 500, 100_000_000
_PASSES_SAMPLED = 8


@dataclass(frozen=True)
class Predictor:
    earlier: str
    later: str
    failure: str
    rate_if_so: float
    rate_if_not: float
    correlation: float
    runs: int
    """How many runs, the first of their condition, the figures rest on."""
    language: str | None
    varied: str | None


def predictors(connection: Connection, conditions: list[int], failure: str) -> list[Predictor]:
    """The strongest in the first few conditions, each of which has runs of both kinds."""
    found = [p for c in conditions[:_CONDITIONS] for p in _within(connection, c, failure)]
    return sorted(found, key=lambda predictor: -predictor.correlation)[:_SHOWN]


def _within(connection: Connection, condition_id: int, failure: str) -> Iterator[Predictor]:
    (logged,) = records(connection, "FROM log_conditions WHERE condition_id = ?", condition_id)
    community = read_community(connection, condition_id)
    labels = [datum.label for datum in community.meant]
    if len(labels) > _FORMS:
        return
    runs = connection.execute(
        f"""SELECT run_index, {_FAILURES[failure]} AS failed FROM runs
        WHERE condition_id = ? ORDER BY run_id LIMIT ?""",
        [condition_id, min(_RUNS, _COMPARISONS // len(labels) ** 2)],
    ).fetchnumpy()
    failed = np.asarray(runs["failed"], np.bool_)
    total, bad, order = len(failed), failed.sum(), logged["data_order"]
    heard = _first_heard(community, order, logged["seed"], np.asarray(runs["run_index"]))
    so, so_and_bad = (
        np.array([(times[x] < times).sum(axis=1) for x in range(len(labels))], float)
        for times in (heard, heard[:, failed])
    )
    spread = np.sqrt(so * (total - so) * bad * (total - bad))
    phi = np.divide(total * so_and_bad - so * bad, spread, out=np.zeros_like(so), where=spread > 0)
    # Among many pairs some correlate by luck, unless every order was tried.
    exhaustive = order == "permuted" and total == logged["planned_runs"]
    luck = 0 if exhaustive else np.sqrt(2 * np.log(20 * len(labels) ** 2) / total)
    for pair in np.argsort(-phi, axis=None, kind="stable")[:_SHOWN]:
        if phi[x := pair // len(labels), y := pair % len(labels)] > luck:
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


def _first_heard(community: Community, order: Order, seed: int, runs: Ints) -> Ints:
    """The step at which each datum (a row) is first heard in each run (a column)."""
    schedule, steps = Schedule(community.voices), 0
    for _ in range(_PASSES_SAMPLED if order == "sampled" else 1):
        steps = schedule.end_of_pass(steps + 1, _FORMS * _PASSES_SAMPLED)
    columns = np.arange(len(runs))
    data = Speech(community, order, seed, schedule, runs).block(0, steps, columns)
    first = np.full((len(community.data), len(runs)), steps)
    for step in reversed(range(steps)):
        first[data[step], columns] = step
    return first[: len(community.meant)]

"""Working out and logging the exact chains of an evolve experiment."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from olsim.log.schema import TABLES
from olsim.log.sql import Connection, insert_rows, transaction, value
from olsim.ot.errors import OlsimError
from olsim.sim.evolve.idiolects import Repertoire
from olsim.sim.evolve.passages import Passages, passages
from olsim.sim.explore.exploration import tidy
from olsim.sim.explore.solving import NEGLIGIBLE
from olsim.sim.run.chunk import Floats
from olsim.sim.sweep.plan import Plan

_Row = dict[str, Any]


def exact_chains(plan: Plan) -> dict[int, Passages]:
    """For the first generation of each lineage, by its place in the plan."""
    assert plan.society
    if plan.society.adults > 1:
        raise OlsimError("the exact chain is for a population of 1, with a lifespan of 1")
    groups = defaultdict(list)
    for place in range(0, len(plan.planned), plan.society.generations):
        planned = plan.planned[place]
        keys = {key: given for key, given in planned.parameters.items() if key != "language"}
        groups[planned.learner, repr(keys)].append(place)
    found: dict[int, Passages] = {}
    for places in groups.values():
        starts = [(plan.scenarios[place], plan.conditions[place]) for place in places]
        found |= dict(zip(places, passages(starts), strict=True))
    return found


def write_chains(
    log: Connection, experiment_id: int, plan: Plan, chains: dict[int, Passages]
) -> None:
    assert plan.society
    sql = "SELECT min(condition_id) FROM log_conditions WHERE experiment_id = ?"
    first_id = value(log, sql, experiment_id)
    tables: dict[str, list[_Row]] = {"log_passages": [], "log_expectations": []}
    for place, chain in chains.items():
        key = {"condition_id": first_id + place}
        original = Repertoire(plan.scenarios[place], plan.conditions[place]).original
        tables["log_passages"] += [key | row for row in _passages(chain)]
        tables["log_expectations"] += [
            key | row | {"original": row["speaks"] == original.name}
            for row in _expectations(chain, plan.society.generations)
        ]
    with transaction(log):
        for table, rows in tables.items():
            ids = [first_id + place for place in chains]
            log.execute(f"DELETE FROM {table} WHERE condition_id IN (SELECT unnest(?))", [ids])
            insert_rows(log, table, TABLES[table], rows)


def _passages(chain: Passages) -> Iterator[_Row]:
    for source, target in np.argwhere(chain.chances).tolist():
        yield {
            "source": chain.labels[source],
            "target": chain.labels[target],
            "probability": tidy(chain.chances[source, target]),
        }


def _expectations(chain: Passages, generations: int) -> Iterator[_Row]:
    moments: list[tuple[int | None, Floats]] = [*enumerate(chain.generations(generations), 1)]
    limit = chain.limit()
    if limit is not None:
        moments.append((None, limit))
    for generation, shares in moments:
        totals: dict[str, float] = defaultdict(float)
        for language, share in zip(chain.languages, shares.tolist(), strict=True):
            totals[language.name] += share
        for name, share in totals.items():
            if share > NEGLIGIBLE:
                yield {"generation": generation, "speaks": name, "probability": tidy(share)}

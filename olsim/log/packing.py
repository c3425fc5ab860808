"""From simulated runs to rows for the log's tables. Workers do this, to spare the one writer."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from olsim.learners.events import EVENTS, Event
from olsim.learners.events.shapes import shape_of
from olsim.log.codec import codec
from olsim.log.schema import table_of
from olsim.sim.run.chunk import LastChunk
from olsim.sim.run.score import Score
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.batches import Piece

Columns = dict[str, NDArray[Any]]

_CHUNK = 1000


class Rows(NamedTuple):
    """For each table: plain rows as columns, nested ones as JSON objects joined by commas."""

    condition_id: int
    runs: int
    columns: dict[str, Columns]
    objects: dict[str, list[bytes]]


@dataclass(frozen=True)
class Packer:
    first_condition_id: int
    first_run_ids: tuple[int, ...]
    """For each cell of the plan."""

    def __call__(self, piece: Piece, runs: LastChunk, simulator: Simulator) -> Rows:
        condition_id = self.first_condition_id + piece.cell
        first = self.first_run_ids[piece.cell] + piece.start
        # Reactions and scores are numbered from the piece's first run, so no two pieces clash.
        base, names = first << 28, codec(simulator.condition.learner.con)
        summaries, probes = runs.summaries._asdict(), runs.probes._asdict()
        columns = {
            "log_runs": summaries
            | {
                "run_id": np.arange(first, first + piece.size),
                "condition_id": np.full(piece.size, condition_id),
                "score": base + runs.summaries.score,
            },
            "log_probes": probes
            | {"run_id": first + runs.probes.run, "score": base + runs.probes.score},
        }
        if steps := runs.steps:
            columns["log_steps"] = {
                "run_id": first + steps.run,
                "step": steps.step,
                "datum": steps.datum,
                "reaction": np.add(steps.reaction, base, dtype=np.int64),
            }
            columns["log_turns"] = runs.turns._asdict() | {
                "condition_id": np.full(len(runs.turns.time), condition_id),
            }
        score = names.column(Score).encode
        objects = {
            "log_scores": [score(s) | {"score": base + i} for i, s in enumerate(runs.scores)]
        }
        by_kind = defaultdict(list)
        for reaction, events in runs.reactions.items():
            for seq, event in enumerate(events):
                row = names.column(type(event)).encode(event)
                row["reaction"], row["seq"] = base + reaction, seq
                by_kind[type(event)].append(row)
        simulator.condition.learner.require_declared(by_kind)
        objects |= {_key(kind): rows for kind, rows in by_kind.items()}
        return Rows(
            condition_id, piece.size, columns, {t: as_objects(rows) for t, rows in objects.items()}
        )


def _key(kind: type[Event]) -> str:
    """A plug-in's event goes by its shape, since only the writer knows its table."""
    return table_of(kind) if kind in EVENTS else shape_of(kind)


def as_objects(rows: list[dict[str, Any]]) -> list[bytes]:
    """In chunks, since DuckDB parses each text whole."""
    return [msgspec.json.encode(rows[i : i + _CHUNK])[1:-1] for i in range(0, len(rows), _CHUNK)]

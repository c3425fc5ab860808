"""Whether a system's maps are output-driven."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from olsim.learners.lexical.conditions import conditions_of
from olsim.ot.bits import each
from olsim.ot.con import Con
from olsim.ot.data import Mapping
from olsim.ot.systems.segments.constraints import Ident, Transducer
from olsim.ot.systems.system import System


@lru_cache(maxsize=4)
def counterexample(system: System, con: Con) -> str | None:
    """A sentence that shows that some ranking's map is not output-driven, or None if all are.

    A map is output-driven, in Tesar's term, if whenever an input has some output, so does every
    input that is nearer to that output, with no new tie. It is enough to check inputs one feature
    nearer.
    """
    conditions = conditions_of(con)
    for far, near in _suspects(system):
        rows = conditions.of(far)
        if not conditions.consistent(rows):
            continue
        if conditions.beyond(rows, conditions.of(near)) != 0 or (_ties(near) and not _ties(far)):
            output = far.tableau.candidates[far.winner]
            return (
                f"The system is not output-driven: some ranking maps {far.tableau.label} to "
                f"{output}, but not {near.tableau.label}, which is more like {output}."
            )
    return None


def plainly_output_driven(system: System) -> bool:
    """From the constraints alone: each Ident watches one feature, whatever the output is."""
    every_unit = (1 << 2 ** len(system.features)) - 1

    def plain(ident: Ident) -> bool:
        return len(ident.values[0]) == 1 and not every_unit & ~ident.where.segments

    return all(
        plain(constraint) if isinstance(constraint, Ident) else isinstance(constraint, Transducer)
        for constraint in system.constraints
    )


def _ties(mapping: Mapping) -> bool:
    return mapping.tableau.twins(mapping.winner).bit_count() > 1


def _suspects(system: System) -> Iterator[tuple[Mapping, Mapping]]:
    """Mappings, each with one from a nearer input that helps some rival more than the winner."""
    changeable = [1 << f for f in each((1 << len(system.features)) - 1 & ~system.keep)]
    for (shape, units), far in zip(system.inputs, system.tableaux, strict=True):
        outputs = system.outputs(shape, units)
        for i, unit in enumerate(units):
            for feature in changeable:
                near = system.tableau(shape, (*units[:i], unit ^ feature, *units[i + 1 :]))
                change = near.violations - far.violations
                lagging = (change > change.min(axis=0)).any(axis=1)
                for winner in np.flatnonzero(lagging & ((outputs[:, i] ^ unit) & feature != 0)):
                    yield Mapping(far, int(winner)), Mapping(near, int(winner))

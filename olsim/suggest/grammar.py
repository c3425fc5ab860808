"""Constraints from the pool, made into a scenario's system."""

from collections.abc import Sequence
from typing import Any

from olsim.ot.con import Con
from olsim.ot.systems.segments.inventory import Inventory
from olsim.ot.systems.segments.operations import Operations
from olsim.ot.systems.segments.system import SegmentSystem
from olsim.scenario.section import Section
from olsim.scenario.segments import read_segment_system
from olsim.scenario.word_files import IPA
from olsim.suggest.markedness import Suggestion

IDLE = Suggestion("Max", {"max": True})
"""Words that never alternate need no constraint, but a system must have one."""


def gen_table(gen: Operations, inventory: Inventory) -> dict[str, Any]:
    """As a scenario's `system.gen`."""
    inserted = [inventory.symbols[segment] for segment in gen.insert]
    table = {"change": list(gen.change), "delete": gen.delete, "insert": inserted}
    return {key: value for key, value in table.items() if value}


def build_system(
    gen: Operations, constraints: Sequence[Suggestion], inventory: Inventory
) -> tuple[Con, SegmentSystem]:
    """Through the scenario's own reader, so that what is tested is what will be written."""
    table = {
        "segments": IPA,
        "gen": gen_table(gen, inventory),
        "constraints": dict(constraints or [IDLE]),
    }
    return read_segment_system(Section(table, "the suggestion"), inventory=inventory)

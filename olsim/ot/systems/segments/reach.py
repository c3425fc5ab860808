"""Why Gen cannot make some output from some input."""

from olsim.ot.systems.segments.inventory import Inventory, Segments
from olsim.ot.systems.segments.operations import Operations

Needs = tuple[str, ...]


def missing_operation(
    inventory: Inventory, operations: Operations, input: Segments, output: Segments
) -> str:
    if lacking := lacking_operations(inventory, operations, input, output):
        return "; ".join(lacking)
    conditions = "gen.syllables, gen.one, gen.never or gen.most_inserted"
    return f"it does not meet the conditions on every candidate ({conditions})"


def lacking_operations(
    inventory: Inventory, operations: Operations, input: Segments, output: Segments
) -> Needs:
    """Align the two so as to lack the fewest operations, and name those."""

    def deleting(segment: int) -> Needs:
        if operations.delete:
            return ()
        return (f"deleting {inventory.symbols[segment]} needs gen.delete = true",)

    def inserting(segment: int) -> Needs:
        if segment in operations.insert:
            return ()
        return (f"{inventory.symbols[segment]} is not in gen.insert",)

    def changing(old: int, new: int) -> Needs:
        change = f"changing {inventory.symbols[old]} to {inventory.symbols[new]}"
        differences = inventory.differences(old, new)
        if old != new and not differences:
            return (f"{change} needs a feature in which they differ",)
        return tuple(
            f"{change} needs {feature} in gen.change"
            for feature in differences
            if feature not in operations.change
        )

    row: list[Needs] = [()]
    for new in output:
        row.append(row[-1] + inserting(new))
    for old in input:
        above = row
        row = [above[0] + deleting(old)]
        for j, new in enumerate(output):
            ways = (
                above[j] + changing(old, new),
                above[j + 1] + deleting(old),
                row[j] + inserting(new),
            )
            row.append(min(ways, key=len))
    return tuple(dict.fromkeys(row[-1]))

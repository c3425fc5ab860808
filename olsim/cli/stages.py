"""A few stages in the learning of values, in place of thousands of near-identical updates."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from olsim.cli.output import show, table
from olsim.ot.con import Con


def show_stages(title: str, stages: Sequence[dict[str, Any]], con: Con) -> None:
    """Given rows of the view `probes`. Constraints are listed in their final order."""
    final = stages[-1]["values"]
    rows = [
        [con.names[c], *(f"{stage['values'][c]:z8.2f}" for stage in stages)]
        for c in sorted(range(len(con)), key=lambda c: -final[c])
    ]
    rows.append(["accuracy", *(f"{stage['accuracy']:8.1%}" for stage in stages)])
    header = ["after forms", *(f"{stage['step']:8,}" for stage in stages)]
    show(Text(title, "bold"), table(header, rows), "")

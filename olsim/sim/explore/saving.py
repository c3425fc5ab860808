"""Saving scenarios that olsim has worked out: witnesses and counterexamples."""

import re
from itertools import count
from pathlib import Path

import tomli_w

from olsim.formats.files import StrPath, new_file
from olsim.scenario import Document, Scenario
from olsim.sim.explore.exploration import Witness


def witness_document(scenario: Scenario, learner: str, witness: Witness) -> Document:
    """A scenario that plays the way into a trap, then repeats all the data as listed."""
    dropped = ("expect", "sweep", "opening", "noise", "onset", "rate", "stop_early", "budget")

    def plain(table: Document) -> Document:
        return {key: value for key, value in table.items() if key not in dropped}

    first, *others = map(plain, scenario.document.get("speakers") or [{}])
    opening = [*witness.forms, *witness.rest]
    later = {"onset": len(opening)}
    return plain(scenario.document) | {
        "title": f"A trap for {learner}, from {scenario.name}",
        "about": f"After the opening forms, no sequence of these data makes {learner} converge.",
        "learners": [learner],
        "order": "listed",
        "seed": witness.seed,
        "speakers": [first | {"opening": opening}, *(s | later for s in others)],
    }


def save(document: Document, path: StrPath | None, stem: str, *, force: bool = False) -> Path:
    """With no path, use the first name from `stem` that is free or already holds this scenario."""
    text = tomli_w.dumps(document).encode()
    if path is None:
        stem = re.sub(r"[^\w-]+", "-", stem)
        names = (Path(f"{stem}-{n}.toml" if n > 1 else f"{stem}.toml") for n in count(1))
        path = next(p for p in names if not p.exists() or (p.is_file() and p.read_bytes() == text))
        if path.exists():
            return path
    with new_file(path, force=force) as scratch:
        scratch.write_bytes(text)
    return Path(path)

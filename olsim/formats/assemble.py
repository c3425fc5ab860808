"""From what a reader found to a dataset, with a note for everything that was assumed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError
from olsim.ot.tableau import Tableau, slashed

_EXAMPLES = 3


class Entry(NamedTuple):
    """A candidate as a file gives it."""

    row: int
    """Its place in the matrix of violations."""
    name: str
    overt: str
    frequency: float = 0.0


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where in a file an error arose."""
    try:
        yield
    except OlsimError as error:
        raise type(error)(f"{place}: {error}") from error


def constraints(names: Sequence[str], abbreviations: Sequence[str] = ()) -> Con:
    """A constraint is faithfulness if its name or its abbreviation says so."""
    con = Con.of(names)
    for c, name in [*enumerate(names), *enumerate(abbreviations)]:
        name = re.sub(r"^\d+:", "", name)  # OTWorkplace numbers its constraints, and writes f.Max
        if name.strip() and (name.startswith("f.") or Con.of([name]).faithfulness):
            con = replace(con, faithfulness=con.faithfulness | 1 << c)
    return con


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with each repetition numbered: a, a (2), a (3)."""
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    counts = Counter[str]()
    found = []
    for name in names:
        counts[name] += 1
        if counts[name] > 1:
            while f"{name} ({counts[name]})" in taken:
                counts[name] += 1
            name = f"{name} ({counts[name]})"
            taken.add(name)
        found.append(name)
    return found


def examples(things: Iterable[str]) -> str:
    listed = list(things)
    more = len(listed) - _EXAMPLES
    return ", ".join(listed[:_EXAMPLES]) + (f" and {more:,} more" if more > 0 else "")


def assemble(
    con: Con, groups: Sequence[tuple[str, list[Entry]]], marks: NDArray[np.float64], name: str
) -> Dataset:
    """A tableau for each input and its candidates."""
    notes = []
    if marks.min() < 0 and marks.max() <= 0:
        marks = -marks
        notes.append(f"{name}: negative numbers were read as violations, so -2 is two marks.")
    given = [input for input, _ in groups]
    tableaux = []
    observed = []
    merged = []
    parsed = []
    for input, (_, listed) in zip(distinct(given), groups, strict=True):
        heard = _frequencies(listed)
        entries = listed
        if repeated := _repeated(entry.name for entry in listed):
            entries = list(_without_copies(listed, marks))
            parses = _repeated(entry.name for entry in entries)
            for form in parses.keys() & heard.keys():
                # One frequency that is merged or copied down a form's parses is the form's own.
                own, *others = {entry.frequency for entry in listed if entry.name == form}
                if not others:
                    heard[form] = own
            parsed += [f"{form} for {slashed(input)}" for form in parses]
            merged += [f"{form} for {slashed(input)}" for form in repeated if form not in parses]
        observed.append(heard)
        rows, names, overt, _ = zip(*entries, strict=True)
        tableaux.append(Tableau(input, distinct(names), marks[list(rows)], overt))
    for found, sentence in [
        (_repeated(given), "an input has several tableaux, which were kept apart and numbered"),
        (merged, "a candidate is listed again with the same violations, and was counted once"),
        (parsed, "candidates with one name were read as hidden structures of one overt form"),
        (
            [t.label for t in tableaux if len(t.candidates) == 1],
            "an input has only one candidate; check its spelling",
        ),
    ]:
        if found:
            notes.append(f"{name}: {sentence}: {examples(found)}.")
    return Dataset(con, tuple(tableaux), tuple(observed), notes=tuple(notes))


def _repeated(names: Iterable[str]) -> dict[str, int]:
    return {name: count for name, count in Counter(names).items() if count > 1}


def _frequencies(entries: list[Entry]) -> dict[str, float]:
    heard: dict[str, float] = {}
    for entry in entries:
        if entry.frequency:
            heard[entry.overt] = heard.get(entry.overt, 0) + entry.frequency
    return heard


def _without_copies(entries: list[Entry], marks: NDArray[np.float64]) -> Iterator[Entry]:
    seen = set()
    for entry in entries:
        key = (entry.name, entry.overt, *marks[entry.row].tolist())
        if key not in seen:
            seen.add(key)
            yield entry

"""Writing Praat's text files: an OTGrammar, and what its learner is to hear."""

from collections.abc import Iterator

import numpy as np

from olsim.formats.praat import ARROW, overt_part
from olsim.formats.write import number, quoted
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.grammars.base import Grammar
from olsim.ot.hierarchy import levels
from olsim.ot.tableau import Tableau, Violations

MAX_VIOLATIONS = 32_767
MAX_STRINGS = 1_000_000

_TOP = 100.0
_STEP = 20.0
"""Strata are too far apart for Praat's usual noise of 2 to swap them."""


def ot_grammar(dataset: Dataset, grammar: Grammar) -> str:
    """Praat's long text format."""
    con = dataset.con
    strategy = grammar.strategy or "OptimalityTheory"
    lines = [f"decisionStrategy = <{strategy}>", f"leak = {number(dataset.leak)}"]
    lines.append(f"{len(con)} constraints")
    for n, (name, value) in enumerate(zip(con.names, _values(grammar), strict=True), 1):
        fields = map(number, (value, value, dataset.plasticities.get(name, 1.0)))
        lines.append(f"constraint [{n}]: {quoted(name)} {' '.join(fields)}")
    fixed = [(w, l) for erc in con.fixed for w in con.named(erc.w) for l in con.named(erc.l)]
    lines += ["", f"{len(fixed)} fixed rankings"]
    for n, (high, low) in enumerate(fixed, 1):
        lines.append(f"fixed ranking [{n}]: {con.index(high) + 1} {con.index(low) + 1}")
    lines += ["", f"{len(dataset.tableaux)} tableaus"]
    names = _Names(dataset)
    for n, tableau in enumerate(dataset.tableaux, 1):
        lines.append(f"input [{n}]: {quoted(tableau.input)} {len(tableau.candidates)}")
        marks = _whole_marks(tableau, strategy).tolist()
        for i, (name, row) in enumerate(zip(names.candidates(tableau), marks, strict=True), 1):
            lines.append(f"   candidate [{i}]: {quoted(name)} {' '.join(map(str, row))}")
    return _file("OTGrammar 2", lines)


def pair_distribution(dataset: Dataset) -> str:
    """Praat learns from a pair only if it names one candidate in full."""
    names = _Names(dataset)
    pairs = []
    for datum, frequency in dataset.heard():
        if len(datum.mappings) > 1:
            raise OlsimError(
                f"{datum.label} has several parses, and Praat's pairs need full candidates; write "
                "the overt forms with -o NAME.Distributions, for 'Learn from partial outputs'"
            )
        tableau, winner = datum.mappings[0]
        output = names.candidate(tableau, winner)
        pairs.append(f"{quoted(tableau.input)} {quoted(output)} {number(frequency)}")
    return _file("PairDistribution", [f"{len(pairs)} pairs", *pairs])


def distributions(dataset: Dataset) -> str:
    """The overt forms, in one column of frequencies."""
    counts = _overt_counts(dataset)
    lines = ["numberOfColumns = 1", 'columnLabels []: "frequency"', f"numberOfRows = {len(counts)}"]
    for n, (form, count) in enumerate(counts.items(), 1):
        lines.append(f"row [{n}]: {quoted(form)} {number(count)}")
    return _file("Distributions", lines)


def strings(dataset: Dataset) -> str:
    """A token for each time that an overt form is heard. Each form's are spread evenly."""
    counts = _overt_counts(dataset)
    if sum(counts.values()) > MAX_STRINGS or any(count % 1 for count in counts.values()):
        raise OlsimError(
            f"a Strings lists tokens, so it needs whole frequencies, {MAX_STRINGS:,} at most in "
            "all; write them with -o NAME.Distributions"
        )
    tokens = sorted(((k + 0.5) / n, form) for form, n in counts.items() for k in range(int(n)))
    lines = [f"strings [{n}] = {quoted(form)}" for n, (_, form) in enumerate(tokens, 1)]
    return _file("Strings", [f"numberOfStrings = {len(tokens)}", "strings []:", *lines])


class _Names:
    """Praat's name for each candidate, which shows its overt form.

    Praat takes any candidate whose name contains an overt form for a parse of it. Where that would
    find too many, overt forms get brackets.
    """

    def __init__(self, dataset: Dataset) -> None:
        self.tableaux = dataset.tableaux
        self.bracketed = False
        hidden = any(tableau.overt != tableau.candidates for tableau in self.tableaux)
        if hidden and dataset.notation != "praat":
            self.bracketed = any(self.confusions())

    def overt(self, form: str) -> str:
        return f"[{form}]" if self.bracketed else form

    def candidate(self, tableau: Tableau, candidate: int) -> str:
        name = tableau.candidates[candidate]
        overt = self.overt(tableau.overt[candidate])
        return name if overt in (name, overt_part(name)) else f"{overt} {ARROW} {name}"

    def candidates(self, tableau: Tableau) -> list[str]:
        return [self.candidate(tableau, x) for x in range(len(tableau.candidates))]

    def confusions(self) -> Iterator[str]:
        """The overt forms that Praat would find in the names of other forms' candidates."""
        parses: dict[str, list[str]] = {}
        for tableau in self.tableaux:
            for form, name in zip(tableau.overt, self.candidates(tableau), strict=True):
                parses.setdefault(self.overt(form), []).append(name)
        everything = "\0".join(name for names in parses.values() for name in names)
        for form, names in parses.items():
            if everything.count(form) > "\0".join(names).count(form):
                yield form


def _overt_counts(dataset: Dataset) -> dict[str, float]:
    names = _Names(dataset)
    counts: dict[str, float] = {}
    for datum, frequency in dataset.heard():
        form = names.overt(datum.output or "")
        counts[form] = counts.get(form, 0) + frequency
    confused = next((form for form in names.confusions() if form in counts), None)
    if confused is not None:
        raise OlsimError(
            f"Praat would take every candidate that contains {confused} for a parse of it; "
            "write the pairs with -o NAME.PairDistribution"
        )
    return counts


def _values(grammar: Grammar) -> tuple[float, ...]:
    level = levels(grammar.hierarchy)
    return grammar.values or tuple(_TOP - _STEP * level[c] for c in sorted(level))


def _whole_marks(tableau: Tableau, strategy: str) -> Violations:
    """Praat counts whole violations. OT needs only their order, which a fraction's rank keeps."""
    marks = tableau.violations
    if marks.dtype.kind == "f":
        if strategy != "OptimalityTheory":
            raise OlsimError(
                f"{tableau.label} has fractional violations, and Praat counts only whole ones; "
                "multiply that constraint's column until they are whole"
            )
        ranked = [np.unique(c, return_inverse=True)[1] if (c % 1).any() else c for c in marks.T]
        marks = np.column_stack(ranked).astype(np.int32)
    if marks.max() > MAX_VIOLATIONS:
        raise TooLargeError(
            f"{tableau.label} has {marks.max():,} violations in a cell; "
            f"Praat reads at most {MAX_VIOLATIONS:,}"
        )
    return marks


def _file(kind: str, lines: list[str]) -> str:
    return "\n".join(['File type = "ooTextFile"', f'Object class = "{kind}"', "", *lines, ""])

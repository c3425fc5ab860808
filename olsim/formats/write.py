"""Writing tableaux and grammars as the text of other programs' files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from olsim.formats.assemble import constraints
from olsim.formats.cells import guard
from olsim.formats.praat import ARROW, overt_part
from olsim.ot.bits import unpack
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.errors import TooLargeError
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.tableau import Tableau

PRAAT_MAX_VIOLATIONS = 32_767

_PRAAT_TOP, _PRAAT_STEP = 100.0, 20.0  # strata too far apart for its usual noise of 2 to swap


def as_tableaux(dataset: Dataset) -> Dataset:
    """For formats that know only violations: each ERC as two candidates that compare as it says."""
    width = len(dataset.con)
    contests = [
        Tableau(bare.label, ("winner", "loser"), unpack((bare.erc.l, bare.erc.w), width))
        for bare in dataset.ercs
    ]
    return replace(
        dataset,
        tableaux=(*dataset.tableaux, *contests),
        observed=(*dataset.observed, *({"winner": 1.0} for _ in contests)),
        ercs=(),
    )


def otsoft(dataset: Dataset) -> str:
    """Where a name does not show that a constraint is faithfulness, its abbreviation does."""
    con = dataset.con
    unmarked = con.faithfulness & ~constraints(con.names).faithfulness
    short = [f"F:{name}" if unmarked >> c & 1 else name for c, name in enumerate(con.names)]
    rows: list[Sequence[str | float]] = [["", "", "", *con.names], ["", "", "", *short]]
    for tableau, observed in zip(dataset.tableaux, dataset.observed, strict=True):
        for i, (form, frequency, marks) in enumerate(_lines(tableau, observed)):
            rows.append(["" if i else _name(tableau.input), form, frequency, *marks])
    return _delimited(rows, "\t")


def tableaux_csv(dataset: Dataset) -> str:
    """The layout of maxent.ot, with a column for hidden structure if there is any."""
    hidden = any(tableau.overt != tableau.candidates for tableau in dataset.tableaux)
    header = ["Input", "Output", "Frequency", *["Hidden"] * hidden, *dataset.con.names]
    rows: list[Sequence[str | float]] = [header]
    for tableau, observed in zip(dataset.tableaux, dataset.observed, strict=True):
        lines = zip(_lines(tableau, observed), tableau.candidates, strict=True)
        for (form, frequency, marks), full in lines:
            rows.append([_name(tableau.input), form, frequency, *[_name(full)] * hidden, *marks])
    return _delimited(rows, ",")


def ercs_csv(con: Con, ercs: Iterable[tuple[str, Erc]]) -> str:
    return _delimited([["ERC", *con.names], *([label, *con.cells(e)] for label, e in ercs)], ",")


def apriori(con: Con, hierarchy: Hierarchy) -> str:
    """OTSoft's matrix of a priori rankings, with each stratum above all those below it."""
    rows: list[Sequence[str | float]] = [["", *con.names]]
    for c, name in enumerate(con.names):
        depth = next(i for i, stratum in enumerate(hierarchy) if stratum >> c & 1)
        below = sum(hierarchy[depth + 1 :])
        rows.append([name, *(1 if below >> other & 1 else "" for other in range(len(con)))])
    return _delimited(rows, "\t")


def _lines(tableau: Tableau, observed: dict[str, float]) -> Iterator[tuple[str, float, list[int]]]:
    """Parses go under their shared overt form, unless it is a structure itself that is heard."""
    forms = tableau.overt if observed.keys() <= set(tableau.overt) else tableau.candidates
    left = dict(observed)
    for form, marks in zip(forms, tableau.violations.tolist(), strict=True):
        yield _name(form), left.pop(form, 0), marks


def _name(name: str) -> str:
    """In a table a blank means "as above", so a null form needs a symbol."""
    return name or "∅"


def _delimited(rows: Iterable[Sequence[str | float]], delimiter: str) -> str:
    def field(cell: str | float) -> str:
        if not isinstance(cell, str):
            return _number(cell)
        return _quoted(guard(cell)) if needs_quotes.search(cell) else guard(cell)

    # A CSV file's semicolons are quoted too, or they could pass for its delimiter.
    needs_quotes = re.compile('["\t\r\n]' if delimiter == "\t" else '["\t\r\n,;]')
    text = "".join(delimiter.join(map(field, row)) + "\r\n" for row in rows)
    return text if text.isascii() else "\ufeff" + text  # or Excel takes IPA for Windows-1252


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")


def praat_values(hierarchy: Hierarchy, width: int) -> tuple[float, ...]:
    """Ranking values that describe a hierarchy."""
    return tuple(
        _PRAAT_TOP - _PRAAT_STEP * next(i for i, s in enumerate(hierarchy) if s >> c & 1)
        for c in range(width)
    )


def praat_grammar(dataset: Dataset) -> str:
    """Praat's long text format. With no ranking values, every constraint has 100."""
    con = dataset.con
    lines = [*_praat_header("OTGrammar 2"), "decisionStrategy = <OptimalityTheory>", "leak = 0"]
    lines.append(f"{len(con)} constraints")
    for c, name in enumerate(con.names):
        value = _number(dataset.values[c] if dataset.values else _PRAAT_TOP)
        lines.append(f"constraint [{c + 1}]: {_quoted(name)} {value} {value} 1")
    fixed = [(w, l) for erc in con.fixed for w in con.named(erc.w) for l in con.named(erc.l)]
    lines += ["", f"{len(fixed)} fixed rankings"]
    for n, (high, low) in enumerate(fixed, 1):
        lines.append(f"fixed ranking [{n}]: {con.index(high) + 1} {con.index(low) + 1}")
    lines += ["", f"{len(dataset.tableaux)} tableaus"]
    for n, tableau in enumerate(dataset.tableaux, 1):
        if tableau.violations.max() > PRAAT_MAX_VIOLATIONS:
            raise TooLargeError(
                f"{tableau.label} has {tableau.violations.max():,} violations in a cell; "
                f"Praat reads at most {PRAAT_MAX_VIOLATIONS:,}"
            )
        lines.append(f"input [{n}]: {_quoted(tableau.input)} {len(tableau.candidates)}")
        rows = zip(_praat_candidates(tableau).values(), tableau.violations.tolist(), strict=True)
        for i, (name, marks) in enumerate(rows, 1):
            lines.append(f"   candidate [{i}]: {_quoted(name)} {' '.join(map(str, marks))}")
    return "\n".join([*lines, ""])


def praat_distribution(dataset: Dataset) -> str:
    pairs = []
    for tableau, observed in zip(dataset.tableaux, dataset.observed, strict=True):
        full = _praat_candidates(tableau)
        for form, frequency in observed.items():
            output = form if form in tableau.overt else full[form]
            pairs.append(f"{_quoted(tableau.input)} {_quoted(output)} {_number(frequency)}")
    return "\n".join([*_praat_header("PairDistribution"), f"{len(pairs)} pairs", *pairs, ""])


def _praat_candidates(tableau: Tableau) -> dict[str, str]:
    """Praat's name for each candidate, which shows the overt form."""
    return {
        name: name if overt in (name, overt_part(name)) else f"{overt} {ARROW} {name}"
        for name, overt in zip(tableau.candidates, tableau.overt, strict=True)
    }


def _praat_header(kind: str) -> list[str]:
    return ['File type = "ooTextFile"', f'Object class = "{kind}"', ""]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'

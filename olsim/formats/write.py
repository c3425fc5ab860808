"""Writing tableaux, ERCs and rankings as tables: for OTSoft, and as CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from olsim.formats.cells import guard
from olsim.formats.table import is_quoted
from olsim.ot.bits import unpack
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy, levels
from olsim.ot.tableau import Tableau

Cells = Sequence[str | float]

_OTSOFT_FAITHFULNESS = re.compile(r"(?i)f:|ident|id\(|faith|max|dep|\*?map")
"""How a full name begins that OTSoft takes for faithfulness. It ignores the abbreviation."""
_BYTE_ORDER_MARK = "\ufeff"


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
    rows: list[Cells] = [
        ["", "", "", *otsoft_names(dataset.con)],
        ["", "", "", *_abbreviations(dataset)],
    ]
    for tableau, observed in zip(dataset.tableaux, dataset.observed, strict=True):
        for i, (form, frequency, marks) in enumerate(_lines(tableau, observed)):
            rows.append(["" if i else _name(tableau.input), form, frequency, *marks])
    return _tabbed(rows)


def otsoft_names(con: Con) -> list[str]:
    """With a prefix on each name from which OTSoft would tell the wrong kind of constraint."""
    names = []
    for c, name in enumerate(con.names):
        faithful = bool(con.faithfulness >> c & 1)
        if faithful == bool(_OTSOFT_FAITHFULNESS.match(name)):
            names.append(name)
        else:
            names.append(f"F:{name}" if faithful else f"M:{name}")
    return names


def _abbreviations(dataset: Dataset) -> list[str]:
    return [dataset.abbreviations.get(name, name) for name in dataset.con.names]


def apriori(dataset: Dataset, hierarchy: Hierarchy) -> str:
    """OTSoft's matrix of a priori rankings, which it matches to a tableau file by abbreviation."""
    names = _abbreviations(dataset)
    level = levels(hierarchy)
    rows: list[Cells] = [["", *names]]
    for c, name in enumerate(names):
        rows.append([name, *(1 if level[c] < level[d] else "" for d in range(len(names)))])
    return _tabbed(rows)


def tableaux_csv(dataset: Dataset) -> str:
    """The layout of maxent.ot, with a column for hidden structure if there is any."""
    hidden = any(tableau.overt != tableau.candidates for tableau in dataset.tableaux)
    header = ["Input", "Output", "Frequency"]
    if hidden:
        header.append("Hidden")
    rows: list[Cells] = [[*header, *dataset.con.names]]
    for tableau, observed in zip(dataset.tableaux, dataset.observed, strict=True):
        lines = zip(_lines(tableau, observed), tableau.candidates, strict=True)
        for (form, frequency, marks), full in lines:
            lead: Cells = [_name(tableau.input), form, frequency, _name(full)]
            rows.append([*lead[: len(header)], *marks])
    return rows_csv(rows)


def ercs_csv(con: Con, ercs: Iterable[tuple[str, Erc]]) -> str:
    return rows_csv([["ERC", *con.names], *([label, *con.cells(erc)] for label, erc in ercs)])


def number(value: float) -> str:
    return repr(value).removesuffix(".0")


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _lines(tableau: Tableau, observed: dict[str, float]) -> Iterator[tuple[str, float, Cells]]:
    """Parses go under their shared overt form, unless it is a structure itself that is heard."""
    forms = tableau.overt if observed.keys() <= set(tableau.overt) else tableau.candidates
    left = dict(observed)
    for form, marks in zip(forms, tableau.violations.tolist(), strict=True):
        yield _name(form), left.pop(form, 0), marks


def _name(name: str) -> str:
    """In a table a blank means "as above", so a null form needs a symbol."""
    return name or "∅"


def rows_csv(rows: Iterable[Cells]) -> str:
    # Semicolons are quoted too, or they could pass for the delimiter.
    return _for_excel(_delimited(rows, ",", re.compile('["\t\r\n,;]')))


def _tabbed(rows: Iterable[Cells]) -> str:
    """OTSoft has no quoting, so a name is written as it is, but on one line."""
    flat = [[re.sub(r"[\t\r\n]", " ", c) if isinstance(c, str) else c for c in row] for row in rows]
    text = _delimited(flat, "\t", None)
    if is_quoted(text.replace("\r", "")):  # every reader but OTSoft would take the quotes off
        text = _delimited(flat, "\t", re.compile('"'))
    return _for_excel(text)


def _delimited(rows: Iterable[Cells], delimiter: str, quotable: re.Pattern[str] | None) -> str:
    def field(cell: str | float) -> str:
        if not isinstance(cell, str):
            return number(cell)
        return quoted(guard(cell)) if quotable and quotable.search(cell) else guard(cell)

    return "".join(delimiter.join(map(field, row)) + "\r\n" for row in rows)


def _for_excel(text: str) -> str:
    """Without the mark, Excel takes IPA for Windows-1252."""
    return text if text.isascii() else _BYTE_ORDER_MARK + text

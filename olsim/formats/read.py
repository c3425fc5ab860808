"""Reading data. A file's kind is told from what is in it, not from its name."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from olsim.formats import praat
from olsim.formats.apriori import is_apriori, read_apriori
from olsim.formats.assemble import examples
from olsim.formats.cells import unguard
from olsim.formats.ercs import read_ercs
from olsim.formats.files import StrPath
from olsim.formats.header import Headed
from olsim.formats.layout import find_layout
from olsim.formats.table import Table, memory_table, text_table
from olsim.formats.tableaux import read_tableaux
from olsim.formats.text import decode, read_bytes, read_text
from olsim.formats.workbook import Sheet, is_workbook, read_sheets
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError


def read_dataset(
    source: object,
    *,
    sheet: str | None = None,
    apriori: StrPath | None = None,
    distribution: StrPath | None = None,
) -> Dataset:
    """Tableaux or ERCs from a file, from rows (lists or dicts), or from a data frame.

    `apriori` is OTSoft's matrix of fixed rankings. `distribution` is a Praat PairDistribution,
    Distributions or Strings, which replaces whatever winners the source marks.
    """
    notes: list[str] = []
    if isinstance(source, str | PathLike):
        content = _open(source, sheet, _holds_data, notes)
    else:
        content = memory_table(source)
    if isinstance(content, Table):
        dataset = _from_table(content)
    else:
        grammar, distribution = _praat_pair(content, distribution, notes)
        dataset = praat.read_grammar(grammar)
    if distribution is not None:
        dataset = praat.read_heard(_scanner(distribution), dataset)
    if apriori is not None:
        con = read_apriori(open_table(apriori, None, notes), dataset.con, dataset.abbreviations)
        dataset = replace(dataset, con=con)
    return replace(dataset, notes=(*notes, *dataset.notes))


def open_table(source: object, sheet: str | None, notes: list[str]) -> Table:
    """The cells of a file, of rows or of a data frame. What was assumed is added to `notes`."""
    if not isinstance(source, str | PathLike):
        return memory_table(source)
    content = _open(source, sheet, lambda table: len(table.rows[0].cells) > 1, notes)
    if not isinstance(content, Table):
        raise OlsimError(f"{source} is a Praat {content.kind}; expected a table")
    return content


def _open(
    path: StrPath, sheet: str | None, fits: Callable[[Table], bool], notes: list[str]
) -> Table | praat.Scanner:
    data = read_bytes(path)
    name = str(path)
    if is_workbook(data):
        return _choose(name, read_sheets(data, name, sheet), fits, notes).table()
    if sheet is not None:
        raise OlsimError(f"{name} is not a workbook, so it has no sheet '{sheet}'")
    if data.startswith(b"ooBinaryFile"):
        raise OlsimError(f"{name} is a binary Praat file; in Praat, use 'Save as text file'")
    text = decode(data, name)
    return praat.Scanner(text, name) if praat.is_praat(text) else text_table(text, name)


def _choose(
    name: str, sheets: dict[str, Sheet], fits: Callable[[Table], bool], notes: list[str]
) -> Sheet:
    """The one sheet that fits. If none does, the longest, so that reading it says what is wrong."""
    if len(sheets) == 1:
        return next(iter(sheets.values()))
    fitting = [title for title, (cells, _) in sheets.items() if cells.rows and fits(cells)]
    # OTWorkplace derives all its other sheets from the one that it names "*.vt".
    fitting = [title for title in fitting if title.endswith(".vt")] or fitting
    if len(fitting) > 1:
        listed = ", ".join(f"'{title}'" for title in fitting)
        raise OlsimError(f"{name} has data in several sheets: {listed}; choose one with --sheet")
    title = fitting[0] if fitting else max(sheets, key=lambda title: len(sheets[title].cells.rows))
    others = examples(f"'{other}'" for other in sheets if other != title)
    notes.append(f"{name}: read sheet '{title}', not {others}; --sheet chooses another.")
    return sheets[title]


def _holds_data(table: Table) -> bool:
    try:
        headed = Headed.of(table)
        return headed.holds_data and (headed.holds_ercs or bool(find_layout(headed)))
    except OlsimError:
        return False


def _from_table(table: Table) -> Dataset:
    headed = Headed.of(table)
    if is_apriori(headed) and not headed.holds_ercs:
        raise OlsimError(
            f"{table.name} is an a priori matrix; give it with --apriori, beside its tableaux"
        )
    dataset = read_ercs(headed) if headed.holds_ercs else read_tableaux(headed)
    second = headed.abbreviations or headed.header
    short = dict(zip(map(unguard, headed.header.cells), map(unguard, second.cells), strict=True))
    abbreviated = [name for name in dataset.con.names if short[name] not in ("", name)]
    return replace(dataset, abbreviations={name: short[name] for name in abbreviated})


def _scanner(path: StrPath) -> praat.Scanner:
    text = read_text(path)
    if not praat.is_praat(text):
        raise OlsimError(f'{path} is not a Praat text file, which begins with "ooTextFile"')
    return praat.Scanner(text, str(path))


def _praat_pair(
    given: praat.Scanner, distribution: StrPath | None, notes: list[str]
) -> tuple[praat.Scanner, StrPath | None]:
    """A grammar and its distribution. Either finds the other if they share a name."""
    path = Path(given.name)
    if given.kind in praat.HEARD:
        grammar = path.with_suffix(".OTGrammar")
        if not grammar.is_file() or grammar == path:
            raise OlsimError(
                f"{path} is a Praat {given.kind}, which has no violations; "
                f"give its OTGrammar, with --distribution {path}"
            )
        notes.append(f"{path}: the tableaux were read from {grammar}.")
        return _scanner(grammar), distribution or path
    pairs = path.with_suffix(".PairDistribution")
    if distribution is None and pairs.is_file():
        notes.append(f"{path}: the outputs heard were read from {pairs}.")
        return given, pairs
    return given, distribution

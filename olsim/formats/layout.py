"""Which column of a table of violations holds what."""

import re
from dataclasses import dataclass, field

from olsim.formats.cells import is_count, is_hand, pointed
from olsim.formats.header import Headed, role
from olsim.ot.errors import OlsimError

_ABOUT_THE_WORD = re.compile(r"(?i)lexemes?|lemmas?|special[._ ]?lex\w*")
_WORKED_OUT = re.compile(
    r"(?i)prob(s|abilit(y|ies))?\.?|proportions?|percent(age)?s?|%|observed"
    r"|(pred(icted)?|exp(ected)?)[._ ]?(p|prob\w*|freq\w*)|predicted|expected|maxent( value)?"
    r"|(?-i:eH)|e\^.+|exp\(.+\)|harmony score"
)
"""Headings of a spreadsheet's own sums and shares."""
_MAYBE_WORKED_OUT = re.compile(r"(?i)h|harmony|score|penalty|z|p")
_FRACTION = re.compile(r"[.,]\d*[1-9]|%")
_OVERT = re.compile(r"(?i)surface.*|overt.*")


@dataclass
class Layout:
    """Column numbers. With no `input`, each tableau has its own header with the input in it."""

    input: int | None
    candidate: int
    hidden: int | None = None
    frequency: int | None = None
    input_frequency: int | None = None
    """If this is given, `frequency` holds each candidate's share of it."""
    hand: int | None = None
    constraints: list[int] = field(default_factory=list)
    nameless: list[int] = field(default_factory=list)
    """Columns among or after the constraints that have no heading."""
    worked_out: list[int] = field(default_factory=list)
    """Columns of harmonies, probabilities and the like, which are no constraints."""


def find_layout(headed: Headed) -> Layout:
    """Go by the headings where they are the usual words, and otherwise by OTSoft's order."""
    headings = headed.header.cells
    place = headed.table.place(headed.header)
    columns = [column for column in headed.columns if not _is_aside(headed, column)]
    if len(columns) > 1 and not headings[columns[0]] and role(headings[columns[1]]) == "input":
        del columns[0]  # the row numbers that R and pandas write
    found = _set_apart(headed, columns)
    while columns and (name := _lead_role(headed, columns[0], found)):
        found[name] = columns.pop(0)
    for column in list(columns):  # named columns may come anywhere
        name = role(headings[column])
        if name in ("input", "candidate") and name not in found and headed.holds_text(column):
            found[name] = columns.pop(columns.index(column))
    if "candidate" not in found:
        if "input" not in found or role(headings[found["input"]]) == "input":
            raise OlsimError(f"{place}: expected a column of inputs and a column of candidates")
        found["candidate"] = found.pop("input")
    if "frequency" not in found and "input" in found and headings[found["candidate"]]:
        _find_frequency(headed, columns, found)
    worked_out = _worked_out(headed, columns)
    return Layout(
        found.get("input"),
        found["candidate"],
        found.get("hidden"),
        found.get("frequency"),
        found.get("input_frequency"),
        found.get("hand"),
        constraints=[column for column in columns if headings[column] and column not in worked_out],
        nameless=[column for column in columns if not headings[column]],
        worked_out=worked_out,
    )


def _worked_out(headed: Headed, columns: list[int]) -> list[int]:
    """Their values tell them from constraints of those names: they are seldom all whole.

    H and Harmony must also come last, or before another such column. P and Z need company.
    """
    headings = headed.header.cells
    found: list[int] = []
    last = True
    for column in reversed(columns):
        heading = headings[column]
        named = _WORKED_OUT.fullmatch(heading) or (last and _MAYBE_WORKED_OUT.fullmatch(heading))
        if named and (column + 1 in found or any(map(_FRACTION.search, headed.sample(column)))):
            found.insert(0, column)
        else:
            last = False
    only_letters = all(headings[column].casefold() in ("p", "z") for column in found)
    return [] if only_letters or found == columns else found


def _set_apart(headed: Headed, columns: list[int]) -> dict[str, int]:
    """Take out the columns that GLaPL adds: an input's frequency, and overt forms by candidates."""
    headings = headed.header.cells
    found = {}
    named = [c for c in columns if role(headings[c]) == "candidate" and headed.holds_text(c)]
    overt = [c for c in named if _OVERT.fullmatch(headings[c])]
    if len(named) == 2 and len(overt) == 1:
        named.remove(overt[0])
        found = {"candidate": overt[0], "hidden": named[0]}
    for column in columns:
        if role(headings[column]) == "input_frequency":
            found.setdefault("input_frequency", column)
    for column in found.values():
        columns.remove(column)
    return found


def _is_aside(headed: Headed, column: int) -> bool:
    """Remarks, and the letters or numbers that label candidates."""
    heading = headed.header.cells[column]
    sample = headed.sample(column)
    if heading and not role(heading) and _annotates_input(headed, column):
        return True
    if role(heading) == "remark":
        return not sample or headed.holds_text(column)
    if column == headed.columns[0] and role(heading) == "label":
        return True
    lettered = sample[:2] == ["a.", "b."] and all(re.fullmatch(r"[a-z]\.", s) for s in sample)
    return lettered and not heading


def _annotates_input(headed: Headed, column: int) -> bool:
    """Whether a column such as a lexeme's stands beside those headed as inputs and candidates."""
    roles = list(map(role, headed.header.cells))
    if "input" in roles and _ABOUT_THE_WORD.fullmatch(headed.header.cells[column]):
        return True
    if "input" not in roles or "candidate" not in roles:
        return False
    sample = headed.sample(column)
    words = any(map(str.isalpha, sample)) and not any(map(is_count, sample))
    return words and column < roles.index("candidate")


def _lead_role(headed: Headed, column: int, found: dict[str, int]) -> str | None:
    """The role of the next column from the left, or None if the constraints have begun."""
    heading = headed.header.cells[column]
    sample = headed.sample(column)
    named = role(heading)
    text = headed.holds_text(column)
    if sample and all(map(is_hand, sample)):
        options = ["hand"]
    elif named in ("input", "candidate", "frequency") or (named == "hidden" and text):
        options = [named]
    elif not heading:
        options = ["input", "candidate", "frequency"]
        if text and any(not headed.header.cells[c] for c in headed.columns if c == column + 1):
            options.insert(2, "hidden")
    else:
        options = ["input", "candidate"] if text else []
    if "candidate" in found and named != "input":
        options = [option for option in options if option != "input"]
    return next((option for option in options if option not in found), None)


def _find_frequency(headed: Headed, columns: list[int], found: dict[str, int]) -> None:
    """Under a header that names every column, nothing but its name shows which is the frequency."""
    headings = headed.header.cells
    for column in columns:
        if role(headings[column]) == "frequency":
            columns.remove(column)
            found["frequency"] = column
            return
    if not columns or "hand" in found or any("*" in cell for cell in headed.sample(columns[0])):
        return
    if any(pointed(row.cells[found["candidate"]])[1] for row in headed.body):
        return
    if headed.abbreviations:  # two header rows are OTSoft's layout
        found["frequency"] = columns.pop(0)
    else:
        raise OlsimError(
            f"{headed.table.place(headed.header, columns[0])}: is '{headings[columns[0]]}' a "
            "constraint, or does it mark the winners? Name the winners' column Frequency, "
            "and add an empty one if there is none"
        )

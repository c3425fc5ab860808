"""Where a table of paradigms has its header, and which of its columns hold words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations
from string import ascii_uppercase

from olsim.formats.cells import unguard
from olsim.formats.margins import TITLE_ROWS, groups_columns, uncommented
from olsim.formats.table import Row, Table
from olsim.formats.transcriptions import BOUNDARIES, GLOSS_HEADING, is_gloss
from olsim.ot.errors import OlsimError
from olsim.ot.paradigm_table import BOUNDARY, STEM, template

_ROWS_SAMPLED = 50

_STEM_HEADING = re.compile(r"(?i)(stem|root|lexeme|lemma)s?")
_LABEL_HEADING = re.compile(r"(?i)names?|labels?|id|item|row|#|no\.|nr\.?")
_LABEL = re.compile(r"\(?\w{0,4}\d+[.)]?|\(?[a-z][.)]")
_GRAMMATICAL_TERM = re.compile(
    r"[123]?(sg|pl)|singular|plural|nom|gen|acc|dat|masc|fem|past|present|future|noun|verb"
    r"|\w+(ative|itive|ective|essive)"
)


@dataclass
class ParadigmLayout:
    body: list[Row]
    header: Row | None
    words: dict[int, str] = field(default_factory=dict)
    """The columns of words, each with its heading: a template or a plain name."""
    names: int | None = None
    glosses: int | None = None
    notes: list[str] = field(default_factory=list)


def find_paradigm_layout(table: Table) -> ParadigmLayout:
    rows = uncommented(table)
    if not rows:
        raise OlsimError(f"{table.name} is empty")
    layout = _split(table, rows)
    headings = layout.header.cells if layout.header else ("",) * len(rows[0].cells)
    sample = layout.body[:_ROWS_SAMPLED]
    columns = [
        column
        for column, heading in enumerate(headings)
        if heading or any(row.cells[column] for row in layout.body)
    ]
    labels = [c for c in columns if _holds_labels(headings[c], _filled(sample, c))]
    glosses = [c for c in columns if _holds_glosses(headings[c], _filled(sample, c))]
    words = [c for c in columns if c not in labels and c not in glosses]
    for column in [c for c in words if _is_stray(c, words, headings, sample)]:
        words.remove(column)
        glosses.append(column)
        layout.notes.append(f"{table.name}: column {column + 1} is read as glosses, not as words.")
    layout.words = {column: _heading(headings[column]) for column in words}
    named = [column for column in labels if _STEM_HEADING.fullmatch(headings[column])]
    if named and _are_bare_stems(named[0], layout.words, sample):
        labels.remove(named[0])
        layout.words = {named.pop(0): STEM} | layout.words
        layout.notes.append(f"{table.name}: the column of stems is read as words with no affix.")
    layout.names = next(iter(named or labels), None)
    layout.glosses = next(iter(glosses), None)
    _name_columns(table, layout)
    return layout


def _split(table: Table, rows: list[Row]) -> ParadigmLayout:
    """The header is the first row with a telling heading, or else the first full row of names."""
    top = rows[:TITLE_ROWS]
    widths = [sum(map(bool, row.cells)) for row in top]
    telling = [i for i, row in enumerate(top) if _is_telling(row)]
    # A header may leave the corner blank, so it can be one cell narrower than the rows.
    enough = max(max(widths) - 1, min(max(widths), 2))
    first = next(iter(telling), next(i for i, width in enumerate(widths) if width >= enough))
    if not telling and _are_words(rows[first].cells):
        start = next(i for i, row in enumerate(top) if _are_words(row.cells))
        note = f"{table.name} has no headings, so its columns are named A, B and so on."
        return ParadigmLayout(rows[start:], None, notes=[note])
    header = rows[first]
    body = [row for row in rows[first + 1 :] if row.cells != header.cells]
    if groups_columns(header) and len(body) > 1 and _names_subcolumns(header, body[0]):
        pairs = zip(header.cells, body.pop(0).cells, strict=True)
        header = header._replace(cells=tuple(_subheading(*pair) for pair in pairs))
    if not body:
        raise OlsimError(f"{table.place(header)}: there are no words below this row of names")
    return ParadigmLayout(body, header)


def _names_subcolumns(header: Row, row: Row) -> bool:
    """Whether a row has Nom and Gen, say, below Singular. It names no stem of its own."""
    return row.cells[0] in ("", header.cells[0]) and not _are_words(row.cells[1:])


def _subheading(group: str, own: str) -> str:
    if template(_heading(own)) or group in ("", own):
        return own
    return f"{group}.{own}" if own else group


def _is_telling(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    if any(len(BOUNDARIES.split(cell)) > 1 and STEM in BOUNDARIES.split(cell) for cell in filled):
        return True
    usual = (_STEM_HEADING, GLOSS_HEADING, _GRAMMATICAL_TERM)
    return len(filled) > 1 and any(word.fullmatch(cell) for word in usual for cell in filled[:2])


def _are_words(cells: Sequence[str]) -> bool:
    """Whether a row is a stem's words, though it stands where the header should."""
    words = [cell for cell in cells if cell and not _LABEL.fullmatch(cell) and not is_gloss(cell)]
    if not words or any(re.search(r"[A-Z_]|\w \w", word) for word in words):
        return False
    return not "".join(words).isascii() or any(_alike(*pair) for pair in combinations(words, 2))


def _alike(one: str, other: str) -> bool:
    """Whether two words could share a stem: most of the shorter is in the longer."""
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    return 2 * sum(block.size for block in blocks) > min(len(one), len(other))


def _filled(rows: list[Row], column: int) -> list[str]:
    return [row.cells[column] for row in rows if row.cells[column]]


def _holds_labels(heading: str, cells: list[str]) -> bool:
    if _STEM_HEADING.fullmatch(heading) or _LABEL_HEADING.fullmatch(heading):
        return True
    return bool(cells) and not template(_heading(heading)) and all(map(_LABEL.fullmatch, cells))


def _holds_glosses(heading: str, cells: list[str]) -> bool:
    return bool(GLOSS_HEADING.fullmatch(heading) or (cells and all(map(is_gloss, cells))))


def _resembles(column: int, others: list[int], sample: list[Row]) -> bool:
    """Whether, in at least half of the rows that can tell, its word is like another's."""
    verdicts = [
        any(_alike(row.cells[column], row.cells[other]) for other in others if row.cells[other])
        for row in sample
        if row.cells[column] and any(row.cells[other] for other in others)
    ]
    return 2 * sum(verdicts) >= len(verdicts)


def _is_stray(column: int, words: list[int], headings: Sequence[str], sample: list[Row]) -> bool:
    """Whether an outer column is plain ASCII and unlike the others, which are like each other."""
    others = [other for other in words if other != column]
    if column not in (words[0], words[-1]) or template(_heading(headings[column])):
        return False
    if len(others) < 2 or not _resembles(others[0], others[1:], sample):
        return False
    return "".join(_filled(sample, column)).isascii() and not _resembles(column, others, sample)


def _are_bare_stems(column: int, words: dict[int, str], sample: list[Row]) -> bool:
    """One column is no paradigm, so `stem,plural` over `kat,kats` has two columns of words."""
    if len(words) != 1 or STEM in words.values():
        return False
    labelled = all(map(_LABEL.fullmatch, _filled(sample, column)))
    return not labelled and _resembles(column, list(words), sample)


def _heading(cell: str) -> str:
    """A template, however it was typed, or a plain name with no hyphen in it."""
    parts = BOUNDARIES.split(unguard(cell))
    if len(parts) > 1:
        parts = [STEM if re.fullmatch(r"(?i)_+|stem|root", part) else part for part in parts]
        if STEM not in parts and parts.count("") == 1:  # as in -PL
            parts[parts.index("")] = STEM
    return (BOUNDARY if STEM in parts else ".").join(parts)


def _name_columns(table: Table, layout: ParadigmLayout) -> None:
    if not layout.words:
        raise OlsimError(f"{table.name} has no column of words")
    if layout.header is None:
        if len(layout.words) > len(ascii_uppercase):
            raise OlsimError(f"{table.name} has no headings; put a row of them above the words")
        layout.words = dict(zip(layout.words, ascii_uppercase, strict=False))
        return
    seen: set[str] = set()
    for column, heading in layout.words.items():
        place = table.place(layout.header, column)
        parts = heading.split(BOUNDARY)
        if not heading:
            raise OlsimError(f"{place}: this column of words has no heading")
        if "" in parts or parts.count(STEM) > 1:
            raise OlsimError(f"{place}: cannot read '{heading}'; write a template such as _-PL-GEN")
        if heading in seen:
            raise OlsimError(f"{place}: two columns are headed '{heading}'")
        seen.add(heading)

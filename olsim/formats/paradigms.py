"""Reading a table of paradigms: a row for each stem, and a column for each inflection."""

import re
from itertools import count
from unicodedata import normalize

from olsim.formats.assemble import examples
from olsim.formats.paradigm_layout import ParadigmLayout, find_paradigm_layout
from olsim.formats.read import open_table
from olsim.formats.table import Row, Table
from olsim.formats.transcriptions import BOUNDARIES, Transcription, transcription, unquoted
from olsim.ot.errors import OlsimError, TooLargeError
from olsim.ot.paradigm_table import BOUNDARY, ParadigmTable, Stem, template

MAX_PARADIGM_CELLS = 1_000_000


def read_paradigm(source: object, *, sheet: str | None = None) -> ParadigmTable:
    """From a file, from rows (lists or dicts), or from a data frame."""
    notes: list[str] = []
    table = open_table(source, sheet, notes)
    layout = find_paradigm_layout(table)
    if len(layout.body) * len(layout.words) > MAX_PARADIGM_CELLS:
        raise TooLargeError(f"{table.name} has over {MAX_PARADIGM_CELLS:,} words, the limit")
    notes += layout.notes
    stems = []
    wordless = []
    for row in layout.body:
        stem = _stem(table, layout, row)
        if any(stem.words):
            stems.append(stem)
        else:
            wordless.append(str(row.number))
    if not stems:
        raise OlsimError(f"{table.name} has no words")
    if wordless:
        notes.append(f"{table.name}: rows with no word are left out: {examples(wordless)}.")
    headings = tuple(layout.words.values())
    named = _distinctly_named(stems, headings, table.name, notes)
    return ParadigmTable(headings, named, tuple(notes))


def _stem(table: Table, layout: ParadigmLayout, row: Row) -> Stem:
    cells = [_cell(table, row, column, heading) for column, heading in layout.words.items()]
    gloss = next((cell.gloss for cell in cells if cell.gloss), "")
    if layout.glosses is not None:
        gloss = unquoted(row.cells[layout.glosses]) or gloss
    name = gloss if layout.names is None else unquoted(row.cells[layout.names])
    # A word's name is its morphemes' names with hyphens between, so they can have none.
    name = ".".join(filter(None, BOUNDARIES.split(re.sub(r"\s+", " ", name))))
    return Stem(normalize("NFC", name), gloss, tuple(cell.word for cell in cells))


def _cell(table: Table, row: Row, column: int, heading: str) -> Transcription:
    try:
        cell = transcription(row.cells[column])
    except ValueError as error:
        raise OlsimError(f"{table.place(row, column)}: {error}") from None
    parts = template(heading)
    if parts is None or cell.word.count(BOUNDARY) < len(parts):
        return cell
    pieces = list(filter(None, cell.word.split(BOUNDARY)))
    if len(pieces) > len(parts):
        raise OlsimError(
            f"{table.place(row, column)}: '{cell.word}' has {len(pieces)} morphemes, but its "
            f"heading '{heading}' has {len(parts)}"
        )
    return cell._replace(word=BOUNDARY.join(pieces))


def _distinctly_named(
    stems: list[Stem], headings: tuple[str, ...], source: str, notes: list[str]
) -> tuple[Stem, ...]:
    """Each row is a stem of its own, so a name that is missing or taken gets a number."""
    affixes = {part for heading in headings for part in heading.split(BOUNDARY)}
    typed = {stem.name for stem in stems}
    taken = set(affixes)
    named = []
    renamed = []
    for number, stem in enumerate(stems, 1):
        name = stem.name
        if not name or name in taken:
            numbered = (f"{stem.name or 'r'}{n}" for n in count(number))
            name = next(new for new in numbered if new not in taken and new not in typed)
        if stem.name and name != stem.name:
            renamed.append(f"'{stem.name}' as '{name}'")
        taken.add(name)
        named.append(stem._replace(name=name))
    if renamed:
        notes.append(f"{source}: a name is used twice, so a stem is renamed: {examples(renamed)}.")
    return tuple(named)

"""What people put in a cell: violation marks, frequencies, pointing hands and names.

A cell that cannot be read raises ValueError with the cause. The caller knows the place.
"""

import re
from collections.abc import Collection
from math import inf
from unicodedata import normalize

from olsim.ot.tableau import MAX_VIOLATIONS

ERC_CELLS = {"w": "W", "l": "L"} | dict.fromkeys(["e", "", "0", "-", "–", "—", "."], "e")
FORMULA = r"[-=+]|@[\w.]+\("
"""How a cell begins that a spreadsheet would run. A bare @ is SAMPA's schwa, and does no harm."""
COMMENT = re.compile("# |// |```")
END = re.compile(r"(?i:\[end of tableaux\])")
"""OT-Help's marker, after which come its settings."""

_HAND = "[☞☛👉\uf046]\ufe0f?"  # the last is Wingdings' hand, as Word saves it
_POINTER = re.compile(rf"(?:{_HAND}|[→⇒➔➜►▶] |[-=]> )\s*")
_WON = re.compile(rf"{_HAND}|[→⇒➔➜►▶✓✔√+]|[-=]?>|x|y|yes|true|w|wins?|winner|opt\w*", re.I)
_LOST = re.compile(r"[-–—]?|n|no|false|l|loser|n/?a", re.I)
_NO_MARKS = re.compile(r"[-–—.✓✔√]?|NA")
_STARS = re.compile(r"[*∗＊][*∗＊!\s]*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.I)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_POINTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")
_LETTERED = rf"(\w\.\s*){_HAND}\s*(.+)"  # as in "a. ☞ ta"
# What a spreadsheet would run, and what would not be read back as a name.
_UNSAFE = rf"'*(?:{FORMULA}|{_POINTER.pattern}|{_LETTERED}|{COMMENT.pattern}|{END.pattern})"
_GUARDED = re.compile(f"'{_UNSAFE}")
_NEEDS_GUARD = re.compile(_UNSAFE)


def violations(cell: str) -> float:
    """A count such as 2, 0.5, ** or **!. Harmonic Grammar's are negative."""
    if _NO_MARKS.fullmatch(cell):
        return 0
    if _STARS.fullmatch(cell):
        return len(re.sub(r"[!\s]", "", cell))
    if _THOUSANDS.fullmatch(cell):
        raise ValueError(f"'{cell}' could be a fraction or thousands; write it without the comma")
    number = normalize("NFKC", cell).rstrip("! ").replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(number):
        raise ValueError(f"cannot read '{cell}' as violations; write a number or asterisks")
    count = float(number)
    if abs(count) > MAX_VIOLATIONS:
        raise ValueError(f"{cell} violations; the limit is {MAX_VIOLATIONS:,}")
    return count


def is_count(cell: str) -> bool:
    """Whether the cell is meant as a number or as marks, be it a valid one or not."""
    number = cell.rstrip("!%").replace(",", ".")
    return bool(
        _NUMBER.fullmatch(number) or _STARS.fullmatch(cell) or _POINTED_THOUSANDS.fullmatch(number)
    )


def is_hand(cell: str) -> bool:
    return bool(_POINTER.fullmatch(cell + " "))


def decimal_mark(column: Collection[str]) -> str | None:
    """Whichever of point and comma a column's numbers show to be decimal, if they show it."""
    numbers = [cell for cell in column if re.fullmatch(r"[\d.,\s]+%?", cell)]
    if any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in numbers):
        return ","
    if any(cell.count(".") > 1 and _POINTED_THOUSANDS.fullmatch(cell) for cell in numbers):
        return ","
    return "." if any("." in cell or cell.count(",") > 1 for cell in numbers) else None


def frequency(cell: str, decimal: str | None) -> float:
    """A number, or 1 for a mark that means "winner"."""
    if _LOST.fullmatch(cell):
        return 0.0
    if _WON.fullmatch(cell):
        return 1.0
    found = amount(cell, decimal)
    if found is None:
        raise ValueError(
            f"cannot read '{cell}' as a frequency; write 1 for a winner, or a number from 0 up"
        )
    return found


def amount(cell: str, decimal: str | None) -> float | None:
    """A number from 0 up, with any marks between its thousands. None if it is no such number."""
    if decimal is None and _THOUSANDS.fullmatch(cell):
        raise ValueError(
            f"the number '{cell}' is ambiguous; "
            f"write {cell.replace(',', '')} or {cell.replace(',', '.')}"
        )
    thousands = r"\s." if decimal == "," else r"\s,"
    number = re.sub(rf"(?<=\d)(?<!^0)[{thousands}'’](?=\d{{3}}(?!\d))", "", cell)
    number = normalize("NFKC", number).rstrip("%").rstrip().replace(",", ".")
    if not _NUMBER.fullmatch(number) or not 0 <= float(number) < inf:
        return None
    return float(number) / 100 if cell.endswith("%") else float(number)


def doubtful_count(column: Collection[str]) -> str | None:
    """A cell such as 1.500 among whole numbers, if nothing shows that its point is decimal."""
    with_point = [cell for cell in column if "." in cell]
    if decimal_mark(column) != "." or len(with_point) == len(column):
        return None
    if with_point and all(map(_POINTED_THOUSANDS.fullmatch, with_point)):
        return with_point[0]
    return None


def pointed(cell: str) -> tuple[str, bool]:
    """A candidate's name, and whether a hand points at it."""
    if cell.isascii() and ">" not in cell:
        return unguard(cell), False
    if hand := _POINTER.match(cell):
        return unguard(cell[hand.end() :]), True
    if hand := re.fullmatch(_LETTERED, cell):
        return hand[1] + hand[2], True
    return unguard(cell), False


def guard(name: str) -> str:
    """A name as a cell that stays text in a spreadsheet."""
    return f"'{name}" if _NEEDS_GUARD.match(name) else name


def unguard(cell: str) -> str:
    return cell[1:] if _GUARDED.match(cell) else cell

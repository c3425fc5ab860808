"""Numbers and lists in words, the same on the screen, on the page and in LaTeX."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # it needs DuckDB, which a command with no log should not wait for
    from olsim.study.estimate import Estimate

NOT_MEASURED = "not measured"

_ROUNDED_BELOW = 1000
"""From here on, four significant digits would need an exponent or hide whole units."""
_LISTED = 4
_ROUNDING_ERROR = 1e-12
_LARGEST_DENOMINATOR = 10_000
_LEAST_SHOWN = 0.0005
"""The least share that does not round to 0.0%."""


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Sequence[str], total: int = 0) -> str:
    """The first few of some items, or of a `total` that they begin."""
    shown = list(items[:_LISTED])
    if others := max(total, len(items)) - len(shown):
        shown.append(f"{others:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def percent(share: float) -> str:
    """Never rounded to 0% or 100% unless it is that."""
    if _ROUNDING_ERROR < share < _LEAST_SHOWN:
        return "<0.1%"
    if _ROUNDING_ERROR < 1 - share <= _LEAST_SHOWN:
        return ">99.9%"
    return f"{round(100 * abs(share), 1):g}%"


def exactly(probability: float) -> str:
    """With the simple fraction that it is, if it is one."""
    fraction = Fraction(probability).limit_denominator(_LARGEST_DENOMINATOR)
    if fraction.denominator > 1 and abs(fraction - probability) < _ROUNDING_ERROR:
        return f"{probability:.6g} = {fraction}"
    return f"{probability:.6g}"


def span(share: "Estimate") -> str | None:
    """The interval of a share, if it has one."""
    if share.interval is None:
        return None
    low, high = share.interval
    return f"{percent(low)} to {percent(high)}"


def unfinished(done: int, planned: int) -> str | None:
    return None if done == planned else f"Unfinished: {done:,} of {counted(planned, 'run')}"


def lacking(*, has_target: bool) -> str:
    """What is known of the forms that a grammar admits beyond its data, which are a sample."""
    return "that the language does not have" if has_target else "not heard"


def extras(score: Mapping[str, Any]) -> str | None:
    """What a grammar admits beyond its data, if anything, given columns as a run has them."""
    if not score["overgenerated"]:
        return None
    why = lacking(has_target=score["same_mapping"] is not None)
    forms = listed(score["extra_forms"], score["overgenerated"])
    return f"lets in {counted(score['overgenerated'], 'form')} {why}: {forms}"


def cell_text(value: object) -> str:
    """A value of a query, as a table shows it."""
    if isinstance(value, list):
        nested = any(isinstance(item, list) for item in value)
        return (" | " if nested else ", ").join(map(cell_text, value))
    if isinstance(value, float) and abs(value) < _ROUNDED_BELOW:
        return f"{value:.4g}"
    return "" if value is None else str(value)

"""Reading the priors of `olsim fit`, and showing its result."""

from typing import Any

from olsim.api.fit import Fit
from olsim.cli.output import table
from olsim.cli.ranking import Lines, weights_table
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError
from olsim.ot.tableau import slashed

_ROWS = 20
_VISIBLE = 0.0005
"""A smaller share would be shown as 0.000."""


def per_constraint(key: str, settings: list[str] | None, con: Con) -> dict[str, float] | None:
    """A number by itself is for each constraint that no NAME=NUMBER names."""
    if not settings:
        return None
    general: dict[str, float] = {}
    named = {}
    for setting in settings:
        name, equals, text = setting.rpartition("=")
        try:
            number = float(text)
        except ValueError:
            raise OlsimError(f"--{key} {setting}: write a number, or CONSTRAINT=NUMBER") from None
        if equals:
            named[name.strip()] = number
        else:
            general = dict.fromkeys(con.names, number)
    return general | named


def screen(fit: Fit, *, everything: bool) -> Lines:
    if fit.weights is None:
        yield "The data are inconsistent: no weights make every winner win."
        for pair in fit.conflict:
            yield f"  {pair['pair']} needs {_inequality(pair['margins'])}"
        return
    if fit.model == "hg":
        yield "Harmonic Grammar: under these weights each winner leads by at least 1."
    else:
        criteria = f"AIC {fit.aic:.2f}, BIC {fit.bic:.2f}"
        yield f"MaxEnt: log-likelihood {fit.log_likelihood:z.4f}, {criteria}"
    yield weights_table(fit.weights)
    yield from _shares(fit, everything)


def _shares(fit: Fit, everything: bool) -> Lines:
    rows = fit.predictions
    if not everything:
        rows = [row for row in rows if row["observed"] or row["predicted"] >= _VISIBLE]
    shown = rows
    if len(rows) > _ROWS and not everything:
        shown = sorted(rows, key=_misfit, reverse=True)[:_ROWS]
    yield ""
    yield table(["input", "output", "observed", "predicted"], map(_cells, shown))
    if len(shown) < len(rows):
        yield f"These are the {_ROWS} of {len(rows):,} forms that fit worst; --all shows them all."


def _misfit(row: dict[str, Any]) -> float:
    return 0.0 if row["observed"] is None else abs(row["observed"] - row["predicted"])


def _cells(row: dict[str, Any]) -> list[str]:
    observed = "" if row["observed"] is None else f"{row['observed']:.3f}"
    return [slashed(row["input"]), row["output"], observed, f"{row['predicted']:.3f}"]


def _inequality(margins: dict[str, float]) -> str:
    """Such as "Max > 2 × *Coda + Onset", of the constraints' weights."""

    def side(sign: int) -> str:
        terms = [(name, sign * margin) for name, margin in margins.items() if sign * margin > 0]
        return " + ".join(name if n == 1 else f"{n:g} × {name}" for name, n in terms) or "0"

    return f"{side(1)} > {side(-1)}"

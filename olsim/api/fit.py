"""Fitting weights to a whole set of data at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from math import inf, isfinite, log
from typing import Any

import numpy as np

from olsim.api import display
from olsim.formats import targets
from olsim.formats.files import StrPath, require_free, sparing_inputs
from olsim.learners.options import OptionError, for_each_constraint
from olsim.ot.con import Con
from olsim.ot.data import hopeless
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.fitting.harmonic import Conflict, Pair, fit_harmonic
from olsim.ot.fitting.maxent import RANDOM_STARTS, Prior, fit_maxent
from olsim.ot.grammars.predictions import predict_outputs, questions_of
from olsim.ot.grammars.stack import Floats
from olsim.ot.grammars.weighted import Weighted, Weighting
from olsim.report import notebook
from olsim.scenario import Scenario
from olsim.scenario.effects import refuse_learning_keys

MODELS = ("maxent", "hg")

_DECIMALS = 9
"""The solvers are good to fewer places than this, so the rest is only noise."""
_NEGLIGIBLE = 1e-6
_SMALLEST_SIGMA = 1e-6

PerConstraint = float | Mapping[str, float]


@dataclass(frozen=True)
class Fit:
    """What does not apply to a model is None."""

    model: str
    weights: dict[str, float] | None
    """None if no Harmonic Grammar picks every winner."""
    notes: list[str]
    predictions: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """`input`, `output`, and `observed` and `predicted` shares. A test item is not observed."""
    log_likelihood: float | None = None
    """Of all the tokens, in natural logarithms, without the prior."""
    objective: float | None = None
    """The log-likelihood less the prior's penalty: what was maximised."""
    aic: float | None = None
    bic: float | None = None
    consistent: bool | None = None
    """Whether some Harmonic Grammar picks every winner."""
    conflict: list[dict[str, Any]] = field(default_factory=list)
    """If none does: each `pair`, and its `margins`, the loser's violations less the winner's."""
    dataset: Dataset | None = field(default=None, repr=False, compare=False)
    grammar: Weighted | None = field(default=None, repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.compare}

    def _repr_html_(self) -> str:
        if self.weights is None:
            pairs = [[each["pair"]] for each in self.conflict]
            parts = [display.records(["no weights fit these pairs"], pairs)]
        else:
            weights = [[name, round(weight, 3)] for name, weight in self.weights.items()]
            shown = self.predictions[: notebook.ROWS]
            parts = [
                display.records(["constraint", "weight"], weights),
                ("predictions", shown, display.more_rows(len(self.predictions))),
            ]
        if self.log_likelihood is not None:
            figures = [f"{figure:z,.2f}" for figure in (self.log_likelihood, self.aic, self.bic)]
            parts.insert(0, display.records(["log-likelihood", "AIC", "BIC"], [figures]))
        notation = self.dataset.notation if self.dataset else "plain"
        return notebook.html(*parts, *display.noted(self.notes), notation=notation)


@sparing_inputs()
def fit(
    source: object,
    model: str = "maxent",
    *,
    mu: PerConstraint | None = None,
    sigma: PerConstraint | None = None,
    most_frequent: bool = False,
    output: StrPath | None = None,
    force: bool = False,
    **keys: Any,
) -> Fit:
    """Fit a MaxEnt grammar or a Harmonic Grammar to a file, a scenario, rows or a data frame.

    `mu` and `sigma` give MaxEnt a Gaussian prior: one number for all constraints, or a dict by
    name. A constraint with no sigma has no prior, and mu is 0 by default. `output` is an
    .OTGrammar or a .tex file to write the grammar to. `keys` are scenario keys, as for `rank`.
    """
    model = model.lower()
    if model not in MODELS:
        raise OlsimError(unknown("model", model, MODELS))
    if model == "hg" and (mu is not None or sigma is not None):
        raise OlsimError("mu and sigma are the prior of --model maxent; hg has none")
    if output is not None:
        require_free(output, force=force)
        if targets.format_of(output, None) not in ("praat", "latex"):
            raise OlsimError(f"{output}: weights go in an .OTGrammar or a .tex file")
    scenario = _scenario(source, keys, model)
    dataset = _data(scenario)
    if most_frequent:
        dataset = dataset.most_frequent()
    if model == "hg":
        found = _harmonic(dataset, positive=scenario.universe.gen.candidates != "all")
    else:
        found = _maxent(dataset, _prior(mu, sigma, dataset.con))
    if output is not None:
        found.notes.extend(_write(dataset, found.grammar, output, force))
    return found


def _scenario(source: object, keys: dict[str, Any], model: str) -> Scenario:
    scenario = Scenario.load(source, keys)
    refuse_learning_keys(scenario)
    strategy = "LinearOT" if model == "hg" else "MaximumEntropy"
    scenario = scenario.evaluated_by([strategy])
    scenario.universe.gen.require_candidates_for(strategy)
    return scenario


def _data(scenario: Scenario) -> Dataset:
    dataset = scenario.dataset()
    if dataset.ercs:
        raise OlsimError(
            "weights need counts of violations, and bare ERCs have none; give tableaux"
        )
    if not any(dataset.observed):
        raise OlsimError(
            "nothing is heard, so there is nothing to fit; give frequencies or mark the winners, "
            "or give --distribution, --target or --language"
        )
    return dataset


def _prior(mu: PerConstraint | None, sigma: PerConstraint | None, con: Con) -> Prior:
    prior = Prior(_numbers("mu", mu, 0.0, con), _numbers("sigma", sigma, inf, con))
    for name, mean, deviation in zip(con.names, *prior, strict=True):
        if not isfinite(mean) or not deviation >= _SMALLEST_SIGMA:
            raise OlsimError(
                f"{name} needs a finite mu, and a sigma of {_SMALLEST_SIGMA:g} or more"
            )
        if mean and deviation == inf:
            raise OlsimError(f"{name} has a mu but no sigma, without which it has no prior")
    return prior


def _numbers(key: str, given: PerConstraint | None, default: float, con: Con) -> Floats:
    setting = dict(given) if isinstance(given, Mapping) else given
    try:
        numbers = for_each_constraint(key, {} if setting is None else setting, default, con)
        return np.array(numbers, np.float64).reshape(len(con))
    except OptionError as error:
        raise OlsimError(f"{key}: {error}") from None
    except (TypeError, ValueError):
        raise OlsimError(f"{key}: give a number, or one for each constraint by name") from None


def _maxent(dataset: Dataset, prior: Prior) -> Fit:
    heard = dataset.heard()
    optimum = fit_maxent(heard, dataset.con, prior)
    grammar = _grammar(optimum.weights, "MaximumEntropy")
    predictions = _predictions(dataset, grammar)
    tokens = sum(frequency for _, frequency in heard)
    parameters = len(dataset.con)
    notes = list(dataset.notes)
    if not optimum.converged:
        notes.append("The solver stopped short of the optimum; a smaller sigma may help.")
    if any(len(datum.readings) > 1 for datum, _ in heard):
        notes.append(
            "With hidden structure the likelihood can have several peaks. This is the highest that "
            f"{RANDOM_STARTS + 2} starting points led to."
        )
    vanishing = any(row["observed"] == 0 and row["predicted"] < _NEGLIGIBLE for row in predictions)
    if vanishing and np.isinf(prior.sigma).any():
        notes.append(
            "Some forms are never heard, so weights with no prior may grow without limit, and "
            "these are only where the gain became negligible. --sigma bounds them."
        )
    if any(frequency % 1 for _, frequency in heard):
        notes.append(
            f"The frequencies were taken as counts, {tokens:g} in all. If they are shares, the "
            "log-likelihood, AIC, BIC and the prior's strength are for that little data."
        )
    return Fit(
        "maxent",
        dict(zip(dataset.con.names, grammar.values, strict=True)),
        notes,
        predictions,
        log_likelihood=optimum.log_likelihood,
        objective=optimum.log_likelihood - optimum.penalty,
        aic=2 * parameters - 2 * optimum.log_likelihood,
        bic=parameters * log(tokens) - 2 * optimum.log_likelihood,
        dataset=dataset,
        grammar=grammar,
    )


def _harmonic(dataset: Dataset, *, positive: bool) -> Fit:
    con = dataset.con
    data = dataset.data()
    found = fit_harmonic(data, con, positive=positive)
    notes = [*dataset.notes, *hopeless(data, con)]
    if not isinstance(found, Conflict):
        grammar = _grammar(found, "HarmonicGrammar")
        weights = dict(zip(con.names, grammar.values, strict=True))
        predictions = _predictions(dataset, grammar)
        return Fit(
            "hg", weights, notes, predictions, consistent=True, dataset=dataset, grammar=grammar
        )
    if not found.pairs:
        notes.append("No choice of parses for the overt forms fits one set of weights.")
    elif not found.smallest:
        notes.append("No pair can be dropped from this conflict, but a smaller one may exist.")
    if dataset.varying():
        notes.append(
            "Several outputs are heard for an input, and all were taken as winners. "
            "--most-frequent keeps one, and --model maxent fits the variation."
        )
    conflict = [_pair(pair, con) for pair in found.pairs]
    return Fit("hg", None, notes, consistent=False, conflict=conflict, dataset=dataset)


def _grammar(weights: Floats, strategy: Weighting) -> Weighted:
    return Weighted(tuple((weights.round(_DECIMALS) + 0.0).tolist()), strategy)


def _pair(pair: Pair, con: Con) -> dict[str, Any]:
    margins = zip(con.names, pair.margins.round(_DECIMALS).tolist(), strict=True)
    return {"pair": pair.mapping.pair(pair.loser), "margins": {c: m for c, m in margins if m}}


def _predictions(dataset: Dataset, grammar: Weighted) -> list[dict[str, Any]]:
    predictions, _ = predict_outputs(grammar, questions_of(dataset))
    return [prediction.as_dict() for prediction in predictions]


def _write(dataset: Dataset, grammar: Weighted | None, output: StrPath, force: bool) -> list[str]:
    if grammar is None:
        return [f"There are no weights, so {output} was not written."]
    to = targets.format_of(output, None)
    targets.save(targets.grammar_text(to, dataset, grammar), output, force=force)
    return [f"The grammar was written to {output}.", *targets.caveats(to, dataset, grammar)]

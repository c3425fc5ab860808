"""Batch MaxEnt (Goldwater & Johnson 2003), with Gaussian priors and weights of at least 0."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, minimize
from scipy.sparse import csr_array

from olsim.ot.con import Con
from olsim.ot.data import Datum
from olsim.ot.fitting.margins import fixed_margins
from olsim.ot.grammars.stack import Floats, Ints, Stack

RANDOM_STARTS = 8
"""Hidden structure can make several peaks, so the search then starts from random weights too."""
_LARGEST_START = 10.0
_MAX_ITERATIONS = 20_000
_FLAT = 1e-5
"""The steepest slope, for each token heard, that is still taken for the top."""


class Prior(NamedTuple):
    """For each constraint. One with no prior has an infinite sigma."""

    mu: Floats
    sigma: Floats

    def penalty(self, weights: Floats) -> tuple[float, Floats]:
        """The sum of (w - mu)^2 / (2 sigma^2), and its gradient."""
        deviations = (weights - self.mu) / self.sigma
        return float(deviations @ deviations) / 2, deviations / self.sigma


class Optimum(NamedTuple):
    weights: Floats
    log_likelihood: float
    penalty: float
    """What the prior takes off the log-likelihood."""
    converged: bool


class Likelihood:
    """The log-likelihood of some data as a function of the weights.

    A form's probability is that of all its parses. It works in logarithms, so that the gradient
    still points the way from weights under which a form is too rare for a float.
    """

    def __init__(self, heard: Sequence[tuple[Datum, float]]) -> None:
        data = [datum for datum, _ in heard]
        tableaux = dict.fromkeys(datum.mappings[0].tableau for datum in data)
        numbers = {tableau: number for number, tableau in enumerate(tableaux)}
        inputs = np.array([numbers[datum.mappings[0].tableau] for datum in data])
        stack = Stack(tableaux)
        # Marks that all of a tableau's candidates share change nothing.
        shared = np.minimum.reduceat(stack.violations, stack.starts).repeat(stack.sizes, axis=0)
        self.marks = csr_array(stack.violations - shared)
        self.sizes = stack.sizes
        self.frequencies: Floats = np.array([frequency for _, frequency in heard])
        self.input_frequencies = np.bincount(inputs, self.frequencies).astype(np.float64)
        self.parses: Ints = np.array([len(datum.mappings) for datum in data])
        winners = [mapping.winner for datum in data for mapping in datum.mappings]
        self.parse_marks = self.marks[stack.starts[inputs].repeat(self.parses) + winners]

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """The gradient is the violations that are expected, less those that are observed."""
        heard, observed = _log_sums(self.parse_marks, self.parses, self.frequencies, weights)
        possible, expected = _log_sums(self.marks, self.sizes, self.input_frequencies, weights)
        return heard - possible, expected - observed


def _log_sums(
    marks: csr_array, sizes: Ints, counts: Floats, weights: Floats
) -> tuple[float, Floats]:
    """Over groups of rows, each counted some times: log sum exp(harmony), and the mean marks."""
    starts = sizes.cumsum() - sizes
    harmonies = -(marks @ weights)
    highest = np.maximum.reduceat(harmonies, starts)
    odds = np.exp(harmonies - highest.repeat(sizes))
    totals = np.add.reduceat(odds, starts)
    return float(counts @ (highest + np.log(totals))), (
        odds * (counts / totals).repeat(sizes)
    ) @ marks


def fit_maxent(heard: Sequence[tuple[Datum, float]], con: Con, prior: Prior) -> Optimum:
    """The weights with the highest log-likelihood less the prior's penalty.

    Of two constraints whose ranking is fixed, the higher weighs at least as much.
    """
    likelihood = Likelihood(heard)
    peaks = [_climb(likelihood, prior, con, start) for start in _starts(likelihood, prior)]
    return max(peaks, key=lambda peak: peak.log_likelihood - peak.penalty)


def _starts(likelihood: Likelihood, prior: Prior) -> Iterator[Floats]:
    yield prior.mu.clip(min=0)
    if likelihood.parses.max() > 1:
        yield np.ones(len(prior.mu))
        random = np.random.RandomState(0)  # NumPy never changes this generator's stream
        yield from random.uniform(0, _LARGEST_START, (RANDOM_STARTS, len(prior.mu)))


def _climb(likelihood: Likelihood, prior: Prior, con: Con, start: Floats) -> Optimum:
    tokens = likelihood.frequencies.sum()
    # The solver works best in units that make the loss about as curved along every weight.
    marks = likelihood.marks
    curvature = marks.power(2).mean(axis=0) + 1 / (tokens * prior.sigma**2)
    unit = 1 / np.sqrt(np.where(curvature > 0, curvature, 1))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        gain, slope = likelihood(scaled * unit)
        penalty, pull = prior.penalty(scaled * unit)
        return (penalty - gain) / tokens, (pull - slope) * unit / tokens

    stopping = {"maxiter": _MAX_ITERATIONS, "ftol": 1e-14}
    if con.fixed:
        ordered = LinearConstraint(fixed_margins(con) * unit, lb=0)
        solver = {"method": "SLSQP", "constraints": ordered, "options": stopping}
    else:
        solver = {"method": "L-BFGS-B", "options": stopping | {"gtol": 1e-10}}
    found = minimize(loss, start / unit, jac=True, bounds=Bounds(lb=0), **solver)
    weights = found.x.clip(min=0) * unit
    # At the very top, rounding can make the solver's line search give up.
    slope = np.where(found.x > 0, abs(found.jac), -found.jac).max()
    converged = bool(found.success or slope < _FLAT)
    return Optimum(weights, likelihood(weights)[0], prior.penalty(weights)[0], converged)

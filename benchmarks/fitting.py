"""Batch MaxEnt and Harmonic Grammar as the candidates grow, beside a plain SciPy script."""

from collections.abc import Callable
from functools import partial
from time import process_time
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

import olsim

T = TypeVar("T")
Floats = NDArray[np.float64]

CONSTRAINTS = 30
CANDIDATES = 20
TOKENS = 100
SIGMA = 10.0


def problem(inputs: int) -> tuple[Floats, Floats, Floats]:
    """Random marks, the counts that a random MaxEnt grammar gives, and its best candidates."""
    random = np.random.default_rng(0)
    marks = random.poisson(0.3, (inputs, CANDIDATES, CONSTRAINTS)).astype(np.float64)
    harmony = -marks @ random.uniform(0, 3, CONSTRAINTS)
    counts = random.multinomial(TOKENS, np.exp(log_softmax(harmony, axis=1)))
    return marks, counts.astype(np.float64), 1.0 * (harmony == harmony.max(axis=1, keepdims=True))


def scenario(marks: Floats, counts: Floats) -> olsim.Scenario:
    rows: list[list[object]] = [["", "", "", *(f"C{c}" for c in range(CONSTRAINTS))]]
    for t, (tableau, heard) in enumerate(zip(marks.astype(int), counts, strict=True)):
        for x, row in enumerate(tableau.tolist()):
            rows.append([f"in{t}", f"out{x}", heard[x], *row])
    return olsim.Scenario.load(rows)


def plain_script(marks: Floats, counts: Floats) -> float:
    """The optimum by L-BFGS-B with its default settings, given the exact gradient."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances = log_softmax(-marks @ weights, axis=1)
        surplus = counts - TOKENS * np.exp(chances)
        value = weights @ weights / (2 * SIGMA**2) - (counts * chances).sum()
        return value, np.tensordot(surplus, marks, 2) + weights / SIGMA**2

    return -float(
        minimize(loss, np.zeros(CONSTRAINTS), jac=True, bounds=[(0, None)] * CONSTRAINTS).fun
    )


def spent(work: Callable[[], T]) -> tuple[T, float]:
    began = process_time()
    result = work()
    return result, process_time() - began


def main() -> None:
    olsim.fit(scenario(*problem(1)[:2]))  # so that imports are not timed
    for candidates in (1_000, 10_000, 100_000):
        marks, counts, winners = problem(candidates // CANDIDATES)
        loaded, reading = spent(partial(scenario, marks, counts))
        ours, maxent = spent(partial(olsim.fit, loaded, sigma=SIGMA))
        optimum, script = spent(partial(plain_script, marks, counts))
        weighted, harmonic = spent(partial(olsim.fit, scenario(marks, winners), "hg"))
        assert weighted.consistent and ours.objective is not None
        print(
            f"fit, {CONSTRAINTS} x {candidates:,}: reading {reading:.2f} s, MaxEnt {maxent:.2f} s, "
            f"HG {harmonic:.2f} s; a plain script {script:.2f} s, and olsim's optimum is "
            f"{ours.objective - optimum:+.1e} from its {optimum:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()

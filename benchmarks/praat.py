"""Praat, through parselmouth: its grammars, and its learners."""

from functools import cache
from pathlib import Path

from parselmouth import Data
from parselmouth.praat import call, run

from benchmarks.timing import timed

REFERENCE_RATE = 820_000
"""Forms a second in Praat's loop on the machine where Tesar's Ruby was timed."""


def tongue_root(ranking: str = "Equal") -> Data:
    return call("Create tongue-root grammar", "Five", ranking)


def metrics(ranking: str = "Equal") -> Data:
    options = "FtNonfinal", "no", "no", "no", "Nonfinal", "yes", "no", "no"
    return call("Create metrics grammar", ranking, *options)


def seed(number: int) -> None:
    run(f"random_initializeWithSeedUnsafelyButPredictably ({number})")


def language_of(grammar: Data) -> Data:
    """Each input with its one winner, as a PairDistribution."""
    return call(grammar, "To PairDistribution", 1, 0)


def save(thing: Data, path: Path) -> Path:
    call(thing, "Save as text file", str(path))
    return path


def edcd_loop(start: Data, language: Data, forms: int) -> float:
    """The seconds that Praat's own loop takes, logging nothing."""
    learner = call(start, "Copy", "learner")
    settings = 0.0, "EDCD", 1.0, forms, 0.1, 1, 0.0, "yes", 1
    return timed(lambda: call([learner, language], "Learn", *settings))[1]


@cache
def machine_factor() -> float:
    """How much faster this machine is than the reference one, by Praat's loop."""
    forms, language = 500_000, language_of(tongue_root("Wolof"))
    return forms / min(edcd_loop(tongue_root(), language, forms) for _ in range(3)) / REFERENCE_RATE

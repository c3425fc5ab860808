"""Praat, through parselmouth: its grammars, and its learners."""

from functools import cache, partial
from pathlib import Path
from random import Random

from parselmouth import Data, read
from parselmouth.praat import call, run

import olsim
from benchmarks.timing import processor_timed, timed

REFERENCE_RATE = 820_000
"""Forms a second in Praat's loop on the machine where Tesar's Ruby was timed."""

RULES = {
    "cd": (0.0, "EDCD", 1.0),
    "gla": (2.0, "Symmetric all", 0.1),
    "hg-gla": (2.0, "Symmetric all", 0.1),
}
"""For each of olsim's learners, Praat's evaluation noise, update rule and plasticity."""


def tongue_root(ranking: str = "Equal") -> Data:
    return call("Create tongue-root grammar", "Five", ranking)


def metrics(ranking: str = "Equal") -> Data:
    options = "FtNonfinal", "no", "no", "no", "Nonfinal", "yes", "no", "no"
    return call("Create metrics grammar", ranking, *options)


def random_grammar(folder: Path, constraints: int = 30, inputs: int = 100, seed: int = 1) -> Data:
    """So many constraints, in such a tangle, that two runs hardly ever meet in one state."""
    random = Random(seed)
    names = [f"C{c}" for c in range(constraints)]
    tableaux = [
        {
            "input": f"in{i}",
            "candidates": {
                f"out{x}": random.choices((0, 0, 1, 2), k=constraints) for x in range(10)
            },
        }
        for i in range(inputs)
    ]
    path = folder / "random.OTGrammar"
    scenario = {"constraints": names, "tableaux": tableaux}
    olsim.export(scenario, path, hierarchy=" ".join(names), force=True)
    return read(str(path))


def ranked_at_random(blank: Data) -> Data:
    ranked = call(blank, "Copy", "target")
    call(ranked, "Reset to random total ranking", 100, 1)
    return ranked


def seed(number: int) -> None:
    run(f"random_initializeWithSeedUnsafelyButPredictably ({number})")


def language_of(grammar: Data) -> Data:
    """Each input with its one winner, as a PairDistribution."""
    return call(grammar, "To PairDistribution", 1, 0)


def save(thing: Data, path: Path) -> Path:
    call(thing, "Save as text file", str(path))
    return path


def learn(learner: str, grammar: Data, language: Data, forms: int) -> None:
    """Praat's own loop, which logs nothing."""
    call([grammar, language], "Learn", *RULES[learner], forms, 0.1, 1, 0.0, "yes", 1)


def edcd_loop(start: Data, language: Data, forms: int) -> float:
    """The seconds that it takes."""
    grammar = call(start, "Copy", "learner")
    return timed(lambda: learn("cd", grammar, language, forms))[1]


def pace(learner: str, start: Data, language: Data, forms: int) -> float:
    """The processor's seconds for each form, at the best of three runs."""
    grammars = [call(start, "Copy", "learner") for _ in range(3)]
    runs = (partial(learn, learner, grammar, language, forms) for grammar in grammars)
    return min(processor_timed(run)[1] for run in runs) / forms


@cache
def machine_factor() -> float:
    """How much faster this machine is than the reference one, by Praat's loop."""
    forms = 500_000
    language = language_of(tongue_root("Wolof"))
    return forms / min(edcd_loop(tongue_root(), language, forms) for _ in range(3)) / REFERENCE_RATE

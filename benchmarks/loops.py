"""Sweeps in which runs share no states, beside Praat's own loop, in processor time.

    python -m benchmarks.loops [--seed N] [--size CONSTRAINTS TABLEAUX]...

The random grammars are drawn afresh each time, unless a seed is given.
"""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import randrange
from typing import NamedTuple

from parselmouth import Data

import olsim
from benchmarks import praat
from benchmarks.timing import processor_timed, report, scratch

SIZES = ((24, 150), (70, 400))
BUDGET = 10_000
PRAAT_FORMS = 20_000


class Row(NamedTuple):
    learner: str
    summary_only: bool
    goal: float


TONGUE_ROOT = (Row("gla", True, 2), Row("gla", False, 1))
RANDOM = (Row("gla", True, 5), Row("gla", False, 2), Row("cd", True, 4), Row("cd", False, 2))


def compare(case: str, blank: Data, target: Data, rows: Sequence[Row], folder: Path) -> None:
    """Each sweep is about as many forms as Praat hears in three seconds, times the goal."""
    language = praat.language_of(target)
    scenario = {
        "data": praat.save(blank, folder / "grammar.OTGrammar"),
        "distribution": praat.save(language, folder / "language.PairDistribution"),
        "budget": BUDGET,
    }
    for learner, summary_only, goal in rows:
        sweep = partial(olsim.sweep, scenario, [learner], summary_only=summary_only, jobs=1)
        pace = praat.pace(learner, blank, language, PRAAT_FORMS)
        each = sweep(orders=4, db=folder / "trial.duckdb")[learner].forms / 4
        orders = round(3 * goal / pace / each)
        sweep(orders=orders // 4, db=folder / "trial.duckdb")  # loads the compiled loop
        db = folder / f"{case}-{learner}-{summary_only}.duckdb"
        result, ours = processor_timed(partial(sweep, orders=orders, db=db))
        forms = result[learner].forms
        logged = "summaries" if summary_only else "every event"
        report(f"loop, {case}, {learner}, {logged}", forms, ours, pace * forms, goal)


def main(seed: int | None = None, sizes: Sequence[Sequence[int]] | None = None) -> None:
    if seed is None:
        seed = randrange(1, 1_000_000)
    print(f"random grammars from seed {seed}")
    praat.seed(seed)
    with scratch() as folder:
        if not sizes:
            target = praat.tongue_root("Wolof")
            compare("tongue root", praat.tongue_root(), target, TONGUE_ROOT, folder)
        for constraints, tableaux in sizes or SIZES:
            blank = praat.random_grammar(folder, constraints, tableaux, seed)
            target = praat.ranked_at_random(blank)
            compare(f"{constraints} x {tableaux}", blank, target, RANDOM, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--size", dest="sizes", type=int, nargs=2, action="append")
    main(**vars(parser.parse_args()))

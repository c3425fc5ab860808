"""The discrete learners that do most at each error, on random grammars, in processor time."""

from functools import partial
from pathlib import Path
from random import Random, randrange
from time import process_time
from typing import Any

import parselmouth

import olsim
from benchmarks import praat
from benchmarks.timing import report, scratch

CANDIDATES = 10
PRAAT_FORMS = 20_000
BCD_GOAL = 0.6
BCD_SWEEPS = ((24, 150, 1000), (70, 400, 150))
"""Constraints, tableaux and orders."""


def random_language(constraints: int, tableaux: int, random: Random) -> dict[str, Any]:
    names = [f"C{c}" for c in range(constraints)]

    def candidates() -> dict[str, list[int]]:
        return {f"out{x}": random.choices((0, 0, 1, 2), k=constraints) for x in range(CANDIDATES)}

    return {
        "constraints": names,
        "tableaux": [{"input": f"in{i}", "candidates": candidates()} for i in range(tableaux)],
        "target": " >> ".join(random.sample(names, constraints)),
    }


def praat_pace(language: dict[str, Any], folder: Path) -> float:
    """The seconds that Praat's EDCD loop takes over each form."""
    grammars = []
    for hierarchy in (" ".join(language["constraints"]), language["target"]):
        path = folder / "grammar.OTGrammar"
        olsim.export(language, path, hierarchy=hierarchy, force=True)
        grammars.append(parselmouth.read(str(path)))
    blank, target = grammars
    heard = praat.language_of(target)
    began = process_time()
    praat.edcd_loop(blank, heard, PRAAT_FORMS)
    return (process_time() - began) / PRAAT_FORMS


def online_bcd(random: Random, folder: Path) -> None:
    for constraints, tableaux, orders in BCD_SWEEPS:
        language = random_language(constraints, tableaux, random)
        pace = praat_pace(language, folder)
        sweep = partial(olsim.sweep, language, ["bcd"], orders=orders, jobs=1)
        for faithfulness in ([], language["constraints"][::3]):
            for summary_only in (True, False):
                began = process_time()
                keys = {"faithfulness": faithfulness, "summary_only": summary_only}
                forms = sweep(db=folder / "bcd.duckdb", **keys)["bcd"].forms
                ours = process_time() - began
                logged = "summaries" if summary_only else "every event"
                case = f"bcd, {constraints} x {tableaux}, {len(faithfulness)} faithful, {logged}"
                report(case, forms, ours, pace * forms, BCD_GOAL)


def conservative(random: Random, folder: Path) -> None:
    language = random_language(120, 200, random)
    for learner in ("cd", "conservative"):
        began = process_time()
        (run,) = olsim.run(language, [learner], db=folder / f"{learner}.duckdb")
        seconds = process_time() - began
        print(f"run, 120 x 200, {learner}: {run.revisions:,} revisions in {seconds:.1f} s")


def main() -> None:
    seed = randrange(1_000_000)
    print(f"random grammars from seed {seed}")
    with scratch() as folder:
        olsim.run("broihier-cycle", db=folder / "imports.duckdb")
        online_bcd(Random(seed), folder)
        conservative(Random(seed), folder)


if __name__ == "__main__":
    main()

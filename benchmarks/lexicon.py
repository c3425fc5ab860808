"""The lexicon learners on every language of a system, logging included, beside Tesar's Ruby."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from time import process_time
from typing import Any

import olsim
from benchmarks.praat import machine_factor
from benchmarks.timing import scratch
from olsim.learners.lexical.conditions import conditions_of
from olsim.learners.lexical.spaces import lexical_space
from olsim.ot.bits import lowest
from olsim.study.summary import Summary

LEARNERS = ("cpr-lexical", "cpr", "cpr-online", "cpr-search", "odl")
SYSTEMS = ("stress-length", "stress-length-long-roots", "stress-length-aspiration")
RUBY = {"stress-length": (5.8, 10), "stress-length-long-roots": (309, 30)}
"""Its seconds on the reference machine, and how many times faster olsim aims to be."""


def sweep(scenario: object, learner: str, db: Path, **keys: Any) -> tuple[Summary, float]:
    """Into a new log, with nothing remembered from earlier sweeps. The time is the processor's."""
    conditions_of.cache_clear()
    lexical_space.cache_clear()
    db.unlink(missing_ok=True)
    began = process_time()
    result = olsim.sweep(scenario, [learner], orders=1, jobs=1, db=db, **keys)
    return result[learner], process_time() - began


def every_word(name: str) -> Iterator[list[list[str]]]:
    """Each language as the Ruby has it: a word for every input, not one for each behaviour."""
    scenario = olsim.Scenario.load(name)
    system = scenario.universe.system
    assert system
    for language in scenario.languages.typology:
        yield [
            [
                "-".join(system.spelling.morpheme(*morpheme) for morpheme in input.morphemes()),
                tableau.candidates[lowest(best)],
            ]
            for input, tableau, best in zip(
                system.inputs, system.tableaux, language.winners, strict=True
            )
        ]


def compare(db: Path) -> None:
    print("| System | Learner | Words right | Inventory | Mapping | Lexica tested | Seconds |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for system in SYSTEMS:
        for learner in LEARNERS:
            result, seconds = sweep(system, learner, db, languages="all")
            (row,) = olsim.query("SELECT sum(tested) AS tested FROM lexicon_trials", db=db)
            print(
                f"| {system} | `{learner}` | {result.reproduces_data} of {result.runs} "
                f"| {result.same_inventory} | {result.same_mapping} | {row['tested']:,} "
                f"| {seconds:.2f} |",
                flush=True,
            )
        online, seconds = sweep(system, "cpr-search", db, languages="all", online=True)
        print(
            f"| {system} | `cpr-search`, online | {online.reproduces_data} of {online.runs} "
            f"| {online.same_inventory} | {online.same_mapping} | | {seconds:.2f} |",
            flush=True,
        )


def race(db: Path) -> None:
    print(f"\nPraat's loop runs {machine_factor():.2f} times as fast as on the reference machine.")
    for system, (reference, goal) in RUBY.items():
        ruby = reference / machine_factor()
        cases = {
            "a word for each behaviour": (system, {"languages": "all"}),
            "a word for each input": (
                {"system": system},
                {"vary": {"words": [*every_word(system)]}},
            ),
        }
        for learner, (case, (scenario, keys)) in product(("cpr", "odl"), cases.items()):
            trials = [sweep(scenario, learner, db, **keys) for _ in range(3)]
            result, seconds = min(trials, key=lambda trial: trial[1])
            print(
                f"{system}, {learner}, {case}: {result.reproduces_data} of {result.runs} right "
                f"in {seconds:.2f} s; Ruby {ruby:.1f} s, ratio {ruby / seconds:.1f} (goal {goal})",
                flush=True,
            )


def main() -> None:
    with scratch() as folder:
        db = folder / "log.duckdb"
        sweep(SYSTEMS[0], "cpr", db, languages=["1"])  # for the imports
        compare(db)
        race(db)


if __name__ == "__main__":
    main()

"""Run every benchmark. Those with a peer run on one core, where the system can pin a process."""

import os
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from types import ModuleType

from benchmarks import (
    commands,
    discrete,
    fitting,
    generations,
    lexicon,
    logged_run,
    loops,
    pages,
    paradigms,
    phonotactics,
    praat,
    problem_sets,
    ranking,
    storing,
    stress,
    sweeps,
)
from benchmarks.timing import timed

ON_ONE_CORE = (
    *(logged_run, sweeps, loops, discrete, ranking, fitting),
    *(lexicon, phonotactics, paradigms, generations, storing),
)
STRESS_SEEDS = 5


def run(benchmark: ModuleType, *arguments: object) -> float:
    print(f"\n{benchmark.__name__}", flush=True)
    _, seconds = timed(partial(benchmark.main, *arguments))
    print(f"{benchmark.__name__} took {seconds:.0f} s", flush=True)
    return seconds


def pin_to_one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        for thread in Path("/proc/self/task").iterdir():
            os.sched_setaffinity(int(thread.name), {min(os.sched_getaffinity(0))})


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("languages", nargs="?", type=Path, help="a table of stress languages")
    parser.add_argument("--problem-sets", type=Path, help="a folder of tables of paradigms")
    given = parser.parse_args()

    seconds = run(commands) + run(pages)
    pin_to_one_core()
    factor = praat.machine_factor()
    print(f"\nPraat's loop runs {factor:.2f} times as fast as on the reference machine")
    for benchmark in ON_ONE_CORE:
        seconds += run(benchmark)
    seconds += run(stress, given.languages, STRESS_SEEDS)
    if given.problem_sets:
        seconds += run(problem_sets, given.problem_sets)
    else:
        print("\nbenchmarks.problem_sets was left out, as it needs --problem-sets")
    print(f"\nAll took {seconds / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
